package matching

import (
	"cmp"
	"slices"

	"lunas/shared/scopes"
)

// sourceIndex returns the position of a source among the sources, or -1.
func (t *Transaction) sourceIndex(name string) int {
	return slices.IndexFunc(t.Sources, func(w source) bool { return w.Source == name })
}

func (t *Transaction) reportedBy(name string) bool { return t.sourceIndex(name) >= 0 }

// learnsFrom reports whether an observation tells anything new.
func (t *Transaction) learnsFrom(o Observation) bool {
	return !t.reportedBy(o.Source) || t.revisedBy(o)
}

// revisedBy reports whether an observation could change the outcome. Observations come in any
// order, so a state only moves on from pending, and a refund is final.
func (t *Transaction) revisedBy(o Observation) bool {
	switch state := o.Row.State; {
	case !t.Exists():
		return true
	case t.State == RowRefunded || state == RowRefunded:
		return t.State != RowRefunded
	case t.Outcome == Settled || t.Outcome == Dismissed || state == RowPending:
		return false
	case t.State == RowPending:
		return true
	case t.Doubtful:
		return !o.Row.Doubtful
	case state != t.State:
		return !o.SeenAt.Before(t.ReportedAt)
	default:
		// A phone may tell of money hours after it came, and nothing tells of it before.
		earlier := !o.Row.Time.IsZero() && o.Row.Time.Before(t.Time)
		return earlier && t.Outcome.InInbox() && o.Row.certain() && !t.Fractional && o.Row.Amount == t.Amount
	}
}

// take brings the transaction up to date with an observation.
func (t *Transaction) take(o Observation, counters scopes.Counters) {
	revised := t.revisedBy(o)
	t.Sources = slices.Clone(t.Sources) // the caller may hold the transaction as it was
	if at := t.sourceIndex(o.Source); at < 0 {
		t.Sources = append(t.Sources, o.source())
	} else if t.Sources[at].Doubtful && o.Row.certain() {
		t.Sources[at], t.Text = o.source(), o.Row.Text
	}
	switch {
	case !t.Exists():
		t.ScopeID, t.IssuedBefore, t.FirstSeenAt = counters.ScopeID, counters.Issued, o.SeenAt
		t.Row, t.Time, t.ReportedAt = o.Row, cmp.Or(o.Row.Time, o.SeenAt), o.SeenAt // no readable time means when it was first seen (Q6)
	case revised:
		t.State, t.Status, t.ReportedAt = o.Row.State, o.Row.Status, o.SeenAt
		if o.Row.State != RowRefunded { // a refund leaves the amount and time of the money that came
			t.Amount, t.Fractional, t.Doubtful, t.Time = o.Row.Amount, o.Row.Fractional, o.Row.Doubtful, cmp.Or(o.Row.Time, t.Time)
		}
	}
	t.ProviderID, t.Issuer = cmp.Or(t.ProviderID, o.Row.ProviderID), cmp.Or(t.Issuer, o.Row.Issuer)
}
