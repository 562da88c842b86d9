package statement

import (
	"os"
	"testing"
	"time"

	"lunas/shared/platform/clock"
	"lunas/shared/scopes"
)

func TestAmountsAreReadInEverySpelling(t *testing.T) {
	for hundredths, cells := range map[int64][]string{
		50_123_00: {
			"50123", "50.123", "50,123", "50\u00a0123", "Rp50.123", "Rp. 50.123,-", "Rp 50.123,00", "IDR 50,123.00", "50123 IDR",
			"50123.0", "50123,00", "50123.000", "5.0123E+04", "50122.999999999993", "５０１２３", "'50123", "+50123",
		},
		1_250_000_00: {"1.250.000", "1,250,000", "1.25E6"},
		50_123_50:    {"50123.5", "50.123,50"},
		-50_123_00:   {"-50123", "-Rp50.123", "Rp -50.123", "(50,123.00)"},
	} {
		for _, cell := range cells {
			if got, ok := readAmount(clean(cell)); !ok || got != hundredths {
				t.Errorf("%q: got %d, %t; want %d", cell, got, ok, hundredths)
			}
		}
	}
	for _, cell := range []string{"", "-", "()", "NaN", "Inf", "#VALUE!", "about 500", "50rb", "$500", "1.23.456", "5 0123", "5.01E+04", "1e99", "0x10"} {
		if got, ok := readAmount(cell); ok {
			t.Errorf("%q: got %d, want no amount", cell, got)
		}
	}
}

func TestTimesAreReadInEverySpelling(t *testing.T) {
	c, _ := calendarOf(&sheet{records: []record{{cells: [columnCount]string{createdAt: "46095.5"}}}}, DayFirst)
	for want, cells := range map[string][]string{
		"2026-03-14 22:15:30": {
			"2026-03-14T22:15:30+07:00", "2026-03-14T15:15:30Z", "2026-03-14 20:45:30 +0530", "2026-03-14 22:15:30.000", "2026/03/14 22:15:30",
			"14/03/2026 22:15:30", "14.03.2026 22.15.30", "14-03-26 10:15:30 PM", "14 Mar 2026 23:15:30 WITA", "14-Mar-2026 15:15:30 UTC",
			"Sabtu, 14 Maret 2026 pukul 22.15.30 WIB", "March 14, 2026 22:15:30 GMT+7", "46095.9274305556", "46095,92743",
		},
		"2026-08-04 00:05:00": {"4/8/2026 0:05", "Aug 4 2026, 12:05 AM", "4 Agu 2026 00:05"},
		"2026-03-14 00:00:00": {"46095"},
	} {
		for _, cell := range cells {
			if got := c.read(cell).In(clock.Jakarta).Format(time.DateTime); got != want {
				t.Errorf("%q: got %s, want %s", cell, got, want)
			}
		}
	}
	for _, cell := range []string{"", "########", "2026-03-14", "14.03.2026", "10:15:30", "15:30.0", "31/02/2026 10:15", "14/03/2026 25:00", "14 Foo 2026 10:15", "2026-03-14 10:15 EST", "0"} {
		if got := c.read(cell); !got.IsZero() {
			t.Errorf("%q: got %s, want no time", cell, got)
		}
	}
}

func TestAnIDThatEndsInZerosIsKeptOnlyAmongIntactOnes(t *testing.T) {
	const zeros, intact = "100200300400500000", "100200300400500601"
	for _, tt := range []struct {
		cells []string
		want  string
	}{
		{[]string{zeros, intact}, zeros},
		{[]string{zeros}, ""},
		{[]string{zeros, zeros, intact}, ""},
		{[]string{"1,002E+17", intact}, ""},
		{[]string{"1.0020030040050061e+17"}, ""},
		{[]string{"100,200,300,400,500,601"}, intact},
		{[]string{"1.0000001E7"}, "10000001"},
		{[]string{"#N/A"}, ""},
		{[]string{"5000"}, "5000"},
	} {
		var records []record
		for _, cell := range tt.cells {
			records = append(records, record{cells: [columnCount]string{transactionID: cell}})
		}
		if got := idsOf(records).read(tt.cells[0]); got != tt.want {
			t.Errorf("%q: got %q, want %q", tt.cells, got, tt.want)
		}
	}
}

func FuzzNoRowIsTakenWithoutATime(f *testing.F) {
	for _, name := range []string{"gopay-merchant.csv", "gobiz-outlet.csv", "gobiz-indonesian.csv", "shopeepay.csv"} {
		file, _ := os.ReadFile("testdata/" + name)
		f.Add(file)
	}
	f.Fuzz(func(t *testing.T, file []byte) {
		st, _ := read(file, scopes.Identity{Provider: scopes.Push, MerchantID: "kasir"}, "", "")
		for _, e := range takenOf(st.entries) {
			if e.Time.IsZero() || e.Amount < 0 {
				t.Errorf("took %+v", e)
			}
		}
	})
}
