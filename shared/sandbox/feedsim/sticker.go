package feedsim

import (
	"crypto/sha256"
	"encoding/binary"
	"fmt"
	"strings"

	"lunas/shared/qris"
)

type acquirer struct{ domain, panPrefix string }

var acquirers = map[string]acquirer{
	gopay:     {"COM.GO-JEK.WWW", "93600914"},
	shopee:    {"ID.CO.SHOPEE.WWW", "93600918"},
	"dana":    {"ID.DANA.WWW", "93600915"},
	"bca":     {"ID.CO.BCA.WWW", "93600014"},
	"bri":     {"ID.CO.BRI.WWW", "93600002"},
	"bni":     {"ID.CO.BNI.WWW", "93600009"},
	"mandiri": {"ID.CO.BANKMANDIRI.WWW", "93600008"},
}

// Sticker returns a made-up static QRIS. It lists the acquirers that are named, such as "gopay" or "dana bca",
// and a made-up bank for a name that it does not know. A merchant id always gives the same PANs and NMID.
func Sticker(acquirerNames, merchantID, name, city string) string {
	serial := serialOf(merchantID)
	field, microBusiness := qris.Field, qris.Field(3, "UMI")
	accounts, tag := "", uint8(26)
	for acquirerName := range strings.FieldsSeq(acquirerNames) {
		by, known := acquirers[acquirerName]
		if !known {
			by = acquirer{"ID.CO.BANKCONTOH.WWW", "93600999"}
		}
		accounts += field(tag, field(0, by.domain)+field(1, by.panPrefix+serial)+field(2, cut(merchantID, 15))+microBusiness)
		tag++
	}
	return qris.Seal(
		field(0, "01"), field(1, "11"), accounts,
		field(51, field(0, "ID.CO.QRIS.WWW")+field(2, "ID109"+serial)+microBusiness),
		field(52, "5812"), field(53, "360"), field(58, "ID"),
		field(59, cut(name, 25)), field(60, cut(city, 15)), field(62, field(7, "A01")),
	)
}

// serialOf returns ten digits that depend only on the text.
func serialOf(text string) string {
	digest := sha256.Sum256([]byte(text))
	return fmt.Sprintf("%010d", binary.BigEndian.Uint64(digest[:])%1e10)
}

// cut shortens text to a field's nominal limit, as acquirers do.
func cut(text string, characters int) string {
	runes := []rune(text)
	return string(runes[:min(len(runes), characters)])
}
