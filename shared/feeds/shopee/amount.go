package shopee

import (
	"cmp"
	"encoding/json"
	"regexp"
	"strconv"
	"strings"
)

var (
	// Three digits after a separator are thousands and two are sen, whichever separator it is.
	writtenAmount = regexp.MustCompile(`^([-+]?)(?:Rp ?)?(\d+|[1-9]\d{0,2}(?:\.\d{3})+|[1-9]\d{0,2}(?:,\d{3})+)(?:[.,](\d\d))?$`)
	// A JSON number has to be whole: 25.01 may be what became of "25.010".
	numericAmount = regexp.MustCompile(`^(-?)(\d+)()$`)
	ungroup       = strings.NewReplacer(".", "", ",", "")
)

// readAmount reads rupiah, which come as a string such as "1.250.000".
func readAmount(value json.RawMessage) (hundredths int64, ok bool) {
	var text string
	parts := numericAmount.FindStringSubmatch(string(value))
	if json.Unmarshal(value, &text) == nil {
		parts = writtenAmount.FindStringSubmatch(strings.TrimSpace(text))
	}
	if parts == nil {
		return 0, false
	}
	sign, rupiah, sen := parts[1], ungroup.Replace(parts[2]), cmp.Or(parts[3], "00")
	hundredths, err := strconv.ParseInt(sign+rupiah+sen, 10, 64)
	if err != nil {
		return 0, false
	}
	return hundredths, true
}
