package proof

import (
	"context"
	"regexp"
	"time"

	"lunas/shared/inbox"
	"lunas/shared/matching/transaction"
	"lunas/shared/platform/table"
)

// checkBooksOf is an owner who imports the statement of the last hours, and may import the same file again much later.
// They may first import it at another of their shops, and then put that right with a file that names the shop.
func (t *town) checkBooksOf(d dice, s *shop, span time.Duration) {
	since := t.now().Add(-span)
	lines := t.statement(d, s, since)
	other := pick(d, t.shops...)
	if other != s && s.provider != "shopee" && other.provider != "shopee" { // ShopeePay's layout is its own
		t.importAt(d, other, lines, false)
		t.after(d, d.between(time.Minute, 3*time.Hour), func(d dice) { t.importAt(d, s, lines, true) })
		return
	}
	t.importAt(d, s, lines, d.chance(0.5))
	if d.chance(0.3) {
		t.after(d, d.between(time.Minute, day), func(d dice) { t.importAt(d, s, lines, false) })
	}
}

// tidy is a clerk who works through a shop's inbox. Buyers tell them whose money is whose, but they leave some, and dismiss some unread.
func (t *town) tidy(d dice, s *shop) {
	for _, row := range t.inbox(s) {
		m := t.moneyOf(row)
		switch roll := d.Float64(); {
		case roll < 0.2:
		case roll < 0.25, row.Doubtful && (roll < 0.6 || m.statusAt(t.now()) != success):
			t.resolve(d, row.ID, inbox.ResolveRequest{Dismiss: true})
		case row.Doubtful && (row.ProviderID == "" || !m.real()), m.shop != s: // they cannot tell
		case m.meantFor != nil && row.Outcome != transaction.Duplicate:
			m.meantFor.applied = append(m.meantFor.applied, row.ID)
			t.resolve(d, row.ID, inbox.ResolveRequest{PaymentID: m.meantFor.id, AcceptShort: true, AcceptOver: true})
		default:
			t.resolve(d, row.ID, inbox.ResolveRequest{Sale: true})
		}
	}
}

func (t *town) inbox(s *shop) (rows []transaction.Transaction) {
	for _, outcome := range []transaction.Outcome{transaction.Late, transaction.Duplicate, transaction.Unmatched} {
		listed := (&transaction.Transaction{ScopeID: s.id, Outcome: outcome}).Place().IndexB
		items, _ := t.stored().Query(context.Background(), table.Range{Index: table.IndexB, PK: listed.PK, Limit: 10_000}) // it never fails
		for _, item := range items {
			rows = append(rows, decoded[transaction.Transaction](&item))
		}
	}
	return rows
}

// moveMisplaced is an admin who does what the problem misplaced_transaction asks.
func (t *town) moveMisplaced(d dice) {
	for _, row := range stored[transaction.Transaction](t.stored(), "transaction#") {
		if row.AwaitsMove() {
			t.reopen(d, row.ID)
		}
	}
}

var payerName = regexp.MustCompile(`BANK [0-9A-F]+`)

// moneyOf returns the money that a transaction's id is of or, without one, the money of its notification.
func (t *town) moneyOf(row transaction.Transaction) *money {
	if row.ProviderID != "" {
		return t.monies[row.ProviderID]
	}
	return t.monies[payerName.FindString(row.Text)]
}
