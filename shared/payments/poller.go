package payments

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"log/slog"
	"time"

	"lunas/shared/platform/outbox"
	"lunas/shared/platform/table"
)

// lease outlasts a poll: its time for reading, one more slow call, and the wait for the writer.
const lease = 45 * time.Second

// tick handles one message of the poll-tick queue.
func (s *Service) tick(ctx context.Context, body []byte) error {
	var message tickMessage
	if err := json.Unmarshal(body, &message); err != nil {
		return fmt.Errorf("read tick: %w", err)
	}
	st, err := s.loadStore(ctx, message.ScopeID)
	switch now := s.Now(); {
	case err != nil || !st.scope.open() || st.pace(now) == never:
		return err
	case !st.scope.Polled():
		return s.tickPush(ctx, st)
	case !st.readDue(now):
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
	return s.forEachStore(ctx, func(listed *store) error {
		const maxPolls = 100
		for polls, more := 0, true; more && polls < maxPolls; polls++ {
			err := table.Retry(ctx, func() (err error) {
				more, err = s.pollRegardless(ctx, listed.scope.ID, polls == 0)
				return err
			})
			if err != nil && !errors.Is(err, errWriterSlow) {
				return err
			}
		}
		return nil
	})
}

// pollRegardless is a tick that ignores backoff and the lease. It reports whether work is left over.
func (s *Service) pollRegardless(ctx context.Context, scopeID string, sweepNow bool) (more bool, err error) {
	st, err := s.loadStore(ctx, scopeID)
	switch now := s.Now(); {
	case err != nil || st.pace(now) == never:
		return false, err
	case !st.scope.Polled():
		return false, s.tickPush(ctx, st)
	case st.pace(now) == idlePace && st.tally.Pending == 0 && !st.readDue(now):
		return false, nil
	}
	err = s.poll(ctx, st, sweepNow)
	return err == nil && st.watch.Behind && st.watch.State == FeedOK, err
}

// poll reads the feed once, under the scope's lease.
func (s *Service) poll(ctx context.Context, st *store, sweepNow bool) error {
	w, began := &st.watch, s.Now()
	w.begin(st.scope, began, sweepNow)
	// The watch is as it was read, so one poller gets the lease (Q10).
	if err := s.Table.Commit(ctx, table.Put(w)); err != nil {
		return err
	}

	finished, err := (&reading{Service: s, store: st, began: began}).run(ctx)
	w.LeaseEnds, w.Behind = time.Time{}, !finished

	// Trouble on our side says nothing about the feed.
	var writes []table.Write
	if failure, feedFailed := errors.AsType[feedError](err); feedFailed || err == nil {
		if eventType := w.noteRead(failure.cause, s.Now()); eventType != "" {
			writes = outbox.Announce(eventType, w.ScopeID, s.Now(), st.view(s.Now()))
		}
		if err = nil; feedFailed {
			slog.WarnContext(ctx, "feed read failed", "scope", w.ScopeID, "error", failure)
		}
	}
	return errors.Join(s.Table.Commit(ctx, append(writes, table.Put(w))...), err)
}
