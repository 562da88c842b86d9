package poller

import (
	"context"
	"slices"
	"time"

	"lunas/shared/matching/transaction"
	"lunas/shared/payments"
	"lunas/shared/platform/clock"
	"lunas/shared/platform/table"
	"lunas/shared/scopes"
	"lunas/shared/uniqueamount"
)

// pendingHold is how long after its window a pending row holds off a payment's expiry (Q7).
const pendingHold = time.Hour

func stretchOf(w uniqueamount.Window) scopes.Stretch {
	return scopes.Stretch{From: w.OpensAt, To: w.ClosesAt}
}

// isMistimed reports whether a window was set by a clock that ran far ahead. No buyer's money can fall in it, so it need not be waited for.
func isMistimed(w uniqueamount.Window, now time.Time) bool { return w.OpensAt.Sub(now) > 2*lookback }

// expire has the expirable payments expired whose windows have been seen whole.
func (s *Service) expire(ctx context.Context, st *scopes.Store, closedBefore time.Time, seen func(uniqueamount.Window) bool) error {
	closed, _, err := s.expirable(ctx, st, closedBefore)
	if err != nil {
		return err
	}
	var paymentIDs []string
	for _, w := range closed {
		if seen(w) {
			paymentIDs = append(paymentIDs, w.PaymentID)
		}
	}
	return s.totals.Expire(ctx, st.Scope.ID, paymentIDs)
}

// expirable returns the windows that closed before a moment, and when the next one closes.
// It leaves out a window that may hold its payment's money: in a gap, or in a row that is pending or unreadable.
func (s *Service) expirable(ctx context.Context, st *scopes.Store, before time.Time) (closed []uniqueamount.Window, next time.Time, err error) {
	earliest := before
	for w, err := range s.totals.Windows(ctx, st.Scope.ID) {
		if err != nil {
			return nil, next, err
		}
		if !w.ClosesAt.Before(before) && !isMistimed(w, s.Now()) {
			next = w.ClosesAt
			break
		}
		if !st.Poll.Gaps.Overlap(stretchOf(w)) {
			closed, earliest = append(closed, w), clock.Earlier(earliest, w.OpensAt)
		}
	}
	if closed == nil {
		return nil, next, nil
	}
	unreadable, err := s.matching.UnreadableRows(ctx, st.Scope.ID, earliest, before)
	if err != nil {
		return nil, next, err
	}
	if len(unreadable) > 0 {
		noteUnreadable(&st.Poll, unreadable[0].Time)
	}
	pending, err := s.matching.PendingRows(ctx, st.Scope.ID, earliest, before)
	if err != nil {
		return nil, next, err
	}
	closed, err = s.withoutHeld(ctx, closed, slices.Concat(unreadable, pending))
	return closed, next, err
}

// withoutHeld drops the windows whose expiry one of the rows holds off.
func (s *Service) withoutHeld(ctx context.Context, closed []uniqueamount.Window, rows []transaction.Transaction) ([]uniqueamount.Window, error) {
	if len(rows) == 0 {
		return closed, nil
	}
	waiting := make([]payments.Payment, len(closed))
	records := make([]table.Record, len(closed))
	for i, w := range closed {
		waiting[i].ID, records[i] = w.PaymentID, &waiting[i]
	}
	if err := s.Table.Load(ctx, records...); err != nil {
		return nil, err
	}
	var free []uniqueamount.Window
	for i, w := range closed {
		held := slices.ContainsFunc(rows, func(row transaction.Transaction) bool { return holdsOffExpiry(row, w, waiting[i].Total, s.Now()) })
		if !held {
			free = append(free, w)
		}
	}
	return free, nil
}

// holdsOffExpiry judges a pending or unreadable row. An unreadable one holds until a person resolves it,
// and without an amount it may be any payment's money.
func holdsOffExpiry(row transaction.Transaction, w uniqueamount.Window, total int64, now time.Time) bool {
	switch {
	case !w.Holds(row.Time):
		return false
	case row.State == transaction.RowPending:
		return row.Amount == total && now.Sub(w.ClosesAt) < pendingHold
	default:
		return row.Amount == total || row.Amount == 0
	}
}
