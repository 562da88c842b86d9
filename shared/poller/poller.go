package poller

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"log/slog"
	"time"

	"lunas/shared/matching"
	"lunas/shared/platform/outbox"
	"lunas/shared/platform/table"
	"lunas/shared/scopes"
)

// lease outlasts a poll: its time for reading, one more slow call, and the wait for the writer.
const lease = 45 * time.Second

// tick handles one message of the poll-tick queue.
func (s *Service) tick(ctx context.Context, body []byte) error {
	var message scopes.Tick
	if err := json.Unmarshal(body, &message); err != nil {
		return fmt.Errorf("read tick: %w", err)
	}
	st, err := s.scopes.Load(ctx, message.ScopeID)
	switch now := s.Now(); {
	case err != nil || !st.Scope.Open() || st.Pace(now) == scopes.Never:
		return err
	case st.Scope.OnPush():
		return s.tickPush(ctx, st)
	case !st.ReadDue(now):
		return nil
	}
	if err := s.poll(ctx, st, false); !table.Lost(err) {
		return err
	}
	return nil // another poller has the scope
}

// PollNow gives every scope that is busy or unwell a ten-minute read, whatever
// its pace, and finishes any catch-up.
func (s *Service) PollNow(ctx context.Context) error {
	return s.scopes.ForEachStore(ctx, func(listed *scopes.Store) error {
		const maxPolls = 100
		for polls, more := 0, true; more && polls < maxPolls; polls++ {
			err := table.Retry(ctx, func() (err error) {
				more, err = s.pollRegardless(ctx, listed.Scope.ID, polls == 0)
				return err
			})
			if err != nil && !errors.Is(err, matching.ErrWriterSlow) {
				return err
			}
		}
		return nil
	})
}

// pollRegardless is a tick that ignores backoff and the lease. It reports whether work is left over.
func (s *Service) pollRegardless(ctx context.Context, scopeID string, sweepNow bool) (more bool, err error) {
	st, err := s.scopes.Load(ctx, scopeID)
	switch now := s.Now(); {
	case err != nil || st.Pace(now) == scopes.Never:
		return false, err
	case st.Scope.OnPush():
		return false, s.tickPush(ctx, st)
	case st.Pace(now) == scopes.IdlePace && st.Counters.Pending == 0 && !st.ReadDue(now):
		return false, nil
	}
	err = s.poll(ctx, st, sweepNow)
	return err == nil && st.Poll.Behind && st.Poll.State == scopes.FeedOK, err
}

// poll reads the feed once, under the scope's lease.
func (s *Service) poll(ctx context.Context, st *scopes.Store, sweepNow bool) error {
	w, began := &st.Poll, s.Now()
	unproven := w.SignIn != st.Scope.SignIn || w.State != scopes.FeedOK
	begin(w, st.Scope, began, sweepNow)
	// The poll state is as it was read, so one poller gets the lease (Q10).
	if err := s.Table.Commit(ctx, table.Put(w)); err != nil {
		return err
	}

	finished, err := (&reading{Service: s, Store: st, began: began, unproven: unproven}).run(ctx)
	w.LeaseEnds, w.Behind = time.Time{}, !finished

	// Trouble on our side says nothing about the feed.
	var writes []table.Write
	failure, feedFailed := errors.AsType[feedError](err)
	if feedFailed {
		slog.WarnContext(ctx, "feed read failed", "scope", w.ScopeID, "error", failure)
		err = nil
	}
	if err == nil {
		eventType := noteRead(w, failure.cause, s.Now())
		if eventType != "" {
			writes = outbox.Announce(eventType, w.ScopeID, s.Now(), st.View(s.Now()))
		}
	}
	return errors.Join(s.Table.Commit(ctx, append(writes, table.Put(w))...), err)
}

// begin takes the lease for a read.
func begin(w *scopes.PollState, scope scopes.Scope, now time.Time, sweepNow bool) {
	if w.AheadOf(now) {
		// The earlier reads asked for times that had not come, so as much of the past is unread.
		w.Watermark, sweepNow = now.Add(-w.ReadAt.Sub(now)), true
	}
	if sweepNow {
		w.Sweep, w.SweptAt = nil, time.Time{}
	}
	w.SignIn, w.ReadAt, w.LeaseEnds = scope.SignIn, now, now.Add(lease)
}

// noteRead records how a read ended, and returns the type of the event that is due, if any.
func noteRead(w *scopes.PollState, failure error, now time.Time) (eventType string) {
	wasFailing := !w.FailingSince.IsZero()
	if failure == nil {
		w.State, w.Error, w.LastOKAt, w.FailingSince, w.Failures = scopes.FeedOK, "", now, time.Time{}, 0
		if wasFailing {
			return "feed.recovered"
		}
		return ""
	}
	w.State, w.Error, w.FailingSince = scopes.FeedFailing, failure.Error(), cmp.Or(w.FailingSince, now)
	w.Failures++
	if errors.Is(failure, ErrSignedOut) {
		w.State = scopes.FeedUnauthorized
	}
	if !wasFailing {
		return "feed.failing"
	}
	return ""
}
