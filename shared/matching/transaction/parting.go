package transaction

import (
	"cmp"
	"slices"
	"time"
)

// A pair turns out to be two sales if one of them moves to another store, or if a source has an id for each (Q5).
// The commit that learns it holds only one of the two, and leaves the other to a command.

// Leaving is a second name that has gone to another store, or has turned out to be a sale of its own.
type Leaving struct {
	Name string `json:"name"`
	// PairedWith is the store's transaction that the row was a second name for.
	PairedWith string    `json:"pairedWith"`
	ProviderID string    `json:"providerId"`
	Time       time.Time `json:"time"`
	// Moved is set if it has gone to another store.
	Moved bool `json:"moved,omitzero"`
}

// SecondNames returns the ids under which its later sources reported it.
func (t *Transaction) SecondNames() (names []string) {
	for _, seen := range t.Sources {
		if seen.Under != "" {
			names = append(names, seen.Under)
		}
	}
	return names
}

// disprovedBy reports whether the observation gives the transaction's own id, from a source that was paired with it under another.
// That other was then a sale of its own. under is the second name by which the observation came, if it did.
func (t *Transaction) disprovedBy(o Observation, under string) bool {
	earlier, _ := t.SourceNamed(o.Source)
	pairedWithAnother := earlier.Under != "" && earlier.Under != under
	return t.SameAs == "" && pairedWithAnother && o.Row.ProviderID != "" && o.Row.ProviderID == t.ProviderID && !t.InOtherStore(o)
}

// partFrom drops the second name under which a source had reported it, with the sources that know it only by that name.
func (t *Transaction) partFrom(source, nowUnder string) {
	earlier, _ := t.SourceNamed(source)
	kept := slices.DeleteFunc(slices.Clone(t.Sources), func(s Source) bool { return s.Under == earlier.Under && s.Source != source })
	for i := range kept {
		if s := &kept[i]; s.Source == source {
			s.Under, s.Parted, s.EverFailed, s.DisputedAt, s.Undoing = nowUnder, earlier.Under, false, time.Time{}, Undoing{}
		}
	}
	if t.IssuerFrom == source {
		t.forgetIssuer()
	}
	t.keepSources(kept)
}

// partedFrom reports whether another's second name no longer stands for the transaction, though it may have yet to be restored.
func (t *Transaction) partedFrom(second Transaction) bool {
	released := t.BelongsTo != "" && !slices.Contains(t.SecondNames(), second.ID)
	return t.ScopeID != second.ScopeID || released || slices.ContainsFunc(t.Sources, func(s Source) bool { return s.Parted == second.ID })
}

// FirstReport is what the transaction's first source would say of it.
func (t *Transaction) FirstReport() Observation {
	return Observation{TransactionID: t.ID, ScopeID: t.ScopeID, Source: t.Sources[0].Source, Row: t.Row, SeenAt: t.ReportedAt}
}

// TimedReport is FirstReport from a source that gives the sale's own time, if it has one. A phone gives only its own.
func (t *Transaction) TimedReport() Observation {
	o := t.FirstReport()
	if at := slices.IndexFunc(t.Sources, func(s Source) bool { return KindOf(s.Source) != PhoneSource }); at >= 0 {
		o.Source = t.Sources[at].Source
	}
	return o
}

// Without returns the transaction less what it learned from a row that has left.
func (t Transaction) Without(left Leaving) (_ Transaction, changed bool) {
	if !slices.Contains(t.SecondNames(), left.Name) {
		return t, false
	}
	t.dropSources(func(s Source) bool { return s.Under == left.Name })
	if t.ProviderID == left.ProviderID {
		t.ProviderID = ""
	}
	if !t.ReportedByProvider() { // only a feed or a statement tells of a fee
		t.Fee = nil
	}
	if len(t.Sources) == 0 {
		t.loseBacking()
	}
	if t.reportedOnlyBy(PhoneSource) && t.Time.Equal(left.Time) {
		t.Time = cmp.Or(t.Sources[0].At, t.FirstSeenAt) // 0.1.0 did not keep the phone's own time, which was no later
	}
	// Only the time of another store's sale put the notification in its payment's window. A person must say what it was for.
	if left.Moved && t.Paid() != "" && t.SettledUnder == left.Name && t.reportedOnlyBy(PhoneSource) {
		t.Outcome, t.PaymentID, t.AbovePrice, t.Retracted = Unmatched, "", 0, true
	}
	return t, true
}

// Reunion says which of two stored rows of the same money can become the other's second name. One of them must be
// a lone report. It gives way, unless it is in use and the other can give way instead.
func Reunion(a, b Transaction) (second, kept Transaction, possible bool) {
	lone, other := a, b
	if !lone.IsLoneReport() {
		lone, other = b, a
	}
	switch {
	case !lone.IsLoneReport():
		return lone, other, false
	case lone.InUse() && other.MayGiveWay():
		return other, lone, true
	default:
		return lone, other, lone.MayGiveWay()
	}
}

// IsLoneReport reports whether a single source has told of it, and not from the provider's records.
func (t *Transaction) IsLoneReport() bool { return len(t.Sources) == 1 && !t.ReportedByProvider() }

// InUse reports whether it is in the takings, or is money that came and has a refund.
func (t *Transaction) InUse() bool {
	return t.Outcome.InTakings() || (len(t.Refunds) > 0 && t.Outcome != Reversed)
}

// MayGiveWay reports whether it can become a second name, or doubtful. Nothing must rest on it: no payment, no refund and no reversal.
func (t *Transaction) MayGiveWay() bool {
	return t.Outcome != Settled && !t.WentBack() && len(t.Refunds) == 0
}

func (t *Transaction) forgetIssuer() { t.Issuer, t.IssuerFrom = "", "" }
