package notification

import (
	"strconv"
	"strings"
)

const (
	currency = `\b(?:Rp|IDR)\.? ?`
	figure   = `\d(?:[\d.,]*\d)?`
)

var (
	anyAmount = lazily(`(?i)` + currency + `(` + figure + `(?: ?(?:k|rb|ribu|jt|juta)\b)?)`)
	// Either mark may group thousands, since sen never have three digits.
	wellFormed = lazily(`^(?:(\d{1,3}(?:\.\d{3}){1,3})(?:,(\d\d))?|(\d{1,3}(?:,\d{3}){1,3})(?:\.(\d\d))?|(\d{1,12})(?:[.,](\d\d))?)$`)
	ungroup    = strings.NewReplacer(".", "", ",", "")
)

// hundredthsOf reads 50.123, 50.123,00, 50,123.00 or 50123. Anything else is zero.
func hundredthsOf(figure string) int64 {
	parts := wellFormed().FindStringSubmatch(figure)
	if parts == nil {
		return 0
	}
	rupiah, _ := strconv.ParseInt(ungroup.Replace(parts[1]+parts[3]+parts[5]), 10, 64)
	sen, _ := strconv.ParseInt("0"+parts[2]+parts[4]+parts[6], 10, 64)
	return 100*rupiah + sen
}

// firstAmount returns the first amount in the words that can be read, or zero, and whether they hold any.
func firstAmount(words string) (hundredths int64, mentioned bool) {
	mentions := anyAmount().FindAllStringSubmatch(words, -1)
	for _, mention := range mentions {
		hundredths = hundredthsOf(mention[1])
		if hundredths != 0 {
			break
		}
	}
	return hundredths, mentions != nil
}
