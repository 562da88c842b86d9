package poller

import (
	"context"
	"time"

	"lunas/shared/platform/clock"
	"lunas/shared/scopes"
	"lunas/shared/uniqueamount"
)

const (
	sweepEvery      = time.Minute
	sweepDepth      = 5 * time.Minute // before the watermark
	eagerSweepDepth = 10 * time.Minute
	// sweepPause is the least time between sweeps, which a closed window otherwise brings forward.
	sweepPause = 10 * time.Second
)

// sweep reads the last minutes again, and every window that has closed. A payment expires only after
// such a read of its whole window (Q7). This poll has already read from newestFrom to the present.
func (r *reading) sweep(ctx context.Context, newestFrom time.Time) (finished bool, err error) {
	state := &r.Poll
	if state.Sweep == nil {
		state.Sweep, err = r.beginSweep(ctx, newestFrom)
		if state.Sweep == nil {
			return err == nil, err
		}
	}
	sweep := state.Sweep
	sweep.Next, err = r.readSlices(ctx, sweep.Next, sweep.Until, &state.Bookmark, r.timeForOldRows())
	if r.mayBeAGap(sweep.Next, err) {
		state.Gaps, state.Sweep = state.Gaps.With(scopes.Stretch{From: sweep.Next, To: sweep.Until}), nil
		return true, nil
	}
	if err != nil || sweep.Next.Before(sweep.Until) {
		return false, err
	}
	state.Sweep = nil
	if !sweep.Expires {
		return true, nil
	}
	// Every row of these windows is stored, so any that could settle has.
	err = r.expire(ctx, r.Store, sweep.BeganAt, func(w uniqueamount.Window) bool { return !w.OpensAt.Before(sweep.From) })
	return err == nil, err
}

// beginSweep returns a new sweep if one is due.
func (r *reading) beginSweep(ctx context.Context, until time.Time) (*scopes.Sweep, error) {
	state := &r.Poll
	since := r.began.Sub(state.SweptAt)
	regular := since >= sweepEvery-2*time.Second // ticks arrive a little early
	mayHaveClosed := since >= sweepPause && !state.NextClose.IsZero() && state.NextClose.Before(r.began)

	var closed []uniqueamount.Window
	if r.Counters.Pending > 0 && (regular || mayHaveClosed) {
		var err error
		closed, state.NextClose, err = r.expirable(ctx, r.Store, r.began)
		if err != nil {
			return nil, err
		}
	}
	if !regular && len(closed) == 0 {
		return nil, nil
	}
	if err := r.forgetResolvedRows(ctx); err != nil {
		return nil, err
	}
	from := until.Add(overlap - sweepDepth)
	if r.eager {
		from = until.Add(overlap - eagerSweepDepth)
	}
	for _, window := range closed {
		from = clock.Earlier(from, window.OpensAt)
	}
	state.SweptAt, state.Bookmark = r.began, nil
	return &scopes.Sweep{BeganAt: r.began, From: from, Next: from, Until: until, Expires: len(closed) > 0}, nil
}
