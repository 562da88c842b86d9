package poller

import (
	"cmp"
	"context"
	"time"

	"lunas/shared/platform/clock"
	"lunas/shared/scopes"
	"lunas/shared/uniqueamount"
)

// What a poll reads (Q10).
const (
	overlap    = scopes.ReadOverlap // before the watermark, every time
	sweepDepth = 10 * time.Minute   // before the watermark, in a sweep
	sweepEvery = time.Minute
	// sweepGap is the least time between sweeps, which a closed window otherwise brings forward.
	sweepGap   = 10 * time.Second
	maxCatchUp = 24 * time.Hour
)

// A poll starts no new slice after these times, and leaves the rest to the next.
const (
	readTime = 10 * time.Second
	// busySweepTime is shorter so that, while buyers wait, old rows do not hold up new ones.
	busySweepTime = time.Second
)

// reading is one poll's work. It moves the store's poll state forward, and the poll stores it.
type reading struct {
	*Service
	*scopes.Store
	began       time.Time
	credentials *scopes.Credentials // once opened
	refreshed   bool
	unproven    bool
}

// run reads the newest rows and then goes on with any sweep. It reports whether both are finished.
func (r *reading) run(ctx context.Context) (finished bool, err error) {
	w := &r.Poll
	floor, err := r.floor(ctx)
	if err != nil {
		return false, err
	}
	start := clock.Later(w.Watermark.Add(-overlap), floor)
	sweepFrom := clock.Later(clock.Earlier(w.Watermark.Add(-sweepDepth), w.Unswept), floor)

	reached, err := r.readSlices(ctx, start, r.began, readTime)
	w.Watermark = clock.Later(w.Watermark, reached)
	if err != nil || reached.Before(r.began) {
		return false, err
	}
	if w.Sweep == nil || w.Sweep.BeganAt.Before(floor) {
		w.Sweep, err = r.beginSweep(ctx, sweepFrom, start)
		if w.Sweep == nil {
			return err == nil, err
		}
	}
	return r.continueSweep(ctx)
}

// floor is how far back a catch-up goes: a day, or further for a payment that is still pending.
func (r *reading) floor(ctx context.Context) (time.Time, error) {
	floor := r.began.Add(-maxCatchUp)
	if r.Poll.Watermark.Add(-sweepDepth).After(floor) {
		return floor, nil
	}
	for w, err := range r.totals.Windows(ctx, r.Scope.ID) {
		if err != nil {
			return floor, err
		}
		floor = clock.Earlier(floor, w.OpensAt)
	}
	return floor, nil
}

// beginSweep returns a new sweep if one is due. It reaches back to every window that has closed.
func (r *reading) beginSweep(ctx context.Context, from, until time.Time) (*scopes.Sweep, error) {
	w := &r.Poll
	since := r.began.Sub(w.SweptAt)
	regular := since >= sweepEvery-2*time.Second // ticks arrive a little early
	mayHaveClosed := since >= sweepGap && !w.NextClose.IsZero() && w.NextClose.Before(r.began)

	var closed []uniqueamount.Window
	if r.Counters.Pending > 0 && (regular || mayHaveClosed) {
		var err error
		closed, w.NextClose, err = r.closedWindows(ctx, r.Scope.ID, r.began)
		if err != nil {
			return nil, err
		}
	}
	if !regular && len(closed) == 0 {
		return nil, nil
	}
	for _, window := range closed {
		from = clock.Earlier(from, window.OpensAt)
	}
	w.SweptAt, w.Bookmark = r.began, nil
	return &scopes.Sweep{BeganAt: r.began, From: from, Next: from, Until: until, Expires: len(closed) > 0}, nil
}

func (r *reading) continueSweep(ctx context.Context) (finished bool, err error) {
	sweep, allowed := *r.Poll.Sweep, readTime
	if r.Counters.Pending > 0 {
		allowed = busySweepTime
	}
	sweep.Next, err = r.readSlices(ctx, sweep.Next, sweep.Until, allowed)
	r.Poll.Sweep = &sweep
	if err != nil || sweep.Next.Before(sweep.Until) {
		return false, err
	}
	r.Poll.Sweep, r.Poll.Unswept = nil, sweep.BeganAt.Add(sweepEvery-sweepDepth)
	if !sweep.Expires {
		return true, nil
	}
	// Every row of these windows is stored, so any that could settle has.
	closed, _, err := r.closedWindows(ctx, r.Scope.ID, sweep.BeganAt)
	if err == nil {
		err = r.expire(ctx, r.Scope.ID, closed, func(w uniqueamount.Window) bool { return !w.OpensAt.Before(sweep.From) })
	}
	return err == nil, err
}

// readSlices reads from one time towards another, oldest first and at least one
// slice, and returns the time up to which every row is stored.
func (r *reading) readSlices(ctx context.Context, from, until time.Time, allowed time.Duration) (time.Time, error) {
	for first := true; from.Before(until) && (first || r.Now().Sub(r.began) < allowed); first = false {
		slice := r.Poll.Bookmark
		resumed := slice != nil && slice.From.Equal(from)
		if resumed {
			r.Poll.Bookmark = nil
		} else {
			to := clock.Earlier(from.Add(cmp.Or(r.Poll.Slice, firstSlice)), until)
			slice = &scopes.Bookmark{From: from, To: to, Ahead: to.Equal(r.began)}
		}
		if err := r.readSlice(ctx, slice); err != nil {
			return from, err
		}
		if slice.Cursor != "" {
			r.Poll.Bookmark = slice
			return from, nil
		}
		from = slice.To
		if resumed {
			break // its first pages are older than this poll, so no sweep may begin on them
		}
	}
	return from, nil
}
