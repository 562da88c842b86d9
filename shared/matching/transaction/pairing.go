package transaction

import (
	"slices"
	"time"
)

// day is how long after a sale a phone may show it (Q5).
const day = 24 * time.Hour

// MayPair reports whether the observation tells of money that its transaction has not counted in
// this store before, and that another source may have reported under another name.
func (t *Transaction) MayPair(o Observation) bool {
	switch {
	case !o.Row.IsMoney() || o.Row.SaleUnseen:
		return false
	case o.Row.Doubtful && o.Row.ProviderID != "": // it is paired if its id turns out to be money
		return false
	case !t.Exists() || t.Moves(o):
		return true
	default:
		uncounted := t.Outcome == Ignored || (t.Doubtful && !t.vouchedFor() && t.Outcome != Reversed)
		return t.SameAs == "" && !t.InOtherStore(o) && uncounted && t.RevisedBy(o)
	}
}

// Pairable reports whether another source's report may be taken for the transaction's money.
// Doubtful and misplaced rows are left out, since sure money that was merged into one would be lost from view.
func (t *Transaction) Pairable() bool {
	if t.ReportedBy(PersonSource) {
		return t.Unbacked()
	}
	return t.BelongsTo == "" && (t.Outcome != Ignored || t.Retracted) && (!t.Doubtful || t.vouchedFor())
}

// ToldApartFrom reports whether one source has reported both the transaction and the observation's row, which is stored as named.
// They are then two sales, if that source was sure of both or gave each its own id.
func (t *Transaction) ToldApartFrom(named Transaction, o Observation) bool {
	twoIDs := t.ProviderID != "" && o.Row.ProviderID != "" && t.ProviderID != o.Row.ProviderID
	return slices.ContainsFunc(t.Sources, func(s Source) bool {
		ofNamed, reported := named.SourceNamed(s.Source)
		sureOfBoth := reported && named.Certain() && !ofNamed.Doubtful && !s.Doubtful
		oneReport := s.Under == named.ID // the transaction has it from the named row
		if sureOfBoth && !oneReport && named.ScopeID == t.ScopeID {
			return true
		}
		reportedBoth := s.Source == o.Source || (reported && (named.ScopeID == t.ScopeID || !ofNamed.StaysBehind()))
		return twoIDs && reportedBoth && KindOf(s.Source) != PhoneSource
	})
}

// takeSourcesOf notes the sources that have reported a second name, and the refunds that they told of.
// A source that gave that name's id has reported this money, so its other rows are other sales.
func (t *Transaction) takeSourcesOf(second Transaction) {
	for _, s := range second.Sources {
		if second.ProviderID != "" && !t.ReportedBy(s.Source) {
			s.Under, s.Parted, s.Doubtful = second.ID, "", false
			t.Sources, t.Row = append(slices.Clip(t.Sources), s), t.WithRefundsOf(second.Row)
		}
	}
}
