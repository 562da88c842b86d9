package statement

import (
	"bytes"
	"cmp"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"lunas/shared/feeds/internal/listing"
	"lunas/shared/matching"
	"lunas/shared/platform/upstream"
	"lunas/shared/scopes"
)

// statement is a file as one store's rows.
type statement struct {
	source  string
	store   string // the id under which it lists the store, if any
	entries []entry
}

// entry is a row below the header: money, or the reason why it is skipped.
type entry struct {
	matching.Row
	line    int
	skipped string
	store   string
	// reverses is the id of the payment that a refund row gives back.
	reverses string
}

func (e *entry) skip(format string, args ...any) { e.skipped = fmt.Sprintf(format, args...) }

// read gives the same statement for the same arguments, so that every page of a file agrees.
func read(file []byte, store scopes.Identity, dates dateOrder) (statement, error) {
	readSheet := readCSV
	if bytes.HasPrefix(file, []byte("PK\x03\x04")) {
		readSheet = readXLSX
	}
	s, err := readSheet(file)
	if err != nil {
		return statement{}, err
	}
	entries, err := entriesOf(s, store.Provider, dates)
	if err != nil {
		return statement{}, err
	}
	own, err := keepStore(entries, store)
	if err != nil {
		return statement{}, err
	}
	taken := takenOf(entries)
	source := sourceOf(taken)
	mergeByID(taken)
	numberEqualRows(taken)
	oldestFirst(takenOf(entries))
	return statement{source, own, entries}, nil
}

func entriesOf(s *sheet, provider string, dates dateOrder) ([]entry, error) {
	calendar, err := calendarOf(s, dates)
	if err != nil {
		return nil, err
	}
	if err := checkAmounts(s.records); err != nil {
		return nil, err
	}
	ids := idsOf(s.records)

	entries := make([]entry, len(s.records))
	for i, r := range s.records {
		e := &entries[i]
		e.line, e.store = r.line, strings.ToUpper(bareID(r.cells[storeID]))
		if e.skipped = r.notMoney(provider); e.skipped != "" {
			continue
		}
		at := calendar.read(r.cells[createdAt])
		hundredths, readable := readAmount(r.cells[gross])
		switch {
		case at.IsZero():
			e.skip("no readable date and time of day: %.48q", r.cells[createdAt])
		case !readable:
			e.skip("no readable amount: %.48q", r.cells[gross])
		case hundredths == 0 && r.state() != matching.RowRefunded:
			e.skip("the amount is zero")
		default:
			e.Row = listing.Entry{
				ID: upstream.Text(ids.read(r.cells[transactionID])), Hundredths: hundredths, State: r.state(),
				Status:   upstream.Text(cmp.Or(r.cells[status], r.cells[kind])),
				Currency: upstream.Text(strings.ToUpper(keyword(r.cells[currency]))), Issuer: upstream.Text(r.cells[issuer]),
			}.Row()
			e.Time = at
			if r.isRefund() {
				e.reverses = listing.Entry{ID: upstream.Text(ids.read(r.cells[parentID]))}.Row().ProviderID
			}
		}
	}
	return entries, nil
}

var summaryLabel = regexp.MustCompile(`(?i)^(grand ?|sub[ -]?)?(total|jumlah|summary|ringkasan)($|[ :])`)

// notMoney says why a row cannot be money that came through the QRIS of a provider's store, if it cannot.
func (r record) notMoney(provider string) string {
	paidBy := keyword(r.cells[paymentType])
	switch {
	// A store's name may start with such a word too, but its rows have ids.
	case summaryLabel.MatchString(cmp.Or(r.cells[transactionID], r.cells[orderID], r.label)):
		return "a summary line"
	case r.damage != "":
		return r.damage
	case provider != scopes.Push && provider != r.header.provider:
		return fmt.Sprintf("another store's: the report is %s's, and the scope is %s's", r.header.provider, provider)
	case listing.IsDelivery(r.cells[feature]) || (!r.header.has(feature) && paidBy == "go-pay"):
		return "a food order"
	case paidBy == "cash" || paidBy == "tunai":
		return "paid in cash"
	case listing.IsCard(paidBy):
		return "paid by card"
	case r.header.provider == shopee && keyword(r.cells[kind]) != "payment" && !r.isRefund():
		return fmt.Sprintf("not a payment: the transaction type is %.48q", r.cells[kind])
	}
	return ""
}

// isRefund reports whether the row is a refund itself, as ShopeePay lists them, and not a payment that was refunded.
func (r record) isRefund() bool { return stateOf(r.cells[kind]) == matching.RowRefunded }

func (r record) state() matching.RowState {
	if givenBack, _ := readAmount(r.cells[refundAmount]); givenBack != 0 || r.isRefund() {
		return matching.RowRefunded
	}
	return stateOf(r.cells[status])
}

func stateOf(label string) matching.RowState { return listing.StateOf(upstream.Text(keyword(label))) }

func keyword(cell string) string { return strings.ToLower(strings.TrimRight(cell, ".")) }

func takenOf(entries []entry) (taken []*entry) {
	for i := range entries {
		if entries[i].skipped == "" {
			taken = append(taken, &entries[i])
		}
	}
	return taken
}

// oldestFirst sorts the money among its own places. Reports list the newest first, but
// pairing takes the earliest twin, and the first row to reach a payment settles it.
func oldestFirst(taken []*entry) {
	sorted := make([]entry, len(taken))
	for i, e := range taken {
		sorted[i] = *e
	}
	slices.SortStableFunc(sorted, func(a, b entry) int { return a.Time.Compare(b.Time) })
	for i, e := range sorted {
		*taken[i] = e
	}
}
