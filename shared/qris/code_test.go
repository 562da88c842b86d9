package qris_test

import (
	"encoding/json"
	"errors"
	"os"
	"reflect"
	"slices"
	"strings"
	"testing"

	"lunas/shared/platform/reject"
	"lunas/shared/qris"
)

var field = qris.Field

// The parts of a made-up sticker.
var (
	static   = field(0, "01") + field(1, "11")
	dynamic  = field(0, "01") + field(1, "12")
	gopay    = field(26, field(0, "COM.GO-JEK.WWW")+field(1, "936009140000000017")+field(2, "G000000017")+field(3, "UMI"))
	bank     = field(27, field(0, "ID.CO.CONTOH.WWW")+field(1, "936009990000000025")+field(2, "25"))
	transfer = field(40, field(0, "ID.CONTOH.WWW")+field(1, "936009990000000033"))
	registry = field(51, field(0, "ID.CO.QRIS.WWW")+field(2, "ID1099000000001")+field(3, "UMI"))
	rupiah   = field(52, "5812") + field(53, "360")
	country  = field(58, "ID")
	shop     = field(59, "TOKO UJI") + field(60, "KOTA UJI")
	sticker  = qris.Seal(static, gopay, registry, rupiah, country, shop)
)

func refusal(err error) (code, reason string) {
	if refused, ok := errors.AsType[*reject.Error](err); ok {
		return string(refused.Code), refused.Reason
	}
	return "", ""
}

func TestParseDescribesTheMerchant(t *testing.T) {
	payload := qris.Seal(static, field(2, "4000000000"), gopay, bank, registry, rupiah, country,
		field(59, "Kopi  🍵 Pagi "), field(60, "-"), field(64, field(0, "ZH")+field(1, "茶馆")))
	got, err := qris.ParseStatic("\uFEFF \t" + payload + "\u200B\r\n")
	want := qris.Code{
		Payload: payload, MerchantName: "Kopi  🍵 Pagi", MerchantCity: "-", NMID: "ID1099000000001",
		Accounts: []qris.Account{
			{Domain: "COM.GO-JEK.WWW", PAN: "936009140000000017", MerchantID: "G000000017"},
			{Domain: "ID.CO.CONTOH.WWW", PAN: "936009990000000025", MerchantID: "25"},
		},
	}
	if err != nil || !reflect.DeepEqual(got, want) {
		t.Fatalf("got %+v, %v; want %+v", got, err, want)
	}
	if acquirer := got.Accounts[0].Acquirer(); acquirer != "93600914" {
		t.Errorf("got acquirer %q", acquirer)
	}
	if acquirer := (qris.Account{PAN: "936"}).Acquirer(); acquirer != "936" {
		t.Errorf("got acquirer %q for a short PAN", acquirer)
	}
}

func TestOddButRealCodesAreUsable(t *testing.T) {
	for name, payload := range map[string]string{
		"lower-case CRC":            "00020101021151440014ID.CO.QRIS.WWW0215ID10990000000010303UMI5204581253033605802ID5908TOKO UJI6008KOTA UJI6304e34a",
		"no registry entry":         qris.Seal(static, gopay, rupiah, country, shop),
		"another registry and NMID": qris.Seal(static, field(51, field(0, "ID.OR.GPNQR.WWW")+field(2, "00000000000000000")), rupiah, country, shop),
		"tags out of order":         qris.Seal(static, field(62, field(7, "A01")), gopay, country, shop, rupiah),
		"name over its limit":       qris.Seal(static, gopay, rupiah, country, field(59, strings.Repeat("N", 26))),
		"empty sub-tag":             qris.Seal(static, field(26, field(0, "")+field(1, "936009140000000017")), rupiah, country, shop),
	} {
		if _, err := qris.ParseStatic(payload); err != nil {
			t.Errorf("%s: %v", name, err)
		}
	}
}

func TestRefusalsNameTheirCause(t *testing.T) {
	const invalid, unusable = "QRIS_INVALID", "QRIS_UNUSABLE"
	spaced := qris.Seal(static, gopay, rupiah, country, field(59, "TOKO  UJI"), field(60, "KOTA"))
	tests := []struct{ name, payload, code, reason, says string }{
		{"nothing", " \n", invalid, "malformed", "empty"},
		{"a link", "https://example.com/pay", invalid, "malformed", "character 1"},
		{"too long", strings.Repeat("0", 1<<20), invalid, "malformed", "longer than"},
		{"not UTF-8", qris.Seal(static, field(59, "\xff")), invalid, "malformed", "UTF-8"},
		{"cut short", sticker[:40], invalid, "malformed", "tag 26 is cut short"},
		{"signed length", qris.Seal(static, "59+1A"), invalid, "malformed", "character 13"},
		{"length counted in bytes", qris.Seal(static, "5904🍵"), invalid, "malformed", "no field starts"},
		{"collapsed spaces", strings.Replace(spaced, "  ", " ", 1), invalid, "malformed", "every space"},
		{"wrapped line", sticker[:50] + "\n" + sticker[50:], invalid, "malformed", "one line"},
		{"two amounts", qris.Seal(static, gopay, rupiah, field(54, "1"), field(54, "2")), invalid, "malformed", "tag 54 appears twice"},
		{"version not first", qris.Seal(gopay, static, rupiah, country), invalid, "malformed", "tag 00"},
		{"no CRC", sticker[:len(sticker)-8], invalid, "malformed", "tag 63"},
		{"field after the CRC", sticker + field(54, "1"), invalid, "malformed", "tag 63"},
		{"broken account", qris.Seal(static, field(26, "0199"), rupiah, country), invalid, "malformed", "inside tag 26"},
		{"changed letter", strings.Replace(sticker, "TOKO", "TOKA", 1), invalid, "crc", "checksum"},
		{"CRC not hexadecimal", sticker[:len(sticker)-4] + "WXYZ", invalid, "crc", "checksum"},
		{"dollars", qris.Seal(static, gopay, field(53, "840"), country), unusable, "foreign", "rupiah"},
		{"tag 40 abroad", qris.Seal(static, transfer, rupiah, field(58, "SG")), unusable, "foreign", "Indonesia"},
		{"transfer marked dynamic", qris.Seal(dynamic, transfer, rupiah, country), unusable, "transfer", "personal"},
		{"dynamic", qris.Seal(dynamic, gopay, rupiah, country), unusable, "dynamic", "one payment"},
		{"dynamic with 010211 in its name", qris.Seal(dynamic, gopay, rupiah, country, field(59, "010211")), unusable, "dynamic", "one payment"},
		{"no account", qris.Seal(static, rupiah, country, shop), unusable, "no_account", "account"},
	}
	for _, tt := range tests {
		t.Run(tt.name, func(t *testing.T) {
			_, err := qris.ParseStatic(tt.payload)
			if code, reason := refusal(err); code != tt.code || reason != tt.reason || !strings.Contains(err.Error(), tt.says) {
				t.Errorf("got %s, %s, %v; want %s, %s, saying %q", code, reason, err, tt.code, tt.reason, tt.says)
			}
			if _, err := qris.Parse(tt.payload); (err == nil) != (tt.code == unusable) {
				t.Errorf("Parse returned %v", err)
			}
		})
	}
}

// The codes are invented, and their checksums were not made by this package.
func TestCodesInEachLayoutGiveTheirStatedResult(t *testing.T) {
	text, err := os.ReadFile("testdata/codes.jsonl")
	if err != nil {
		t.Fatal(err)
	}
	for line := range strings.Lines(string(text)) {
		var want struct {
			ID, Payload, Reason, Name, City, NMID string
			Valid, Usable                         bool
		}
		if err := json.Unmarshal([]byte(line), &want); err != nil {
			t.Fatal(err)
		}
		t.Run(want.ID, func(t *testing.T) {
			got, err := qris.Parse(want.Payload)
			if (err == nil) != want.Valid || got.MerchantName != want.Name || got.MerchantCity != want.City || got.NMID != want.NMID {
				t.Errorf("got %+v, %v; want %+v", got, err, want)
			}
			wantCode := ""
			if !want.Valid {
				wantCode = "QRIS_INVALID"
			} else if !want.Usable {
				wantCode = "QRIS_UNUSABLE"
			}
			_, err = qris.ParseStatic(want.Payload)
			if code, reason := refusal(err); code != wantCode || reason != want.Reason {
				t.Errorf("got %q, %q; want %q, %q", code, reason, wantCode, want.Reason)
			}
			if want.Usable {
				checkRoundTrip(t, got, 50123)
			}
		})
	}
}

// FuzzParse also seals its input, since a mutation alone would rarely get past the CRC.
func FuzzParse(f *testing.F) {
	f.Add(sticker, uint32(1))
	f.Add(sticker[:len(sticker)-8], uint32(50123))
	f.Add(static+bank+country+field(59, "🍵 6304 ")+rupiah+field(54, "0.00")+field(55, "01"), uint32(qris.MaxAmount-1))
	f.Fuzz(func(t *testing.T, text string, amount uint32) {
		for _, payload := range []string{text, qris.Seal(text)} {
			code, err := qris.ParseStatic(payload)
			if err == nil && len(code.Payload) < 2000 {
				checkRoundTrip(t, code, int64(amount%qris.MaxAmount)+1)
			} else if _, reason := refusal(err); err != nil && reason == "" {
				t.Errorf("%q was refused without a reason: %v", payload, err)
			}
		}
	})
}

// checkRoundTrip requires that setting an amount keeps the merchant, and that a second amount leaves no trace of the first.
func checkRoundTrip(t *testing.T, code qris.Code, amount int64) {
	t.Helper()
	payload, _ := code.WithAmount(amount, true)
	again, err := qris.ParseStatic(payload)
	if err != nil || again.MerchantName != code.MerchantName || again.MerchantCity != code.MerchantCity ||
		again.NMID != code.NMID || !slices.Equal(again.Accounts, code.Accounts) {
		t.Fatalf("%+v became %+v, %v", code, again, err)
	}
	direct, _ := code.WithAmount(7, false)
	if twice, err := again.WithAmount(7, false); err != nil || twice != direct || !strings.Contains(direct, "530336054017") {
		t.Fatalf("got %q, %v; want %q, for 7 rupiah", twice, err, direct)
	}
}
