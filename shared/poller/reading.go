package poller

import (
	"context"
	"time"

	"lunas/shared/platform/clock"
	"lunas/shared/scopes"
)

// overlap is how far before the watermark every read starts (Q10).
const overlap = scopes.ReadOverlap

// A poll starts no new slice after these times, and leaves the rest to the next.
const (
	readTime = 10 * time.Second
	// busyReadTime is for old rows, so that they do not hold up new ones while buyers wait.
	busyReadTime = time.Second
)

// reading is one poll's work. It moves the store's poll state forward, and the poll stores it.
type reading struct {
	*Service
	*scopes.Store
	began time.Time
	// eager is set if the poll was asked for, so that no part of it waits for its usual interval.
	eager       bool
	credentials *scopes.Credentials // once opened
	refreshed   bool
	unproven    bool // the credentials have yet to have a good read
}

// run does a poll's parts, the most urgent first, and stops at one that is unfinished. It reports whether all are.
func (r *reading) run(ctx context.Context) (finished bool, err error) {
	start, caughtUp, err := r.readNewest(ctx)
	if !caughtUp {
		return false, err
	}
	finished, err = r.sweep(ctx, start)
	for _, part := range []func(context.Context) (bool, error){r.followPending, r.fillGaps, r.lookBack} {
		if err != nil || !finished || r.outOfTime(readTime) {
			return false, err
		}
		finished, err = part(ctx)
	}
	return finished && err == nil, err
}

// readNewest reads from the watermark, however old that is. If it catches up, it has read from start to the present.
func (r *reading) readNewest(ctx context.Context) (start time.Time, caughtUp bool, err error) {
	state := &r.Poll
	start = state.Watermark.Add(-overlap)
	reached, err := r.readSlices(ctx, start, r.began, &state.Bookmark, readTime)
	state.Watermark = clock.Later(state.Watermark, reached)
	if !r.mayBeAGap(reached, err) || r.outOfTime(sliceTime) {
		return start, err == nil && !reached.Before(r.began), err
	}

	// If the provider gives the present, it is the past that it will not give, and the store can sell again.
	start = r.began.Add(-overlap)
	present, presentErr := r.readSlices(ctx, start, r.began, &state.Bookmark, readTime)
	if presentErr != nil || present.Before(r.began) {
		return start, false, err
	}
	state.Gaps, state.Watermark = state.Gaps.With(scopes.Stretch{From: reached, To: start}), r.began
	return start, true, nil
}

func (r *reading) outOfTime(allowed time.Duration) bool { return r.Now().Sub(r.began) >= allowed }

// timeForOldRows is how long into the poll it may start on rows that it has read before.
func (r *reading) timeForOldRows() time.Duration {
	if r.Counters.Pending > 0 {
		return busyReadTime
	}
	return readTime
}
