package statement

import (
	"bytes"
	"cmp"
	"slices"
	"strings"

	"lunas/shared/books"
	"lunas/shared/feeds/internal/listing"
	"lunas/shared/matching/transaction"
	"lunas/shared/platform/reject"
	"lunas/shared/platform/upstream"
	"lunas/shared/scopes"
)

// maxStatusBytes is longer than any label, and bounds the work of reading one.
const maxStatusBytes = 64

// statement is a file as one store's rows.
type statement struct {
	source  string
	store   string // the id under which it lists the store, if any
	entries []entry
}

// entry is a row below the header: money, or the reason why it is skipped.
type entry struct {
	transaction.Row
	line    int
	skipped *reject.Error
	store   string
	// isRefund is set if the row is a refund itself. reverses is then the id of its payment, and refundID its own, if it has both.
	isRefund           bool
	reverses, refundID string
	// payout is set if the row is one, and is the store's.
	payout *books.PayoutRequest
	// zoneless is set if the file does not say in which zone the row's time is.
	zoneless bool
}

// read gives the same statement for the same arguments, so that every page of a file agrees.
func read(file []byte, store scopes.Identity, dates DateOrder, zone Zone) (statement, error) {
	readSheet := readCSV
	if bytes.HasPrefix(file, []byte("PK\x03\x04")) {
		readSheet = readWorkbook
	}
	s, err := readSheet(file)
	if err != nil {
		return statement{}, err
	}
	entries, err := entriesOf(s, store.Provider, dates, zone)
	if err != nil {
		return statement{}, err
	}
	own, err := keepStore(entries, store)
	if err != nil {
		return statement{}, err
	}
	keepPayouts(entries, own, store)
	if err := checkAnyTaken(entries); err != nil {
		return statement{}, err
	}
	taken := takenOf(entries)
	source := sourceOf(taken)
	mergeByID(taken)
	numberEqualRows(taken)
	oldestFirst(takenOf(entries))
	return statement{source, own, entries}, nil
}

func entriesOf(s *sheet, provider string, dates DateOrder, zone Zone) ([]entry, error) {
	calendar, err := calendarOf(s, dates)
	if err != nil {
		return nil, err
	}
	if err := checkAmounts(s.records); err != nil {
		return nil, err
	}
	ids, stated := idsOf(s.records), filledColumns(s.records)

	entries := make([]entry, len(s.records))
	for i, r := range s.records {
		e := entry{line: r.line, store: strings.ToUpper(bareID(r.cells[storeID])), skipped: r.whyNotQRIS(provider, stated[r.header])}
		if e.skipped == nil {
			e.Row, e.skipped = r.money(calendar, ids)
		}
		if e.skipped == nil && !namesZone(r.cells[createdAt]) {
			e.zoneless, e.Time = true, e.Time.Add(-zone.aheadOfJakarta())
		}
		if r.isPayout() && e.skipped != nil && e.skipped.Reason == "not_a_payment" {
			e.payout = r.payout(calendar, ids, zone)
		}
		signed, _ := readAmount(r.cells[gross])
		e.isRefund = e.State == transaction.RowRefunded && (r.isRefund() || signed < 0)
		if r.isRefund() {
			e.reverses = listing.Entry{ID: upstream.Text(ids.read(r.cells[parentID]))}.Row().ProviderID
		}
		entries[i] = e
	}
	return entries, nil
}

// money reads a row of a kind that counts, or says why it cannot be read.
func (r record) money(calendar calendar, ids idColumn) (transaction.Row, *reject.Error) {
	at := calendar.read(r.cells[createdAt])
	hundredths, readable := readAmount(r.cells[gross])
	state, said := r.state(), listing.StateOf(upstream.Text(r.status()))
	switch {
	case at.IsZero():
		return transaction.Row{}, skip("unreadable_time", `no readable date and time of day: "{value}"`, shown(r.cells[createdAt]))
	case !readable:
		return transaction.Row{}, skip("unreadable_amount", `no readable amount: "{value}"`, shown(r.cells[gross]))
	case hundredths == 0 && state != transaction.RowRefunded:
		return transaction.Row{}, skip("zero_amount", "the amount is zero")
	case r.isRefund() && (said == transaction.RowFailed || said == transaction.RowPending):
		return transaction.Row{}, skip("refund_not_made", `a refund that has not been made: its status is "{value}"`, shown(r.status()))
	}
	row := listing.Entry{
		ID:         upstream.Text(ids.read(r.cells[transactionID])),
		Hundredths: hundredths,
		State:      state,
		Status:     upstream.Text(r.status()),
		Currency:   upstream.Text(strings.ToUpper(strings.TrimRight(r.cells[currency], "."))),
		Issuer:     upstream.Text(r.cells[issuer]),
		Fee:        r.fee(hundredths),
		Refunded:   r.magnitude(refundAmount),
	}.ReportedRow()
	row.Time = at
	row.PartlyRefunded = row.PartlyRefunded || (row.RefundedSoFar > 0 && row.RefundedSoFar < row.Amount)
	if row.Status == "" {
		row.Status = shown(r.cells[transactionType]) // ShopeePay's report has no status
	}
	if row.ProviderID == "" {
		row.Text = "" // or the same sale under a later status would be another row
	}
	return row, nil
}

func (r record) status() string { return r.cells[status][:min(len(r.cells[status]), maxStatusBytes)] }

func (r record) state() transaction.RowState {
	if r.magnitude(refundAmount) != 0 || r.isRefund() {
		return transaction.RowRefunded
	}
	return listing.StateOf(upstream.Text(r.status()))
}

func takenOf(entries []entry) (taken []*entry) {
	for i := range entries {
		if entries[i].skipped == nil {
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
	slices.SortFunc(sorted, func(a, b entry) int { return cmp.Or(a.Time.Compare(b.Time), a.line-b.line) })
	for i, e := range sorted {
		*taken[i] = e
	}
}
