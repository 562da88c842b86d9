package matching

import (
	"cmp"
	"context"
	"time"

	"lunas/shared/books"
	"lunas/shared/payments"
	"lunas/shared/platform/table"
)

// booking is what the books need of a transaction besides its row and its outcome.
type booking struct {
	// Told is set once the books hold its story. Only a transaction of 0.1.0 is stored without it.
	Told bool `json:"told,omitzero"`
	// Stood is the outcome that it had before its money went back.
	Stood Outcome `json:"stood,omitempty"`
	// Paid is the payment that it last settled.
	Paid paidFor `json:"paid,omitzero"`
	// Credited is what it has put into wallets. That stays there whatever becomes of the transaction.
	Credited int64 `json:"credited,omitzero"`
}

// paidFor is a payment in brief.
type paidFor struct {
	Price     int64  `json:"price"`
	TopUp     bool   `json:"topUp,omitzero"`
	Reference string `json:"reference"`
	payments.Till
}

func (t *Transaction) wentBack() bool { return t.Outcome == Refunded || t.Outcome == Reversed }

// standing is the outcome under which its money came in.
func (t *Transaction) standing() Outcome {
	if t.wentBack() {
		return t.Booking.Stood
	}
	return t.Outcome
}

// came reports whether its money is known to have come: a source is sure of it, or a person has counted it (B3).
func (t *Transaction) came() bool {
	return t.SameAs == "" && t.Outcome != Ignored && (!t.Doubtful || t.standing().InTakings())
}

// story returns the entries that account for the transaction as it stands. It is pure,
// and each commit records the difference between the stories before it and after it (B1).
func (t *Transaction) story() []books.Entry {
	arrival := t.entry(t.Time)
	t.countWaiting(&arrival)
	if !t.came() {
		return []books.Entry{arrival, t.credit()}
	}
	t.apply(&arrival)

	fee := t.entry(t.Time)
	fee.Kind = books.KindFee
	if t.Fee != nil {
		fee.Transfer(books.Fees, books.Clearing(t.ScopeID), books.Sen(*t.Fee))
	}

	back := t.entry(t.ReportedAt) // a source gives no time for it, so it is dated when it was seen (B2)
	switch t.Outcome {
	case Reversed:
		back.Kind = books.KindReversal
		back.Add(arrival.Negated())
		back.Add(fee.Negated())
	case Refunded:
		back.Kind, back.Lines = books.KindRefund, arrival.Negated().Lines
		back.Transfer(books.Refunds, books.Sales, back.Lines[books.Sales]) // the sale stays as it was (R1)
		back.Count(books.RefundsCount, 1)
		back.Count(books.RefundsAmount, t.Amount)
	}
	return []books.Entry{arrival, t.credit(), fee, back}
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
		e.Count(books.InboxAmount, t.Amount)
	case t.Outcome == Dismissed:
		e.Count(books.DismissedCount, 1)
		e.Count(books.DismissedAmount, t.Amount)
	}
}

// apply debits the store's clearing with the money, and credits what it was for.
func (t *Transaction) apply(e *books.Entry) {
	credit := func(account books.Account, amount int64) {
		e.Transfer(books.Clearing(t.ScopeID), account, books.Rupiah(amount))
	}
	takings := t.Amount
	switch paid := t.Booking.Paid; t.standing() {
	case Settled:
		takings -= t.Excess()
		e.Kind = books.KindSale
		account := books.Sales
		if paid.TopUp {
			e.Kind, account = books.KindTopUp, books.Adjustments // which its credit takes out again
		}
		credit(account, paid.Price)
		credit(books.Suffixes, takings-paid.Price)
		credit(books.Unapplied, t.Excess())
		e.Count(books.TakingsSuffixes, takings-paid.Price)
		e.Count(books.ExcessAmount, t.Excess())
	case Sale:
		e.Kind = books.KindSale
		credit(books.Sales, t.Amount)
	case Dismissed:
		e.Kind = books.KindDismissal
		credit(books.Other, t.Amount)
	default:
		e.Kind = books.KindReceipt
		credit(books.Unapplied, t.Amount)
	}
	if t.standing().InTakings() {
		e.Count(books.TakingsCount, 1)
		e.Count(books.TakingsAmount, takings)
	}
}

// credit is the wallet's side of a top-up. While the money stands, the two sides are one entry from clearing to wallets.
// If the money is taken from under a credit, what remains is an adjustment: the merchant's own money in a wallet.
func (t *Transaction) credit() books.Entry {
	e := t.entry(t.Time)
	e.Transfer(books.Adjustments, books.Wallets, books.Rupiah(t.Booking.Credited))
	return e
}

// notePaid copies what the books need of the payment that the transaction settles. credits says whether it pays it now.
func (t *Transaction) notePaid(p payments.Payment, credits bool) {
	paid := paidFor{Price: p.PriceIn(t.Amount), TopUp: p.IntoWallet(), Reference: p.Reference, Till: p.Till}
	t.Booking.Paid = paid
	if credits && paid.TopUp {
		t.Booking.Credited += paid.Price
	}
}

// book completes the booking of each transaction that a decision stores, and returns the writes that tell the books.
func (s *Service) book(ctx context.Context, d *decision) ([]table.Write, error) {
	var writes []table.Write
	for _, r := range []*revision{&d.revision, d.alias} {
		if r == nil {
			continue
		}
		var told []books.Entry
		before, after := r.before, &r.after
		if before.Booking.Told {
			told = before.story()
		} else if err := before.recallPayment(ctx, s.Table); err != nil {
			return nil, err
		}

		after.Booking = before.Booking
		after.Booking.Told = true
		if after.wentBack() && !before.wentBack() {
			after.Booking.Stood = before.Outcome
		}
		if after.Outcome == Settled && (before.Outcome != Settled || before.PaymentID != after.PaymentID) {
			after.notePaid(d.about, d.payment.Moved())
		}
		writes = append(writes, books.Correct(told, after.story(), s.Now())...)
	}
	return writes, nil
}
