package clock

import "time"

// MaxSkew is how far the clocks of two functions may differ.
const MaxSkew = time.Minute

// IsFuture reports whether a stored time, of something that has already happened, is still to come.
// A clock that was wrong wrote it, so it must not put off any check.
func IsFuture(stored, now time.Time) bool { return stored.Sub(now) > MaxSkew }

// IsRecent reports whether a stored time is less than age ago. One from the future is not.
func IsRecent(stored, now time.Time, age time.Duration) bool {
	return now.Sub(stored) < age && !IsFuture(stored, now)
}
