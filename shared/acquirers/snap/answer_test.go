package snap

import (
	"errors"
	"testing"
	"time"
)

func TestOnlyAListedCodeIsARefusal(t *testing.T) {
	for _, tt := range []struct {
		status int
		code   string
		want   error // nil for unknown
	}{
		{403, "4037814", ErrRefused}, {405, "4057801", ErrRefused}, {404, "4047801", ErrNotFound},
		{409, "4097801", ErrRepeated}, {404, "4047818", ErrRepeated}, {401, "4017801", ErrToken}, {401, "4017800", ErrCredentials},
		{202, "2027800", nil}, {500, "5007801", nil}, {504, "5047800", nil}, {429, "4297800", nil}, {403, "4037806", nil},
		{403, "4037899", nil}, {403, "", nil}, {200, "", nil}, {200, "2004700", nil}, {502, "2007800", nil}, {502, "4037814", nil},
	} {
		err := meaningOf(tt.status, tt.code, refund.code)
		known := errors.Is(err, ErrRefused) || errors.Is(err, ErrRepeated) || errors.Is(err, ErrToken) || errors.Is(err, ErrCredentials)
		if err == nil || known != (tt.want != nil) || (known && !errors.Is(err, tt.want)) {
			t.Errorf("HTTP %d with %q: got %v, want %v", tt.status, tt.code, err, tt.want)
		}
	}
}

func TestAnAmountCountsOnlyInWholeRupiah(t *testing.T) {
	for m, want := range map[money]int64{
		{"25000.00", "IDR"}: 25000, {"25000", "IDR"}: 25000, {"25000.50", "IDR"}: 0, {"-5.00", "IDR"}: 0,
		{"25000.00", "USD"}: 0, {"25,000.00", "IDR"}: 0, {"", "IDR"}: 0, {"99999999999999999999.00", "IDR"}: 0,
	} {
		if got := m.whole(); got != want {
			t.Errorf("%v: got %d, want %d", m, got, want)
		}
	}
}

func TestATimeWithoutAZoneIsJakartas(t *testing.T) {
	for _, text := range []string{"2026-10-01T10:00:00+07:00", "2026-10-01T03:00:00.000Z", "2026-10-01T10:00:00", "2026-10-01 10:00:00"} {
		if got := timeOf(text); !got.Equal(time.Date(2026, 10, 1, 3, 0, 0, 0, time.UTC)) {
			t.Errorf("%s: got %v", text, got)
		}
	}
}
