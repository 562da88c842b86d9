package statement_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/xuri/excelize/v2"
	"golang.org/x/text/encoding/unicode"

	"lunas/shared/platform/httpapi"
	"lunas/shared/sandbox/feedsim"
)

// wantSampleRows expects the three sales that every fixture holds.
func (s shop) wantSampleRows() {
	s.T.Helper()
	id := map[string]string{"gopay": "tx-000", "shopee": "10000000000000000"}[s.provider]
	s.wantRows(id+"1 50000 2026-03-04 00:15:30 unmatched", id+"2 75045 2026-03-12 21:02:09 unmatched", id+"3 1250123 2026-03-13 09:45:07 unmatched")
}

func TestEachLayoutGivesItsGrossSales(t *testing.T) {
	const (
		outletSkips = `[3: a food order 5: another store's: "G000000002" is not the scope's merchantId "G000000001"]`
		shopeeSkips = `[3: no sale but a payout of Rp124169, which goes into the books]`
	)
	for _, tt := range []struct{ file, provider, skipped string }{
		{"gopay-merchant.csv", "gopay", "[]"},
		{"gobiz-outlet.csv", "gopay", outletSkips},
		{"gobiz-outlet.xlsx", "gopay", outletSkips},
		{"gobiz-indonesian.csv", "gopay", "[8: a summary line]"},
		{"shopeepay.csv", "shopee", shopeeSkips},
		{"shopeepay.xlsx", "shopee", shopeeSkips},
	} {
		t.Run(tt.file, func(t *testing.T) {
			s := open(t, tt.provider)
			if got := reasons(s.imports(fixture(t, tt.file), 3, 0)); got != tt.skipped {
				t.Errorf("skipped %s, want %s", got, tt.skipped)
			}
			s.wantSampleRows()
		})
	}
}

func TestAFileAsPeopleSaveItGivesTheSameRows(t *testing.T) {
	plain := fixture(t, "shopeepay.csv")
	replaced := func(pairs ...string) string { return strings.NewReplacer(pairs...).Replace(plain) }
	utf16, _ := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(replaced(",", "\t"))
	lines := strings.SplitAfter(plain, "\n")
	for name, file := range map[string]string{
		"Excel's semicolons and a title row": "\ufeffLaporan Transaksi;;\r\n;;\r\n" + replaced(",", ";", "\n", "\r\n", "2026-03-13", "13/03/2026", "2026-03-12", "12/03/2026", "2026-03-04", "04/03/2026"),
		"a title with a stray quote":         "\"Toko\" Uji, \"Maret\n" + plain,
		"Unicode text":                       utf16,
		"Windows-1252":                       replaced("Toko Uji", "Caf\xe9 Uji"),
		"old Mac line ends":                  replaced("\n", "\r"),
		"each line in one cell":              `"` + replaced("\n", "\"\n\"") + `"`,
		"capitals and spaces":                strings.ToUpper(replaced(",", " , ")),
		"empty rows":                         replaced("\n", "\n\n,,,\n  \n"),
		"no last line end":                   strings.TrimSpace(plain),
		"ids kept as text":                   replaced(",100000000000000001,", `,="100000000000000001",`, ",100000000000000002,", ",'100000000000000002,"),
		"a second report pasted below":       lines[0] + lines[1] + "Note," + lines[0] + "," + lines[3] + "," + lines[4],
	} {
		t.Run(name, func(t *testing.T) {
			s := open(t, "shopee")
			s.imports(file, 3, 0)
			s.wantSampleRows()
		})
	}
}

func TestAReportOfOneStoreIsTheScopesUnlessItIsKnownToBeAnothers(t *testing.T) {
	const file = shopeeHeader + "Payment,a,,9000,2026-03-13 10:00:00,777\n"
	onEach(t, []string{"shopee", "push"}, func(_ *testing.T, s shop) {
		s.imports(file, 1, 0) // nothing says that an Entity ID is the feed's store id
		s.Post("/api/scopes", J{"provider": "push", "merchantId": "777", "staticQris": feedsim.Sticker("push", "777", "CABANG", "BOGOR")}).Want(201)
		s.send(file, "").WantError(422, "INVALID")
	})
}

func TestAFileThatCannotBeReadSafelyIsRefusedWithItsCause(t *testing.T) {
	rows := func(cells ...string) string {
		file := "Transaction ID;Amount;Transaction time\n"
		for i, cell := range cells {
			file += fmt.Sprintf("tx-%d;%s\n", i, cell)
		}
		return file
	}
	s := open(t, "push")
	for _, tt := range []struct{ file, query, want string }{
		{rows("500;03/03/2026 10:00", "500;03/04/2026 10:00"), "", `"03/04/2026 10:00" on line 3 may have the day or the month first, and no other row tells; set dates to`},
		{rows("500;13/03/2026 10:00", "500;03/14/2026 10:00"), "", `line 2 has the day first ("13/03/2026 10:00") and line 3 the month`},
		{rows("500;13/03/2026 10:00"), "dates=month-first", `on line 2 is not month-first`},
		{rows("500;46115.5", "500;13/03/2026 10:00"), "", `swapped day and month on line 2`},
		{rows("1.234;2026-03-13 10:00", "50.12;2026-03-13 10:00"), "", `"1.234" on line 2 may be thousands or decimals, since line 3 has "50.12"`},
		{rows("1.250.000;2026-03-13 10:00", "1,234;2026-03-13 10:00"), "", `"1,234" on line 3`},
		{rows(`"500;2026-03-13 10:00`, "600;2026-03-13 10:00"), "", "line 2 opens a quotation mark"},
		{"Transaction ID,Net Amount,Transaction time\na,500,2026-03-13 10:00\n", "", "a net amount will not do"},
		{"Transaction ID,Transaction Amount,Create Time\na,500,2026-03-13 10:00\n", "", `"Transaction Type"`},
		{"%PDF-1.7\n\x00\xff", "", "CSV or XLSX"},
		{fixture(t, "gobiz-outlet.csv"), "", `line 2 is of the store "G000000001" and line 5 of "G000000002"`},
		{fixture(t, "shopeepay.xlsx")[:2000], "", "cannot be read as an XLSX"},
		{workbook(t, false, 46094.5, "March", "April"), "", `the sheets "March" and "April" are both reports`},
	} {
		if got := s.send(tt.file, tt.query).WantError(422, "INVALID").Text("message"); !strings.Contains(got, tt.want) {
			t.Errorf("got %s, want %s", got, tt.want)
		}
	}
	s.wantRows()
	s.send(rows("500;03/04/2026 10:00"), "dates=month-first").Want(200)
	s.wantRows("tx-0 500 2026-03-04 10:00:00 unmatched")
}

func TestAFilePastALimitIsRefused(t *testing.T) {
	s := open(t, "shopee")
	for _, file := range []string{
		strings.Repeat("x", httpapi.MaxFileBytes+1),
		shopeeHeader + strings.Repeat("x\n", 100_001),
		gobizWorkbook(t, strings.Repeat(" ", 64<<20), ""),
	} {
		s.send(file, "").WantError(413, "TOO_LARGE")
	}
}

func TestAWorkbookMayCountItsDatesFrom1904(t *testing.T) {
	s := open(t, "gopay")
	s.imports(workbook(t, true, 44631.5, "Report"), 1, 0)
	s.wantRows("a 500 2026-03-12 12:00:00 unmatched")
}

// workbook has one sale on each sheet.
func workbook(t *testing.T, from1904 bool, serial float64, sheets ...string) string {
	book := excelize.NewFile()
	_ = book.SetWorkbookProps(&excelize.WorkbookPropsOptions{Date1904: &from1904})
	for _, sheet := range sheets {
		_, _ = book.NewSheet(sheet)
		_ = book.SetSheetRow(sheet, "B3", &[]any{"Transaction ID", "Amount", "Transaction time"})
		_ = book.SetSheetRow(sheet, "B5", &[]any{"a", 500, serial})
	}
	file, err := book.WriteToBuffer()
	if err != nil {
		t.Fatal(err)
	}
	return file.String()
}
