package table

import (
	"time"

	"lunas/shared/platform/clock"
)

// Lease is one function's right, for a term, to do what no other may. It is a field of a record, stored
// as the time when it ends. Nothing renews it, so its term must outlast the work, and a holder that dies
// blocks the others no longer than that.
//
// Taking it counts once the record is committed: the commit requires the item to be as it was read, so of
// all who found the lease free, one gets it. That also keeps a late holder from releasing its successor's.
type Lease struct{ time.Time }

// Held reports whether the lease is still running. One that ends further off than its
// longest term was written by a clock that was ahead, and would otherwise block for that long.
func (l Lease) Held(now time.Time, longestTerm time.Duration) bool {
	return l.After(now) && !l.After(latestEnd(now.Add(longestTerm)))
}

// Take starts a new term unless the lease is held, and reports whether it did.
func (l *Lease) Take(now time.Time, term time.Duration) bool {
	if l.Held(now, term) {
		return false
	}
	l.Time = now.Add(term)
	return true
}

// Release ends the lease.
func (l *Lease) Release() { *l = Lease{} }

// IfLapsed takes a lease without reading it first. The record's Place gives the lease's end as LapsesAt,
// and the commit requires only that any stored one is not Held.
func (w Write) IfLapsed(now time.Time) Write {
	w.change.Condition, w.change.Now = AbsentOrLapsed, now
	if ends := w.record.Place().LapsesAt; !ends.IsZero() {
		w.change.LatestEnd = latestEnd(ends)
	}
	return w
}

// Lapsed tests AbsentOrLapsed on an item that is present, to the millisecond as DynamoDB does.
func (c Change) Lapsed(held Item) bool {
	ends := held.LapsesAt.UnixMilli()
	tooFarOff := !c.LatestEnd.IsZero() && ends > c.LatestEnd.UnixMilli()
	return !held.LapsesAt.IsZero() && (ends <= c.Now.UnixMilli() || tooFarOff)
}

// latestEnd allows for another function's clock being a little ahead.
func latestEnd(ofOneTakenNow time.Time) time.Time { return ofOneTakenNow.Add(clock.MaxSkew) }
