package books

import (
	"maps"
	"slices"
	"time"

	"lunas/shared/platform/clock"
	"lunas/shared/platform/table"
)

// Kind says what an entry is about.
type Kind string

// The kinds.
const (
	KindSale       Kind = "sale"
	KindTopUp      Kind = "topup"
	KindReceipt    Kind = "receipt" // money that paid for nothing
	KindDismissal  Kind = "dismissal"
	KindFee        Kind = "fee"
	KindRefund     Kind = "refund"
	KindReversal   Kind = "reversal"
	KindCapture    Kind = "capture"
	KindAdjustment Kind = "adjustment"
	KindPayout     Kind = "payout"
	KindCorrection Kind = "correction" // takes an earlier entry off a day, a store or an outlet
	KindSummary    Kind = "summary"    // a store's day in one entry, in exports only
)

// Origin is where money moved. Any part may be empty.
type Origin struct {
	ScopeID string `json:"scopeId,omitempty"`
	Outlet  string `json:"outlet,omitempty"`
	Cashier string `json:"cashier,omitempty"`
}

// Covers reports whether other has every part that o names.
func (o Origin) Covers(other Origin) bool {
	return (o.ScopeID == "" || o.ScopeID == other.ScopeID) &&
		(o.Outlet == "" || o.Outlet == other.Outlet) &&
		(o.Cashier == "" || o.Cashier == other.Cashier)
}

// Entry is one movement of money. Fill in its totals with Transfer and Count.
// One that has figures but no lines counts in the report, and is not listed in the journal.
type Entry struct {
	Kind        Kind      `json:"kind,omitempty"`
	EffectiveAt time.Time `json:"at"` // when the money moved
	SourceID    string    `json:"sourceId,omitempty"`
	Reference   string    `json:"reference,omitempty"` // the merchant's own
	KeyID       string    `json:"keyId,omitempty"`
	Origin
	Totals
}

// Record returns the one write that appends the entry, or none if it is empty. Add it to the commit
// that moves the money (B1). It fails no condition, so that commit's own must make it happen once.
func Record(e Entry, now time.Time) []table.Write {
	if e.Empty() {
		return nil
	}
	return []table.Write{table.Put(newUnposted(e, now))}
}

// Correct returns the writes that take the books from one account of a thing to another. Each is
// a list of the entries that would tell its whole story; before is empty if the books have not heard of it.
func Correct(before, after []Entry, now time.Time) (writes []table.Write) {
	for _, e := range difference(before, after) {
		writes = append(writes, Record(e, now)...)
	}
	return writes
}

// difference returns an entry for each day and origin in which after and before may differ.
func difference(before, after []Entry) (changes []Entry) {
	add := func(e Entry, totals Totals) {
		if totals.Empty() {
			return
		}
		at := slices.IndexFunc(changes, e.sharesSummaryWith)
		if at < 0 {
			e.Totals = Totals{}
			at, changes = len(changes), append(changes, e)
		}
		changes[at].Add(totals)
	}
	gone := slices.Clone(before)
	for _, e := range after {
		if at := slices.IndexFunc(gone, e.same); at >= 0 {
			gone = slices.Delete(gone, at, at+1)
		} else {
			add(e, e.Totals)
		}
	}
	for _, e := range gone {
		e.Kind = KindCorrection
		add(e, e.Negated())
	}
	return changes
}

func (e Entry) sharesSummaryWith(other Entry) bool {
	return e.Origin == other.Origin && clock.Date(e.EffectiveAt) == clock.Date(other.EffectiveAt)
}

func (e Entry) same(other Entry) bool {
	return e.sharesSummaryWith(other) && maps.EqualFunc(e.Lines, other.Lines, Amount.Equal) && maps.Equal(e.Figures, other.Figures)
}
