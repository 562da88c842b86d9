package scopes

import (
	"context"
	"time"

	"lunas/shared/platform/actor"
	"lunas/shared/platform/clock"
	"lunas/shared/platform/outbox"
	"lunas/shared/platform/table"
)

// UsesHeartbeats reports whether one has come since the scope went on push.
func (st *Store) UsesHeartbeats() bool {
	return st.Scope.OnPush() && !st.Scope.Settings.IgnoreHeartbeats && !st.Poll.HeartbeatAt.Before(st.Scope.PushSince)
}

// Silent reports whether a scope that sends heartbeats has stopped.
func (st *Store) Silent(now time.Time) bool {
	return st.UsesHeartbeats() && now.Sub(st.Poll.HeartbeatAt) >= blindAfter
}

// Heartbeat records that a push scope's source is alive.
func (s *Service) Heartbeat(ctx context.Context, by actor.Actor, id string) (FeedHealth, error) {
	var health FeedHealth
	err := table.Retry(ctx, func() error {
		st, err := s.pushStore(ctx, by, id)
		if err != nil {
			return err
		}
		now, announced := s.Now(), st.Poll.Silent
		st.Poll.HeartbeatAt, st.Poll.Silent = clock.Later(now, st.Scope.PushSince), false
		health = st.Health(now)
		writes := []table.Write{table.Put(&st.Poll)}
		if announced {
			writes = append(writes, outbox.Announce("feed.recovered", id, now, st.View(now))...)
		}
		return s.Table.Commit(ctx, writes...)
	})
	return health, err
}
