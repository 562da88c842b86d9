package statement

import (
	"math"
	"regexp"
	"strconv"
	"strings"
)

// maxRupiah is far above any sale, and low enough for a float to hold every hundredth.
const maxRupiah = 1e12

var (
	decoration = strings.NewReplacer("rp.", "", "rp", "", "idr", "", "rupiah", "", ",-", "", ".-", "", "'", "", "−", "-")
	// Each spelling captures the whole rupiah, the decimals and the exponent.
	pointsGroup = regexp.MustCompile(`^([1-9]\d{0,2}(?:\.\d{3})+)(?:,(\d+))?()$`)
	commasGroup = regexp.MustCompile(`^([1-9]\d{0,2}(?:,\d{3})+)(?:\.(\d+))?()$`)
	ungrouped   = regexp.MustCompile(`^(\d+|[1-9]\d{0,2}(?: \d{3})+)(?:[.,](\d+))?(e[-+]?\d\d?)?$`)
	// A spreadsheet's scientific format keeps three digits of any amount.
	roundedAmount = regexp.MustCompile(`^\d[.,]\d\de\+(0[3-9]|[1-9]\d)$`)
	ungroup       = strings.NewReplacer(".", "", ",", "", " ", "")
)

// number is an amount as it is spelled.
type number struct {
	rupiah float64
	// decimalMark is the one that the spelling has or implies: in 1.250.000, a comma.
	decimalMark string
	// doubtful is set for 1.234, which is read as thousands because rupiah never have three decimals.
	doubtful bool
}

func parseNumber(cell string) (n number, ok bool) {
	if cell == "" || len(cell) > maxSpellingBytes {
		return n, false
	}
	text := strings.TrimSpace(decoration.Replace(strings.ToLower(cell)))
	sign := ""
	if text != "" && (text[0] == '-' || text[0] == '(' && text[len(text)-1] == ')') {
		sign, text = "-", strings.TrimSuffix(text[1:], ")")
	}
	text = strings.TrimLeft(text, "+ ")

	parts, mark := splitNumber(text)
	if parts == nil {
		return n, false
	}
	n.decimalMark = mark
	n.doubtful = parts[2] == "" && strings.Count(text, ".")+strings.Count(text, ",") == 1
	var err error
	n.rupiah, err = strconv.ParseFloat(sign+ungroup.Replace(parts[1])+"."+parts[2]+parts[3], 64)
	return n, err == nil && math.Abs(n.rupiah) <= maxRupiah
}

// splitNumber returns what the spelling that fits has captured, or nil.
func splitNumber(text string) (parts []string, decimalMark string) {
	if parts := pointsGroup.FindStringSubmatch(text); parts != nil {
		return parts, ","
	}
	if parts := commasGroup.FindStringSubmatch(text); parts != nil {
		return parts, "."
	}
	parts = ungrouped.FindStringSubmatch(text)
	switch {
	case parts == nil || roundedAmount.MatchString(text):
		return nil, ""
	case parts[2] == "":
		return parts, ""
	}
	return parts, text[len(parts[1]):][:1]
}

// readAmount rounds to hundredths, since a workbook holds floats such as 50122.999999999993.
func readAmount(cell string) (hundredths int64, ok bool) {
	n, ok := parseNumber(cell)
	if !ok {
		return 0, false
	}
	return int64(math.Round(100 * n.rupiah)), true
}

// checkAmounts refuses a file that has both 50.123 and a point for decimals.
// A spreadsheet in another locale has then had its way with it: 50.120 became 50.12.
func checkAmounts(records []record) error {
	doubts, marks := map[string]*record{}, map[string]*record{} // the first of each, by decimal mark
	for i := range records {
		r := &records[i]
		n, ok := parseNumber(r.cells[gross])
		if !ok || n.decimalMark == "" || r.cells[createdAt] == "" {
			continue
		}
		if marks[n.decimalMark] == nil {
			marks[n.decimalMark] = r
		}
		if n.doubtful && doubts[n.decimalMark] == nil {
			doubts[n.decimalMark] = r
		}
	}
	for _, pair := range [][2]*record{{doubts[","], marks["."]}, {doubts["."], marks[","]}} {
		if doubt, other := pair[0], pair[1]; doubt != nil && other != nil {
			return rejectFile("ambiguous_amount", `the amount "{value}" on line {line} may be thousands or decimals, since line {otherLine} has "{otherValue}"; `+
				"import the file as it was downloaded, or write amounts as plain digits", doubt.cells[gross], doubt.line, other.line, other.cells[gross])
		}
	}
	return nil
}
