package matching

import (
	"context"

	"lunas/shared/matching/transaction"
	"lunas/shared/payments"
	"lunas/shared/writer"
)

// refileDuplicates is for a payment whose money was taken away, and then for each that it superseded. The buyer may have paid again
// before Lunas learned that the first try failed, so their duplicates become late, as they would be if they came now.
func (s *Service) refileDuplicates(ctx context.Context, cmd writer.Command, paymentID string) error {
	p, err := s.payments.Payment(ctx, paymentID)
	if err != nil {
		return err
	}
	lacking, err := s.payments.LacksMoney(ctx, p)
	if err != nil {
		return err
	}
	if lacking {
		if err := s.fileDuplicatesAsLate(ctx, cmd.ScopeID, p); err != nil {
			return err
		}
		if err := s.refileSuperseded(ctx, p); err != nil {
			return err
		}
	}
	return s.Table.Commit(ctx, cmd.Done()...)
}

func (s *Service) fileDuplicatesAsLate(ctx context.Context, scopeID string, p payments.Payment) error {
	for {
		st, err := s.Scopes.Load(ctx, scopeID)
		if err != nil {
			return err
		}
		t, err := s.rowNaming(ctx, st.Counters, p, func(o transaction.Outcome) bool { return o == transaction.Duplicate })
		if err != nil || !t.Exists() {
			return err
		}
		d := transaction.Decision{Revision: transaction.Unchanged(t), About: p}
		d.After.File(transaction.Late, p)
		if err := s.Commit(ctx, st, []transaction.Decision{d}); err != nil {
			return err
		}
	}
}

// refileSuperseded leaves each payment to its own store's writer, which may be filing its money at this moment.
func (s *Service) refileSuperseded(ctx context.Context, p payments.Payment) error {
	others, err := s.payments.Superseded(ctx, p)
	if err != nil {
		return err
	}
	for _, other := range others {
		write, err := s.writer.Later(refileCommand.For(other.ScopeID, other.ID), s.Now())
		if err != nil {
			return err
		}
		if err := s.Table.Commit(ctx, write); err != nil {
			return err
		}
	}
	return nil
}
