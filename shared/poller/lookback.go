package poller

import (
	"context"
	"time"

	"lunas/shared/platform/clock"
	"lunas/shared/scopes"
)

// lookback is how late a row may appear, or change, and still be found in the feed (Q10).
const lookback = 24 * time.Hour

// lookbackAges are the ages at which each stretch of the feed is read again. Each has a mark, up to which
// that has been done. A row is thus read seven more times, however many came before it.
var lookbackAges = []time.Duration{lookback, 8 * time.Hour, 3 * time.Hour, time.Hour, 30 * time.Minute, 15 * time.Minute, 8 * time.Minute}

// lookbackStep is how much of the feed gathers at an age before it is read: enough to fill pages, and no burst of calls.
func lookbackStep(age time.Duration) time.Duration { return min(age/4, 5*time.Minute) }

// setLookback makes sure that no mark is later than its age before the watermark, or than the scope's start.
func setLookback(state *scopes.PollState, start time.Time) {
	marks := make([]time.Time, len(lookbackAges))
	for i, age := range lookbackAges {
		marks[i] = clock.Later(state.Watermark.Add(-age), start)
		if len(state.Lookback) == len(lookbackAges) {
			marks[i] = clock.Earlier(marks[i], state.Lookback[i])
		}
	}
	state.Lookback, state.LookbackBookmark = marks, nil
}

// lookBack reads what has reached one of the ages, the oldest first.
func (r *reading) lookBack(ctx context.Context) (finished bool, err error) {
	state, hasRead := &r.Poll, false
	for i := range lookbackAges {
		from, until := state.Lookback[i], r.lookbackTarget(i)
		if !from.Before(until) {
			continue
		}
		if hasRead && r.outOfTime(r.timeForOldRows()) {
			return false, nil
		}
		hasRead = true
		reached, err := r.readSlices(ctx, from, until, &state.LookbackBookmark, r.timeForOldRows())
		if isRefusal(err) {
			// The newest rows have just been read, so the feed is not failing. The next poll tries the gap.
			state.Gaps = state.Gaps.With(scopes.Stretch{From: reached, To: until})
			r.moveMarks(from, until)
			return false, nil
		}
		r.moveMarks(from, reached)
		if err != nil || reached.Before(until) {
			return false, err
		}
	}
	return true, nil
}

// lookbackTarget is how far to read from one age's mark, or zero if it is not due.
// After a pause the ages' stretches meet, and one read then serves them all.
func (r *reading) lookbackTarget(i int) time.Time {
	marks, age := r.Poll.Lookback, lookbackAges[i]
	until := r.began.Add(-age)
	begun := r.Poll.LookbackBookmark != nil && r.Poll.LookbackBookmark.From.Equal(marks[i])
	if !until.After(marks[i]) || (until.Sub(marks[i]) < lookbackStep(age) && !r.eager && !begun) {
		return time.Time{}
	}
	for younger := i + 1; younger < len(marks) && !marks[younger].After(until); younger++ {
		until = r.began.Add(-lookbackAges[younger])
	}
	return until
}

// moveMarks credits a read to every age whose mark lies in it, as far as the rows had that age.
func (r *reading) moveMarks(from, to time.Time) {
	for i, mark := range r.Poll.Lookback {
		if !mark.Before(from) {
			r.Poll.Lookback[i] = clock.Later(mark, clock.Earlier(to, r.began.Add(-lookbackAges[i])))
		}
	}
}
