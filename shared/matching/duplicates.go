package matching

import (
	"context"

	"lunas/shared/matching/transaction"
	"lunas/shared/payments"
	"lunas/shared/writer"
)

// refileDuplicates is for a payment whose money was taken away. Its buyer may have paid again before Lunas learned
// that the first try failed, so its duplicates become late, as they would be if they came now.
func (s *Service) refileDuplicates(ctx context.Context, cmd writer.Command, paymentID string) error {
	for {
		p := payments.Payment{ID: paymentID}
		st, err := s.Scopes.Load(ctx, cmd.ScopeID, &p)
		if err != nil {
			return err
		}
		if !p.LostItsMoney() {
			break
		}
		t, err := s.rowNaming(ctx, st.Counters, p, func(o transaction.Outcome) bool { return o == transaction.Duplicate })
		if err != nil {
			return err
		}
		if !t.Exists() {
			break
		}
		d := transaction.Decision{Revision: transaction.Unchanged(t), About: p}
		d.After.File(transaction.Late, p)
		if err := s.Commit(ctx, st, []transaction.Decision{d}); err != nil {
			return err
		}
	}
	return s.Table.Commit(ctx, cmd.Done()...)
}
