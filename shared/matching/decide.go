package matching

import (
	"cmp"
	"fmt"
	"time"

	"lunas/shared/payments"
	"lunas/shared/platform/audit"
	"lunas/shared/scopes"
)

// evidence is all that a decision about one observation rests on. A transaction or a payment in it may be absent.
type evidence struct {
	counters scopes.Counters
	// named is the transaction that the observation's id names, and paired the one that it is already a second name for.
	named, paired Transaction
	// unreported is the earliest sale of the amount that the source has yet to report. repeated is one that it has reported in these words.
	unreported, repeated Transaction
	// overtaken is a sale that a notification may be of, though a later one was forwarded first and was taken for it.
	overtaken Transaction
	// rival is the payment that a notification would be for, if it were not of the unreported sale.
	rival payments.Payment
	// holder is the last payment on the money's total whose window opened before it. For money that has gone back, it is the one that it named.
	holder payments.Payment
	// walkIn is set if the store books counter sales, and no unpaid payment resembles the money.
	walkIn bool
}

// revision is a transaction as it is stored, which it may not yet be, and as it will be.
type revision struct{ before, after Transaction }

// decision is what an observation, or a person, changes.
type decision struct {
	revision // of the money
	// judged is set if its outcome is to be decided afresh.
	judged bool
	// alias, if set, is a second name for the money.
	alias *revision
	// about is the payment that the money names, if that has been read.
	about payments.Payment
	// unsettled is the payment that the money had settled, if a person moves it to another store.
	unsettled payments.Payment
	// payment has moved if the money settles it.
	payment payments.Change
	// act is set if a person decided.
	act audit.Entry
	// repaid is the payment, already PAID, whose confirmation the money replaces.
	repaid *payments.Payment
	// leftInWallet is what a wallet must still give up of a refund that 0.1.0 saw.
	leftInWallet int64
}

// decide is the whole of matching, and is pure.
func decide(e evidence, o Observation, now time.Time) decision {
	d := merge(e, o)
	if !d.judged {
		return d
	}
	d.about = e.holder
	switch t := &d.after; {
	case t.State == RowFailed && (d.before.Outcome.InTakings() || len(t.Refunds) > 0):
		t.Outcome = Reversed // it keeps its payment, which stays PAID
	case !t.isMoney():
		t.Outcome, t.PaymentID = Ignored, ""
	case t.State == RowRefunded:
		t.Outcome = Refunded // likewise
	default:
		t.file(match(*t, e.holder), e.holder)
		if t.Outcome == Settled && t.refundedByPerson() {
			t.Outcome = Late // what is left of it is for a person to apply
		} else if t.Outcome == Settled {
			t.SettledFrom = e.holder.OpensAt
			d.settle(e.holder, now)
		} else if t.mayBeCounterSale() && e.walkIn {
			t.Outcome = Sale
		}
	}
	return d
}

// merge is the first half of decide: which transaction the observation is of, and what is then known of it.
func merge(e evidence, o Observation) decision {
	named := revision{e.named, e.named}
	moves := e.named.moves(o)
	if moves {
		named.after.moveTo(e.counters)
	} else if e.named.misplaced(o) {
		named.after.BelongsTo = o.ScopeID
	}
	named.after = named.after.after(o, e.counters)

	twin := e.twin(o)
	switch {
	case twin.Exists():
		named.after.SameAs, named.after.Outcome, named.after.PaymentID = twin.ID, "", ""
		after := twin.after(o, e.counters)
		if !twin.reportedBy(o.Source) && after.reportedBy(o.Source) {
			after.Sources[len(after.Sources)-1].Under = named.after.ID
		}
		return decision{revision: revision{twin, after}, judged: twin.revisedBy(o), alias: &named}
	case e.ambiguous(o) || e.overtaken.Exists():
		named.after.Doubtful = true
		named.after.Text = fmt.Sprintf("It may be a late notification of %s. | %s", cmp.Or(e.unreported.ID, e.overtaken.ID), o.Row.Text)
		return decision{revision: named, judged: true}
	default:
		if e.named.disprovedBy(o) {
			named.after.forgetName(o.Source)
		}
		parted := named.after.SameAs != ""
		named.after.SameAs = ""
		return decision{revision: named, judged: moves || parted || e.named.revisedBy(o)}
	}
}

// twin returns the transaction that is the same money under another name (Q5).
func (e evidence) twin(o Observation) Transaction {
	switch {
	case e.paired.Exists() && !e.paired.partedFrom(e.named) && !e.named.moves(o) && !e.pairedByMistake(o):
		return e.paired
	case o.fromPhone() && e.unreported.Exists() && !e.ambiguous(o):
		return e.unreported
	case e.repeated.Exists() || o.fromPhone():
		return e.repeated
	default:
		return e.unreported
	}
}

// ambiguous reports whether a notification could be of an earlier sale, and could also be new money that pays a payment.
func (e evidence) ambiguous(o Observation) bool {
	asNew := e.named.after(o, e.counters)
	return o.fromPhone() && e.unreported.Exists() && match(asNew, e.rival) == Settled
}

// pairedByMistake reports whether the observation's source turns out to have an id for each of a pair.
func (e evidence) pairedByMistake(o Observation) bool {
	return !e.named.inOtherStore(o) && !e.named.reportedBy(o.Source) && e.paired.reportedBy(o.Source) && e.named.Amount == o.Row.Amount
}

// file gives the transaction an outcome, with the payment that this names.
func (t *Transaction) file(outcome Outcome, holder payments.Payment) {
	t.Outcome, t.PaymentID, t.AbovePrice, t.RefundedFirst = outcome, holder.ID, 0, 0
	if outcome == Unmatched {
		t.PaymentID = ""
	}
}

// mayBeCounterSale reports whether it is sure money that names no payment, and that nobody has put in question.
func (t *Transaction) mayBeCounterSale() bool {
	return t.Outcome == Unmatched && t.certain() && t.Amount > 0 && t.Reopened == 0 && !t.Retracted
}

// settle pays a payment with the money.
func (d *decision) settle(p payments.Payment, now time.Time) {
	t := &d.after
	t.Outcome, t.PaymentID, t.AbovePrice = Settled, p.ID, t.applied()-p.PriceIn(t.applied())
	d.about, d.payment = p, p.Pay(t.money(t.Resolution != nil), now)
}
