package transaction

import (
	"cmp"
	"slices"
	"time"

	"lunas/shared/books"
	"lunas/shared/payments"
)

// booking is what the books need of a transaction besides its row and its outcome.
type booking struct {
	// Told is set once the books hold its story. Only a transaction of 0.1.0 is stored without it.
	Told bool `json:"told,omitzero"`
	// Stood is the outcome that it had before its money went back.
	Stood Outcome `json:"stood,omitempty"`
	// Paid is the payment that it last settled.
	Paid paidFor `json:"paid,omitzero"`
	// Credited is what it has put into wallets, and Debits what they have given up again. Both stand whatever becomes of it.
	Credited int64   `json:"credited,omitzero"`
	Debits   []debit `json:"debits,omitempty"`
}

// paidFor is a payment in brief.
type paidFor struct {
	Price     int64  `json:"price"`
	TopUp     bool   `json:"topUp,omitzero"`
	Reference string `json:"reference"`
	payments.Till
}

// WentBack reports whether all of its money was refunded or reversed.
func (t *Transaction) WentBack() bool { return t.Outcome == Refunded || t.Outcome == Reversed }

// standing is the outcome under which its money came in.
func (t *Transaction) standing() Outcome {
	if t.WentBack() {
		return t.Booking.Stood
	}
	return t.Outcome
}

// Came reports whether its money is known to have come: a source is sure of it, or a person has counted it (B3).
func (t *Transaction) Came() bool {
	return t.SameAs == "" && t.Outcome != Ignored && (!t.Doubtful || t.standing().InTakings())
}

// Story returns the entries that account for the transaction as it stands. It is pure,
// and each commit records the difference between the stories before it and after it (B1).
func (t *Transaction) Story() []books.Entry {
	arrival := t.entry(t.Time)
	t.countWaiting(&arrival)
	if !t.Came() {
		return slices.Concat([]books.Entry{arrival, t.credit()}, t.refundEntries(), t.debitEntries())
	}
	t.apply(&arrival)

	fee := t.entry(t.Time)
	fee.Kind = books.KindFee
	if t.Fee != nil {
		fee.Transfer(books.Fees, books.Clearing(t.ScopeID), books.Sen(*t.Fee))
	}

	back := t.entry(t.ReportedAt) // a source gives no time for it, so it is dated when it was seen (B2)
	if t.Outcome == Reversed {
		back.Kind = books.KindReversal
		back.Add(arrival.Negated())
		back.Add(fee.Negated())
	}
	return slices.Concat([]books.Entry{arrival, t.credit(), fee, back}, t.refundEntries(), t.debitEntries())
}

// entry starts one about the transaction.
func (t *Transaction) entry(at time.Time) books.Entry {
	e := books.Entry{Kind: books.KindCorrection, EffectiveAt: at, SourceID: t.ID, Origin: books.Origin{ScopeID: t.ScopeID}}
	if paid := t.Booking.Paid; t.standing() == Settled {
		e.Reference, e.KeyID, e.Outlet, e.Cashier = paid.Reference, paid.KeyID, paid.Outlet, paid.Cashier
	}
	if t.Resolution != nil {
		e.KeyID = cmp.Or(e.KeyID, t.Resolution.KeyID)
	}
	return e
}

// countWaiting adds the figures of a row that has paid for nothing, sure or not.
func (t *Transaction) countWaiting(e *books.Entry) {
	switch {
	case t.Outcome.InInbox():
		e.Count(books.InboxCount, 1)
		e.Count(books.InboxAmount, t.Amount-t.Refunded())
	case t.Outcome == Dismissed:
		e.Count(books.DismissedCount, 1)
		e.Count(books.DismissedAmount, t.applied())
	}
}

// apply debits the store's clearing with the money, and credits what it was for.
func (t *Transaction) apply(e *books.Entry) {
	credit := func(account books.Account, amount int64) {
		e.Transfer(books.Clearing(t.ScopeID), account, books.Rupiah(amount))
	}
	shares, priceTo := t.sharesOnArrival(), books.Sales
	switch t.standing() {
	case Settled:
		e.Kind = books.KindSale
		if t.Booking.Paid.TopUp {
			e.Kind, priceTo = books.KindTopUp, books.Adjustments // which its credit takes out again
		}
		e.Count(books.TakingsSuffixes, shares.suffix)
		e.Count(books.ExcessAmount, t.Excess())
	case Sale:
		e.Kind = books.KindSale
	case Dismissed:
		e.Kind = books.KindDismissal
	default:
		e.Kind = books.KindReceipt
	}
	credit(priceTo, shares.price)
	credit(books.Suffixes, shares.suffix)
	credit(books.Other, shares.other)
	credit(books.Unapplied, shares.unapplied)
	if t.standing().InTakings() {
		e.Count(books.TakingsCount, 1)
		e.Count(books.TakingsAmount, shares.price+shares.suffix)
	}
}

// credit is the wallet's side of a top-up. While the money stands, the two sides are one entry from clearing to wallets.
// If the money is taken from under a credit, what remains is an adjustment: the merchant's own money in a wallet.
func (t *Transaction) credit() books.Entry {
	e := t.entry(t.Time)
	e.Transfer(books.Adjustments, books.Wallets, books.Rupiah(t.Booking.Credited))
	return e
}

// NotePaid copies what the books need of the payment that the transaction settles. credits says whether it pays it now.
func (t *Transaction) NotePaid(p payments.Payment, credits bool) {
	paid := paidFor{Price: p.PriceIn(t.applied()), TopUp: p.IntoWallet(), Reference: p.Reference, Till: p.Till}
	t.Booking.Paid = paid
	if credits && paid.TopUp {
		t.Booking.Credited += paid.Price
	}
}
