package matching

import (
	"context"

	"lunas/shared/matching/transaction"
	"lunas/shared/payments"
	"lunas/shared/platform/table"
	"lunas/shared/scopes"
)

// RecordFor stores money that an acquirer says came for a payment, or what has since gone back of it. The store and the payment are as
// they were read. It changes nothing if the row tells nothing new.
func (s *Service) RecordFor(ctx context.Context, st *scopes.Store, p payments.Payment, row transaction.Row) error {
	deliveries, err := s.lookUp(ctx, s.observe(st.Scope, transaction.AcquirerSource, []transaction.Row{row}))
	if err != nil {
		return err
	}
	o, stored := deliveries[0].Observation, deliveries[0].stored
	if !stored.LearnsFrom(o) {
		return nil
	}
	if !stored.Exists() && p.TransactionID == stored.ID {
		return table.ErrTorn
	}
	return s.Commit(ctx, st, []transaction.Decision{transaction.DecideByReference(transaction.Evidence{Counters: st.Counters, Named: stored, Holder: p}, o, s.Now())})
}
