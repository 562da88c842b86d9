package payments

import (
	"context"
	"log/slog"

	"lunas/shared/platform/clock"
	"lunas/shared/platform/table"
	"lunas/shared/scopes"
)

// Commit is the one place that stores a change of a payment's status. With it go the store's counters,
// what its method frees, what its purpose adds, and the caller's writes. If the status did not change, only the caller's writes are stored.
func (s *Service) Commit(ctx context.Context, st *scopes.Store, change Change, writes ...table.Write) error {
	if !change.Moved() {
		return s.Table.Commit(ctx, writes...)
	}
	p := &change.Payment
	writes = append(writes,
		table.Put(p), // as it was read, so that it is issued once and ends one way only
		table.Put(&st.Counters),
	)
	if p.Status == Pending {
		st.Counters.Issued++
		st.Counters.Pending++
		p.Number = st.Counters.Issued
		return s.Table.Commit(ctx, writes...)
	}

	if change.Was == Pending {
		st.Counters.Pending--
		st.Counters.LastEndedAt = clock.Later(st.Counters.LastEndedAt, p.EndedAt)
		released, err := s.release(ctx, st, change)
		if err != nil {
			return err
		}
		writes = append(writes, released...)
	}
	purpose, err := s.purposeOf(p.Owner())
	if err != nil {
		return err
	}
	consequences, err := purpose.Ended(ctx, change.Was, *p)
	if err != nil {
		return err
	}
	if err := s.Table.Commit(ctx, append(writes, consequences...)...); err != nil {
		return err
	}
	table.Afterwards(ctx, func(ctx context.Context) {
		slog.InfoContext(ctx, "payment ended", "id", p.ID, "scope", p.ScopeID, "status", p.Status, "transaction", p.TransactionID)
	})
	return nil
}

func (s *Service) release(ctx context.Context, st *scopes.Store, change Change) ([]table.Write, error) {
	if change.Reservation != nil {
		return change.Reservation.Release(st, change.Payment)
	}
	method, err := s.methodOf(change.Payment)
	if err != nil {
		return nil, err
	}
	reservation, err := method.Reservation(ctx, change.Payment)
	if err != nil {
		return nil, err
	}
	return reservation.Release(st, change.Payment)
}

// GiveBack loads a paid payment, and returns the writes that tell it and its purpose that its money has gone back.
// refunded is its refunds' new total, and takenBack how much of its price goes now, or returns if it is negative.
func (s *Service) GiveBack(ctx context.Context, p *Payment, refunded, takenBack int64) ([]table.Write, error) {
	if err := s.Table.Load(ctx, p); err != nil {
		return nil, err
	}
	if p.Status != Paid {
		return nil, table.ErrTorn
	}
	purpose, err := s.purposeOf(p.Owner())
	if err != nil {
		return nil, err
	}
	p.RefundedAmount, p.TakenBack = refunded, p.TakenBack+takenBack
	writes, err := purpose.Refunded(ctx, *p, takenBack)
	return append(writes, table.Put(p)), err
}
