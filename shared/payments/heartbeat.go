package payments

import (
	"context"
	"time"

	"lunas/shared/platform/clock"
	"lunas/shared/platform/httpapi"
	"lunas/shared/platform/outbox"
	"lunas/shared/platform/table"
)

// usesHeartbeats reports whether one has come since the scope went on push.
func (st *store) usesHeartbeats() bool {
	return !st.scope.Polled() && !st.watch.HeartbeatAt.Before(st.scope.PushSince)
}

func (st *store) silent(now time.Time) bool {
	return st.usesHeartbeats() && now.Sub(st.watch.HeartbeatAt) >= blindAfter
}

func (s *Service) heartbeat(ctx context.Context, in *httpapi.ByID) (*httpapi.Reply[FeedHealth], error) {
	var health FeedHealth
	err := table.Retry(ctx, func() error {
		st, err := s.pushStore(ctx, in.ID)
		if err != nil {
			return err
		}
		now, announced := s.Now(), st.watch.Silent
		st.watch.HeartbeatAt, st.watch.Silent = clock.Later(now, st.scope.PushSince), false
		health = st.health(now)
		writes := []table.Write{table.Put(&st.watch)}
		if announced {
			writes = append(writes, outbox.Announce("feed.recovered", in.ID, now, st.view(now))...)
		}
		return s.Table.Commit(ctx, writes...)
	})
	return httpapi.OK(health), err
}

// tickPush is the tick of a scope that has no feed to read. Its payments expire
// by the clock, or by its last heartbeat if it sends them. One that was created
// while the scope was polled needs the feed, and stays pending (Q7).
func (s *Service) tickPush(ctx context.Context, st *store) error {
	now := s.Now()
	if st.silent(now) && !st.watch.Silent {
		st.watch.Silent = true
		writes := append(outbox.Announce("feed.failing", st.scope.ID, now, st.view(now)), table.Put(&st.watch))
		if err := s.Table.Commit(ctx, writes...); err != nil && !table.Lost(err) {
			return err
		}
	}
	heardUntil := now
	if st.usesHeartbeats() {
		heardUntil = st.watch.HeartbeatAt
	}
	unstored, err := table.Query[inTransit](ctx, s.Table, table.Range{PK: transitPartition(st.scope.ID), Limit: 1})
	if err != nil || len(unstored) > 0 {
		return err
	}
	closed, _, err := s.closedWindows(ctx, st.scope.ID, heardUntil)
	if err != nil {
		return err
	}
	return s.expire(ctx, st.scope.ID, closed, func(w window) bool { return w.PushSince.Equal(st.scope.PushSince) })
}
