package matching

import (
	"context"
	"slices"

	"lunas/shared/payments"
	"lunas/shared/platform/outbox"
	"lunas/shared/platform/table"
	"lunas/shared/scopes"
)

// commit is the one place that stores transactions: the decisions, with all that follows from them, and the caller's
// writes. The decisions are about different transactions, and at most one of them moves a payment.
func (s *Service) commit(ctx context.Context, st *scopes.Store, decisions []decision, writes ...table.Write) error {
	var (
		payment payments.Change
		indexed []scopes.IndexedRow
	)
	for _, d := range decisions {
		writes = append(writes, table.Put(&d.after)) // as it was read, so it settles one payment only (Q5)
		writes = append(writes, s.announce(d.revision)...)
		if d.alias != nil {
			writes = append(writes, table.Put(&d.alias.after))
		}
		if d.judged && d.after.Outcome != Ignored {
			entry := d.after.indexEntry()
			writes, indexed = append(writes, table.Put(entry).Regardless()), append(indexed, entry.IndexedRow)
		}
		if d.payment.Moved() {
			payment = d.payment
		}
	}
	if indexed != nil {
		// The counters are as they were read, so that of two writers who each found no twin, the second looks again (Q5).
		st.Counters.Newest = indexed
		if !payment.Moved() { // or else they go with the payment
			writes = append(writes, table.Put(&st.Counters))
		}
	}
	return s.payments.Commit(ctx, st, payment, writes...)
}

// announce returns the event that a revision calls for, if any. A settled row is announced by its payment.
func (s *Service) announce(r revision) []table.Write {
	t := r.after
	changed := t.Outcome != r.before.Outcome || t.PaymentID != r.before.PaymentID
	if !changed || !slices.Contains([]Outcome{Late, Duplicate, Refunded}, t.Outcome) {
		return nil
	}
	return outbox.Announce("transaction."+string(t.Outcome), t.ScopeID, s.Now(), t.View())
}
