package acquirers

import (
	"iter"
	"time"

	"lunas/shared/acquirers/charge"
)

const (
	shortestPause = 3 * time.Second
	longestPause  = 15 * time.Minute
	// expiryLag gives the acquirer a moment to notice that a code's time is over.
	expiryLag = 2 * time.Second
)

// pauseAt is a quarter of a request's age, since most are answered at once.
func pauseAt(age time.Duration) time.Duration { return min(max(age/4, shortestPause), longestPause) }

// queryTimes yields when a charge is asked about, without end. Among them are a
// query just after the code's end, and one when the clocks must agree on that.
func queryTimes(c charge.Charge, skew time.Duration) iter.Seq[time.Time] {
	return func(yield func(time.Time) bool) {
		for at := c.SentAt; ; {
			next := at.Add(pauseAt(at.Sub(c.SentAt)))
			for _, end := range []time.Time{c.ValidUntil.Add(expiryLag), closesAt(c, skew)} {
				if at.Before(end) && end.Before(next) {
					next = end
				}
			}
			at = next
			if !yield(at) {
				return
			}
		}
	}
}

// closesAt is when the code is over by any clock.
func closesAt(c charge.Charge, skew time.Duration) time.Time {
	return c.ValidUntil.Add(expiryLag + skew)
}

// nextQuery is the first of the query times after now.
func nextQuery(c charge.Charge, skew time.Duration, now time.Time) (next time.Time) {
	if now.Before(c.SentAt) { // the clock has been set back
		return now.Add(time.Minute)
	}
	for next = range queryTimes(c, skew) {
		if next.After(now) {
			break
		}
	}
	return next
}

// promptQueries are the query times that the minute schedule would make too late.
func promptQueries(c charge.Charge, skew time.Duration) (times []time.Time) {
	for at := range queryTimes(c, skew) {
		if at.After(closesAt(c, skew)) || at.Sub(c.SentAt) > longestPause {
			break
		}
		times = append(times, at)
	}
	return times
}
