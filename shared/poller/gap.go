package poller

import (
	"context"
	"errors"
	"slices"
	"time"

	"lunas/shared/platform/clock"
	"lunas/shared/platform/jobs"
	"lunas/shared/platform/table"
	"lunas/shared/scopes"
	"lunas/shared/uniqueamount"
)

// gapAge is how old a stretch must be before a failure to read it may be the stretch's fault and not the feed's.
const gapAge = time.Hour

// isRefusal reports whether the provider failed a read for some other reason than the credentials.
func isRefusal(err error) bool {
	failure, failed := errors.AsType[feedError](err)
	return failed && !errors.Is(failure.cause, ErrSignedOut)
}

func (r *reading) mayBeAGap(from time.Time, err error) bool {
	return isRefusal(err) && r.began.Sub(from) >= gapAge
}

// fillGaps tries each gap that is due, and keeps what is left of it.
func (r *reading) fillGaps(ctx context.Context) (finished bool, err error) {
	state := &r.Poll
	defer func() {
		state.Gaps = slices.DeleteFunc(state.Gaps, func(gap scopes.Gap) bool { return !gap.From.Before(gap.To) })
	}()
	for i := range state.Gaps {
		gap := &state.Gaps[i]
		if gap.RetryAt.Sub(r.began) >= overlap && !r.eager {
			continue
		}
		refusedNewest, err := r.narrow(ctx, gap, true)
		if err != nil {
			return false, err
		}
		refusedOldest, err := r.narrow(ctx, gap, false)
		if err != nil {
			return false, err
		}
		if refusedNewest || refusedOldest {
			gap.Failures++
			gap.RetryAt = r.began.Add(jobs.Backoff(gap.Failures, time.Minute, 24*time.Hour))
		}
		if r.outOfTime(readTime) {
			return false, nil
		}
	}
	return true, nil
}

// narrow reads a gap from one of its ends. It halves the slice at each refusal,
// so that little is left in the gap besides what the provider will not give.
func (r *reading) narrow(ctx context.Context, gap *scopes.Gap, fromNewest bool) (refused bool, err error) {
	span := sliceLength(&r.Poll)
	for span >= shortestSlice && gap.From.Before(gap.To) && !r.outOfTime(readTime) {
		slice := scopes.Bookmark{From: gap.From, To: clock.Earlier(gap.From.Add(span), gap.To)}
		if fromNewest {
			slice = scopes.Bookmark{From: clock.Later(gap.To.Add(-span), gap.From), To: gap.To}
		}
		err := r.readSlice(ctx, &slice)
		switch {
		case err != nil && !isRefusal(err):
			return refused, err
		case err != nil || slice.Cursor != "":
			refused, span = true, slice.To.Sub(slice.From)/2
		case fromNewest:
			gap.To = slice.From
		default:
			gap.From = slice.To
		}
	}
	return refused, nil
}

// Cover is told that every row of a statement is stored, the first and last being of these times.
// It closes the gaps that the statement covers, and expires the payments that waited for them.
func (s *Service) Cover(ctx context.Context, scopeID string, first, last time.Time) error {
	// A report starts with a day, but may have been downloaded just after its last row.
	year, month, day := first.In(clock.Jakarta).Date()
	seen := scopes.Stretch{From: time.Date(year, month, day, 0, 0, 0, 0, clock.Jakarta).UTC(), To: last}
	return table.Retry(ctx, func() error {
		st, err := s.scopes.Load(ctx, scopeID)
		if err != nil || !st.Poll.Gaps.Overlap(seen) {
			return err
		}
		before := st.Poll.Gaps
		st.Poll.Gaps = before.Without(seen)
		err = s.expire(ctx, st, clock.Earlier(seen.To, s.Now()), func(w uniqueamount.Window) bool {
			return seen.Contains(stretchOf(w)) && before.Overlap(stretchOf(w))
		})
		if err != nil {
			return err
		}
		st.Poll.Lease.Release() // a poll under way can no longer store its state, so the next need not wait
		return s.Table.Commit(ctx, table.Put(&st.Poll))
	})
}
