package poller

import (
	"context"
	"slices"
	"time"

	"lunas/shared/matching"
	"lunas/shared/platform/clock"
	"lunas/shared/platform/outbox"
	"lunas/shared/platform/table"
	"lunas/shared/scopes"
	"lunas/shared/uniqueamount"
)

// closedWindows returns the pending payments whose windows closed before a moment, and when the next
// one closes. It leaves out a window that holds a row of the feed which a person has yet to make sense of.
func (s *Service) closedWindows(ctx context.Context, scopeID string, before time.Time) (closed []uniqueamount.Window, next time.Time, err error) {
	earliest := before
	for w, err := range s.totals.Windows(ctx, scopeID) {
		if err != nil {
			return nil, next, err
		}
		if !w.ClosesAt.Before(before) {
			next = w.ClosesAt
			break
		}
		closed, earliest = append(closed, w), clock.Earlier(earliest, w.OpensAt)
	}
	if closed == nil {
		return nil, next, nil
	}
	unreadable, err := s.matching.UnreadableRows(ctx, scopeID, earliest, before)
	return slices.DeleteFunc(closed, func(w uniqueamount.Window) bool {
		return slices.ContainsFunc(unreadable, func(t matching.Transaction) bool { return w.Holds(t.Time) })
	}), next, err
}

// expire has the payments expired whose windows are known to be empty.
func (s *Service) expire(ctx context.Context, scopeID string, closed []uniqueamount.Window, knownEmpty func(uniqueamount.Window) bool) error {
	var paymentIDs []string
	for _, w := range closed {
		if knownEmpty(w) {
			paymentIDs = append(paymentIDs, w.PaymentID)
		}
	}
	return s.totals.Expire(ctx, scopeID, paymentIDs)
}

// tickPush is the tick of a scope that has no feed to read. Its payments expire
// by the clock, or by its last heartbeat if it sends them. One that was created
// while the scope was polled needs the feed, and stays pending (Q7).
func (s *Service) tickPush(ctx context.Context, st *scopes.Store) error {
	now := s.Now()
	if st.Silent(now) && !st.Poll.Silent {
		st.Poll.Silent = true
		writes := append(outbox.Announce("feed.failing", st.Scope.ID, now, st.View(now)), table.Put(&st.Poll))
		if err := s.Table.Commit(ctx, writes...); err != nil && !table.Lost(err) {
			return err
		}
	}
	heardUntil := now
	if st.UsesHeartbeats() {
		heardUntil = st.Poll.HeartbeatAt
	}
	unstored, err := s.matching.HasRowsInTransit(ctx, st.Scope.ID)
	if err != nil || unstored {
		return err
	}
	closed, _, err := s.closedWindows(ctx, st.Scope.ID, heardUntil)
	if err != nil {
		return err
	}
	return s.expire(ctx, st.Scope.ID, closed, func(w uniqueamount.Window) bool { return w.PushSince.Equal(st.Scope.PushSince) })
}
