package scopes

import (
	"context"
	"time"

	"lunas/shared/platform/actor"
	"lunas/shared/platform/clock"
	"lunas/shared/platform/outbox"
	"lunas/shared/platform/table"
)

// UsesHeartbeats reports whether one has come since the scope went on push, and they have not been turned off.
func (st *Store) UsesHeartbeats() bool {
	switch {
	case !st.Scope.OnPush() || st.Scope.Settings.IgnoreHeartbeats:
		return false
	case st.Poll.HeartbeatFor.IsZero(): // as 0.1.0 stored it
		return !st.Poll.HeartbeatAt.Before(st.Scope.PushSince)
	default:
		return st.Poll.HeartbeatFor.Equal(st.Scope.PushSince)
	}
}

// Silent reports whether a scope that sends heartbeats has stopped.
func (st *Store) Silent(now time.Time) bool {
	return st.UsesHeartbeats() && !clock.IsRecent(st.Poll.HeartbeatAt, now, blindAfter)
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
		st.Poll.HeartbeatAt, st.Poll.HeartbeatFor, st.Poll.Silent = now, st.Scope.PushSince, false
		health = st.Health(now)
		writes := []table.Write{table.Put(&st.Poll)}
		if announced {
			writes = append(writes, outbox.Announce("feed.recovered", id, now, st.View(now))...)
		}
		return s.Table.Commit(ctx, writes...)
	})
	return health, err
}
