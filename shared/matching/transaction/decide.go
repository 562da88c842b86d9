package transaction

import (
	"time"

	"lunas/shared/payments"
	"lunas/shared/platform/audit"
	"lunas/shared/platform/table"
	"lunas/shared/scopes"
)

// Evidence is all that a decision about one observation rests on. A transaction or a payment in it may be absent.
type Evidence struct {
	Counters scopes.Counters
	// Named is the transaction that the observation's id names, and Paired the one that it is already a second name for.
	Named, Paired Transaction
	// Unreported is the earliest sale of the amount that the source has yet to report. Repeated is one that it has reported in these words.
	Unreported, Repeated Transaction
	// Overtaken is a sale that a notification may be of, though another sale's came first and was taken for it.
	Overtaken Transaction
	// Stranded is another sale's notification, which was taken for new money because the observation's sale was not yet known.
	Stranded Transaction
	// Rival is the payment that a notification would be for, if it were not of the unreported sale.
	Rival payments.Payment
	// Holder is the last payment on the money's total whose window opened before it. For money that has gone back, it is the one that it named.
	Holder payments.Payment
	// WalkIn is set if the store books counter sales, and no unpaid payment resembles the money.
	WalkIn bool
}

// Revision is a transaction as it is stored, which it may not yet be, and as it will be.
type Revision struct{ Before, After Transaction }

// Unchanged starts a revision of a transaction as it was read.
func Unchanged(t Transaction) Revision { return Revision{t, t} }

// Unsettles reports whether a payment loses the money that had paid it, other than by a refund.
func (r Revision) Unsettles() bool { return r.Before.Paid() != "" && r.After.Paid() == "" }

// Decision is what an observation, or a person, changes.
type Decision struct {
	Revision // of the money
	// Judged is set if its outcome is to be decided afresh.
	Judged bool
	// Alias, if set, is another row of the same money, and usually becomes its second name.
	Alias *Revision
	// LookAgain is set if the money shows that a notification was stranded. A later command seeks
	// that afresh, since the sales of one statement all find the same one until it is dealt with.
	LookAgain bool
	// About is the payment that the money names, if that has been read.
	About payments.Payment
	// Unsettled is the payment that the money had settled, if it turns out to be another store's.
	Unsettled payments.Payment
	// Payment has moved if the money settles it.
	Payment payments.Change
	// Act is set if a person decided.
	Act audit.Entry
	// Repaid is the payment, already PAID, whose confirmation the money replaces.
	Repaid *payments.Payment
	// LeftInWallet is what a wallet must still give up of a refund that 0.1.0 saw.
	LeftInWallet int64
}

// Decide is the whole of matching, and is pure.
func Decide(e Evidence, o Observation, now time.Time) Decision { return Judge(Merge(e, o), e, now) }

// Judge is the second half of Decide: what becomes of the money, if that is to be decided afresh.
func Judge(d Decision, e Evidence, now time.Time) Decision {
	if !d.Judged {
		return d
	}
	d.About = e.Holder
	switch t := &d.After; {
	case t.State == RowFailed && (d.Before.Outcome.InTakings() || len(t.Refunds) > 0):
		t.Outcome = Reversed // it keeps its payment, which stays PAID
	case !t.IsMoney():
		t.Outcome, t.PaymentID = Ignored, ""
	case t.State == RowRefunded:
		t.Outcome = Refunded // it too keeps its payment
	default:
		t.File(Match(*t, e.Holder), e.Holder)
		if t.Outcome == Settled && t.refundedByPerson() {
			t.Outcome = Late // what is left of it is for a person to apply
		} else if t.Outcome == Settled {
			t.SettledFrom, t.SettledUnder = e.Holder.OpensAt, ""
			if d.Alias != nil && d.Before.Exists() {
				t.SettledUnder = d.Alias.After.ID
			}
			d.Settle(e.Holder, now)
		} else if t.mayBeCounterSale() && e.WalkIn {
			t.Outcome = Sale
		}
	}
	return d
}

// File gives the transaction an outcome, with the payment that this names.
func (t *Transaction) File(outcome Outcome, holder payments.Payment) {
	t.Outcome, t.PaymentID, t.AbovePrice, t.RefundedFirst = outcome, holder.ID, 0, 0
	if outcome == Unmatched {
		t.PaymentID = ""
	}
}

// mayBeCounterSale reports whether it is sure money that names no payment, and that nobody has put in question.
func (t *Transaction) mayBeCounterSale() bool {
	return t.Outcome == Unmatched && t.Certain() && t.Amount > 0 && t.Reopened == 0 && !t.Retracted
}

// Settle pays a payment with the money.
func (d *Decision) Settle(p payments.Payment, now time.Time) {
	t := &d.After
	t.Outcome, t.PaymentID, t.AbovePrice = Settled, p.ID, t.applied()-p.PriceIn(t.applied())
	d.About, d.Payment = p, p.Pay(t.Money(t.Resolution != nil), now)
}

// Consequences returns what commits with a decision besides its transactions, their index and journal entries, and its payment.
func (d Decision) Consequences(now time.Time) []table.Write {
	writes := append(announce(d, now), d.Act.Writes()...)
	for _, r := range d.Revisions() {
		writes = append(writes, flagMisplaced(r, now)...)
		writes = append(writes, flagUnbacked(r, now)...)
		writes = append(writes, flagDisputed(r, now)...)
	}
	if d.Repaid != nil {
		writes = append(writes, table.Put(d.Repaid))
	}
	return writes
}

// Revisions returns every transaction that the decision stores.
func (d Decision) Revisions() []Revision {
	if d.Alias == nil {
		return []Revision{d.Revision}
	}
	return []Revision{d.Revision, *d.Alias}
}

// Money is what the transaction would pay a payment.
func (t *Transaction) Money(byHand bool) payments.Money {
	return payments.Money{TransactionID: t.ID, Amount: t.applied(), At: t.Time, ByHand: byHand}
}

// MoneyLeft is what a person can apply of a row in the inbox.
func (t Transaction) MoneyLeft() payments.Money {
	t.RefundedFirst = t.Refunded()
	return t.Money(true)
}
