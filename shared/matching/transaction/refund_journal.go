package transaction

import (
	"cmp"
	"time"

	"lunas/shared/books"
)

// shares is what a transaction's money was for. Refunds take from them in this order, so what is owed goes back first.
type shares struct{ unapplied, price, suffix, other int64 }

func (t *Transaction) shares() shares {
	if !t.Came() || t.Outcome == Reversed {
		return shares{}
	}
	return t.sharesOnArrival()
}

func (t *Transaction) sharesOnArrival() shares {
	switch price := t.Booking.Paid.Price; t.standing() {
	case Settled:
		return shares{unapplied: t.RefundedFirst + t.Excess(), price: price, suffix: t.applied() - t.Excess() - price}
	case Sale:
		return shares{unapplied: t.RefundedFirst, price: t.applied()}
	case Dismissed:
		return shares{unapplied: t.RefundedFirst, other: t.applied()}
	default:
		return shares{unapplied: t.Amount}
	}
}

// applied is the money that was left when it was put to use.
func (t *Transaction) applied() int64 { return t.Amount - t.RefundedFirst }

// take returns what a refund of that amount takes from each share, and removes it.
func (s *shares) take(amount int64) (taken shares) {
	from := func(share *int64) int64 {
		part := max(0, min(*share, amount))
		*share, amount = *share-part, amount-part
		return part
	}
	if s.suffix < 0 && amount >= s.unapplied+s.price+s.suffix { // a suffix that was subtracted is undone with the last of the money
		all := *s
		*s = shares{}
		return all
	}
	taken.unapplied = from(&s.unapplied)
	taken.price = from(&s.price)
	taken.suffix = from(&s.suffix)
	taken.other = from(&s.other)
	return taken
}

// debit is what a wallet gave up of a top-up.
type debit struct {
	At     time.Time `json:"at"`
	Amount int64     `json:"amount"`
}

// refundEntries returns an entry for each refund that is done. The sale stays as it was (R1).
func (t *Transaction) refundEntries() (entries []books.Entry) {
	left := t.shares()
	for _, r := range t.Refunds {
		if r.Pending {
			continue
		}
		e, taken := t.entry(r.At), left.take(r.Amount)
		e.Kind, e.SourceID, e.Reference, e.KeyID = books.KindRefund, r.ID, cmp.Or(r.Reference, e.Reference), r.KeyID
		pay := func(from books.Account, amount int64) {
			e.Transfer(from, r.Method.PaidFrom(t.ScopeID), books.Rupiah(amount))
		}
		pay(books.Unapplied, taken.unapplied)
		pay(books.Suffixes, taken.suffix)
		pay(books.Other, taken.other)
		rest := r.Amount - taken.unapplied - taken.suffix - taken.other // the price, and whatever exceeds the money
		if t.standing() == Settled && t.Booking.Paid.TopUp {
			pay(books.Adjustments, taken.price) // which the wallet's debit makes good
			rest -= taken.price
		}
		pay(books.Refunds, rest)
		e.Count(books.RefundsCount, 1)
		e.Count(books.RefundsAmount, r.Amount)
		entries = append(entries, e)
	}
	return entries
}

// debitEntries are the wallet's side of a top-up's going back, as credit is of its coming.
func (t *Transaction) debitEntries() (entries []books.Entry) {
	for _, d := range t.Booking.Debits {
		e := t.entry(d.At)
		e.Transfer(books.Wallets, books.Adjustments, books.Rupiah(d.Amount))
		entries = append(entries, e)
	}
	return entries
}
