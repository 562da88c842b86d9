package poller

import (
	"context"

	"lunas/shared/platform/clock"
	"lunas/shared/platform/outbox"
	"lunas/shared/platform/table"
	"lunas/shared/scopes"
	"lunas/shared/uniqueamount"
)

// tickPush is the tick of a scope that has no feed to read. Its payments expire
// by the clock, or by its last heartbeat if it sends them (Q7).
func (s *Service) tickPush(ctx context.Context, st *scopes.Store) error {
	if err := s.announceSilence(ctx, st); err != nil {
		return err
	}
	heardUntil := s.Now()
	if st.UsesHeartbeats() {
		if clock.IsFuture(st.Poll.HeartbeatAt, s.Now()) {
			return nil // nobody knows when that heartbeat came
		}
		heardUntil = st.Poll.HeartbeatAt
	}
	unstored, err := s.matching.HasRowsInTransit(ctx, st.Scope.ID)
	if err != nil || unstored {
		return err
	}
	return s.expire(ctx, st, heardUntil, func(w uniqueamount.Window) bool {
		// The money for a payment from before the switch to push may be in the feed alone, so it waits a day
		// for the feed or a statement. After that it must end, and money that was paid in time still settles it (Q4).
		return w.PushSince.Equal(st.Scope.PushSince) || heardUntil.Sub(w.ClosesAt) >= lookback
	})
}

// announceSilence tells when heartbeats have stopped, and when an admin has turned them off since.
func (s *Service) announceSilence(ctx context.Context, st *scopes.Store) error {
	now := s.Now()
	if st.Silent(now) == st.Poll.Silent {
		return nil
	}
	st.Poll.Silent = st.Silent(now)
	eventType := "feed.recovered"
	if st.Poll.Silent {
		eventType = "feed.failing"
	}
	err := s.Table.Commit(ctx, append(outbox.Announce(eventType, st.Scope.ID, now, st.View(now)), table.Put(&st.Poll))...)
	if table.Lost(err) {
		return nil // another tick or a heartbeat came first
	}
	return err
}
