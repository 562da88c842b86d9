package statement

import (
	"cmp"
	"fmt"
	"regexp"
	"slices"
	"strings"
	"time"

	"lunas/shared/matching/transaction"
)

const (
	digits = "0123456789"
	// spreadsheetDigits is how many digits of a number a spreadsheet keeps. ShopeePay's ids have 18.
	spreadsheetDigits = 15
	// maxSpellingBytes is longer than any number or time. A longer cell is not tried against their patterns, which is slow.
	maxSpellingBytes = 64
)

var (
	formattedID  = regexp.MustCompile(`^(\d+|[1-9]\d{0,2}(?:[., ]\d{3})+)(?:[.,]00?)?$`)
	scientificID = regexp.MustCompile(`^(\d)(?:[.,](\d+)[eE]\+?|[eE]\+?)(\d\d?)$`)
	placeholders = []string{"-", "--", "0", "n/a", "na", "nan", "null", "none"}
)

// bareID takes off what keeps an id text in a spreadsheet, and what a number's format put on.
func bareID(cell string) string {
	id := strings.Trim(cell, `'’="`+" ")
	if len(id) > maxSpellingBytes {
		return id
	}
	if parts := formattedID.FindStringSubmatch(id); parts != nil {
		id = ungroup.Replace(parts[1])
	} else if parts := scientificID.FindStringSubmatch(id); parts != nil && len(parts[2]) == whole(parts[3]) && len(parts[2]) < spreadsheetDigits {
		id = parts[1] + parts[2] // every digit is there
	}
	if strings.HasPrefix(id, "#") || slices.Contains(placeholders, strings.ToLower(id)) {
		return ""
	}
	return id
}

// idColumn is what a file shows of its long numeric ids.
type idColumn struct {
	// intact is set if any has digits that a spreadsheet would have lost.
	intact bool
	// suspects counts the rows of each that ends in zeros, as one in a thousand does by chance.
	suspects map[string]int
}

func idsOf(records []record) idColumn {
	ids := idColumn{suspects: map[string]int{}}
	for _, r := range records {
		if id := bareID(r.cells[transactionID]); looksRounded(id) {
			ids.suspects[id]++
		} else if longNumber(id) {
			ids.intact = true
		}
	}
	return ids
}

// read returns nothing for an id that a spreadsheet has rounded, since other rows may share it.
func (ids idColumn) read(cell string) string {
	id := bareID(cell)
	if scientificID.MatchString(id) || (looksRounded(id) && (!ids.intact || ids.suspects[id] > 1)) {
		return ""
	}
	return id
}

func longNumber(id string) bool {
	return len(id) > spreadsheetDigits && strings.Trim(id, digits) == ""
}

func looksRounded(id string) bool {
	return longNumber(id) && strings.Trim(id[spreadsheetDigits:], "0") == ""
}

// sourceOf names a copy that has lost its ids, or its seconds too, as a source of its own.
// Its rows are then paired with those of the original, instead of being added beside them (Q5).
func sourceOf(taken []*entry) string {
	switch {
	case slices.ContainsFunc(taken, func(e *entry) bool { return e.ProviderID != "" }):
		return transaction.StatementSource
	case slices.ContainsFunc(taken, func(e *entry) bool { return e.Time.Second() != 0 }):
		return transaction.StatementSource + "/without-ids"
	default:
		return transaction.StatementSource + "/without-seconds"
	}
}

// mergeByID makes the rows of one transaction say the same, so that neither their order nor their pages matter.
func mergeByID(taken []*entry) {
	groups := map[string][]*entry{}
	for _, e := range taken {
		if e.reverses != "" && e.reverses != e.ProviderID {
			e.refundID, e.ProviderID = e.ProviderID, e.reverses
		}
		if e.ProviderID != "" {
			groups[e.ProviderID] = append(groups[e.ProviderID], e)
		}
	}
	for _, group := range groups {
		sale, refunds := splitRefunds(group)
		paid := withoutSale(*group[0], refunds)
		if len(sale) > 0 {
			paid = latestOf(sale)
		}
		paid.RefundRows = refunds
		for _, e := range group {
			if e.State == transaction.RowReceived && e.Amount != paid.Amount {
				e.skipped = skip("repeated_id", "line {otherLine} has the same id and another amount", paid.line)
			} else {
				e.Row, e.zoneless = paid.Row, paid.zoneless
			}
		}
	}
}

// latestOf returns the money that came, in the furthest state that any of a sale's rows shows.
func latestOf(sale []*entry) entry {
	latest := slices.MaxFunc(sale, func(a, b *entry) int {
		return cmp.Or(a.State.Compare(b.State), cmp.Compare(a.RefundedSoFar, b.RefundedSoFar))
	})
	paid := *latest
	if received := firstReceived(sale); received != nil {
		paid = *received
	}
	if paid.State != latest.State {
		paid.State, paid.Status, paid.Doubtful, paid.Text = latest.State, latest.Status, false, ""
		paid.RefundedSoFar, paid.PartlyRefunded = latest.RefundedSoFar, latest.PartlyRefunded
	}
	return paid
}

// firstReceived prefers a row that is sure to one whose status is unknown.
func firstReceived(group []*entry) (first *entry) {
	for _, e := range group {
		if e.State == transaction.RowReceived && (first == nil || (first.Doubtful && !e.Doubtful)) {
			first = e
		}
	}
	return first
}

// numberEqualRows keeps apart the rows without ids that have one amount and one time: each is a sale.
func numberEqualRows(taken []*entry) {
	type sale struct {
		amount int64
		at     time.Time
	}
	seen := map[sale]int{}
	for _, e := range taken {
		if e.ProviderID != "" {
			continue
		}
		key := sale{e.Amount, e.Time}
		seen[key]++
		if seen[key] > 1 {
			e.Text = fmt.Sprintf("row %d of this amount and time in the statement", seen[key])
		}
	}
}
