package gopay

import (
	"strings"
	"unicode"

	"lunas/shared/platform/reject"
)

const countryCode = "62"

// mobileNumber returns an Indonesian mobile number as GoPay wants it: digits only, from the 8 on.
func mobileNumber(typed string) (string, error) {
	number := strings.Map(func(r rune) rune {
		// A number copied from a contact card comes with direction marks and unusual hyphens.
		if unicode.In(r, unicode.White_Space, unicode.Pd, unicode.Cf) || strings.ContainsRune("().", r) {
			return -1
		}
		return r
	}, typed)
	for _, prefix := range []string{"+" + countryCode, "00" + countryCode, countryCode, "0"} {
		number = strings.TrimPrefix(number, prefix)
	}
	if !strings.HasPrefix(number, "8") || len(number) < 9 || len(number) > 12 || !allDigits(number) {
		return "", reject.Field("phone", "not_a_mobile_number", "expected an Indonesian mobile number, such as 0812-3456-7890 or +62 812 3456 7890")
	}
	return number, nil
}

func allDigits(text string) bool { return strings.Trim(text, "0123456789") == "" }
