package orders

import (
	"context"
	"errors"
	"log/slog"
	"math/rand/v2"
	"slices"
	"time"

	"lunas/shared/platform/clock"
	"lunas/shared/platform/jobs"
	"lunas/shared/platform/table"
)

// What readers may ask of the provider (O5). Purchases, first cancels and jobs
// need no permit, so no number of readers can hold them up.
const (
	askEvery = 5 * time.Second
	// readerTimeout is shorter, so the lease that spaces the questions also covers each answer.
	readerTimeout  = 4 * time.Second
	longestBackoff = 30 * time.Second
)

// turn is the lease on asking about one order, for repeating its cancel, or for one part of the catalog.
// It is an item of its own, so that readers never contend with money.
type turn struct {
	table.Stored
	Subject  string    `json:"subject"`
	Until    time.Time `json:"until"`
	Failures int       `json:"failures,omitzero"` // in a row
}

func (t *turn) Place() table.Place {
	return table.Place{Key: table.Key{PK: "provider-turn#" + t.Subject, SK: "turn"}, DeleteAt: t.Until.Add(24 * time.Hour)}
}

// take reports whether the turn was free. It is then written as it was read, so one of many callers wins.
func (t *turn) take(now time.Time, longest time.Duration) bool {
	if now.Before(t.Until) && !clock.IsFuture(t.Until, now.Add(longest)) {
		return false
	}
	t.Until = now.Add(askEvery)
	return true
}

// permit is a share of the provider-wide budget: one question in every askEvery.
// There are several, so that the budget is no single item for all readers to write.
type permit struct {
	table.Stored
	Number int       `json:"number"`
	Until  time.Time `json:"until"`
}

const permitsPartition = "provider-permits"

func (p *permit) Place() table.Place {
	return table.Place{Key: table.Key{PK: permitsPartition, SK: table.NumberKey(int64(p.Number))}}
}

// takeTurn reports whether the caller may ask the provider now: it has then taken the turn and a permit. It never waits.
// The turn is never held for more than longest, so one that ends later dates from a wrong clock.
func (s *Service) takeTurn(ctx context.Context, t *turn, provider health, longest time.Duration) bool {
	const attempts = 4
	now := s.Now()
	if provider.paused(now) || !t.take(now, longest) {
		return false
	}
	used, err := table.Query[permit](ctx, s.Table, table.Range{PK: permitsPartition, Limit: s.permits})
	if err != nil {
		slog.WarnContext(ctx, "the readers' budget could not be read", "error", err)
		return false
	}
	last := make([]permit, s.permits)
	for _, p := range used {
		if p.Number < s.permits {
			last[p.Number] = p
		}
	}
	free := slices.DeleteFunc(rand.Perm(s.permits), func(number int) bool {
		return last[number].Until.After(now) && !clock.IsFuture(last[number].Until, now.Add(askEvery))
	})
	for _, number := range free[:min(len(free), attempts)] {
		mine := &last[number]
		mine.Number, mine.Until = number, now.Add(askEvery)
		err := s.tryCommit(ctx, table.Put(t), table.Put(mine))
		if refusal, refused := errors.AsType[*table.Refusal](err); !refused || len(refusal.Held) > 1 || !refusal.Of(mine) {
			return err == nil
		}
	}
	return false
}

// backOff puts the next turn further off, after one that failed.
func (s *Service) backOff(ctx context.Context, t *turn, why error) {
	slog.WarnContext(ctx, "the provider gave no answer", "subject", t.Subject, "error", why)
	t.Failures++
	t.Until = s.Now().Add(jobs.Backoff(t.Failures, askEvery, longestBackoff))
	_ = s.tryCommit(ctx, table.Put(t))
}

// tryCommit is for writes that no money depends on: their failure is logged, and fails no request.
func (s *Service) tryCommit(ctx context.Context, writes ...table.Write) error {
	err := s.Table.Commit(ctx, writes...)
	if err != nil && !table.Lost(err) {
		slog.WarnContext(ctx, "a note about the provider was not stored", "error", err)
	}
	return err
}

// await reads the records again until done, for as long as a reader waits for the provider. They are left as last read.
func (s *Service) await(ctx context.Context, done func() bool, records ...table.Record) {
	patient, cancel := context.WithTimeout(ctx, readerTimeout)
	defer cancel()
	_ = table.Retry(patient, func() error { // the caller answers with what it has
		if err := s.Table.Load(ctx, records...); err != nil || done() {
			return err
		}
		return table.ErrBusy
	})
}
