package transaction

import (
	"cmp"

	"lunas/shared/payments"
	"lunas/shared/scopes"
)

// MayReopen reports whether a person may put it back in the inbox.
func (t *Transaction) MayReopen() bool {
	return t.Outcome == Dismissed || t.Outcome == Sale || t.AwaitsMove()
}

// OwnScopeID is the scope whose money it is.
func (t *Transaction) OwnScopeID() string { return cmp.Or(t.BelongsTo, t.ScopeID) }

// Reopened puts a row back in the inbox. named is the payment that the row names, and holder the one that held its total in its own store.
func Reopened(t Transaction, named, holder payments.Payment, counters scopes.Counters) Decision {
	d := Decision{Revision: Unchanged(t), About: holder, Unsettled: named}
	if t.AwaitsMove() {
		d.After.moveTo(counters)
		if t.ListedAtHome {
			d.After.Sources = append(d.After.Sources, Source{Source: FeedSource})
		}
	}
	outcome := Match(d.After, holder)
	if outcome == Settled {
		outcome = Late // a person asked for the inbox, and decides
	}
	d.After.File(outcome, holder)
	d.After.Resolution = nil
	d.After.Reopened++
	return d
}
