package matching

import (
	"time"

	"lunas/shared/payments"
	"lunas/shared/scopes"
)

// evidence is all that a decision about one observation rests on.
type evidence struct {
	counters scopes.Counters
	// named is the transaction that the observation's id names. It may not exist.
	named Transaction
	// twin is the same money under another name. It may not exist.
	twin Transaction
	// holder is the last payment on the money's total whose window opened before it. It may not exist.
	holder payments.Payment
}

// revision is a transaction as it is stored, which it may not yet be, and as it will be.
type revision struct{ before, after Transaction }

// decision is what an observation, or a person, changes.
type decision struct {
	revision // of the money
	// judged is set if its outcome was decided afresh.
	judged bool
	// alias, if set, is a second name for the money.
	alias *revision
	// payment has moved if the money settles it.
	payment payments.Change
}

// decide is the whole of matching, and is pure.
func decide(e evidence, o Observation, now time.Time) decision {
	d := merge(e, o)
	if !d.judged {
		return d
	}
	switch t := &d.after; {
	case !t.inRupiah() || t.State == RowPending || t.State == RowFailed:
		t.Outcome, t.PaymentID = Ignored, ""
	case t.State == RowRefunded:
		t.Outcome = Refunded // it keeps its payment, which stays PAID
	default:
		t.Outcome, t.PaymentID = match(*t, e.holder), e.holder.ID
		if t.Outcome == Unmatched {
			t.PaymentID = ""
		}
		if t.Outcome == Settled {
			d.settle(e.holder, now)
		}
	}
	return d
}

// merge is the first half of decide: which transaction the observation is of, and what is then known of it.
func merge(e evidence, o Observation) decision {
	named := revision{e.named, e.named}
	named.after.take(o, e.counters)
	switch {
	case !e.twin.Exists():
		return decision{revision: named, judged: e.named.revisedBy(o)}
	case pairedByMistake(e, o):
		named.after.SameAs, named.after.Outcome = "", Unmatched
		return decision{revision: named, judged: true}
	default:
		named.after.SameAs, named.after.Outcome = e.twin.ID, ""
		twin := revision{e.twin, e.twin}
		twin.after.take(o, e.counters)
		return decision{revision: twin, judged: e.twin.revisedBy(o), alias: &named}
	}
}

// pairedByMistake reports whether the observation's source turns out to have an id for each of a pair.
func pairedByMistake(e evidence, o Observation) bool {
	return e.named.SameAs != "" && !e.named.reportedBy(o.Source) && e.twin.reportedBy(o.Source) && e.named.Amount == o.Row.Amount
}

// settle pays a payment with the money.
func (d *decision) settle(p payments.Payment, now time.Time) {
	t := &d.after
	t.Outcome, t.PaymentID, t.Suffix = Settled, p.ID, max(0, t.Amount-p.Amount)
	d.payment = p.Pay(payments.Money{TransactionID: t.ID, Amount: t.Amount, At: t.Time, ByHand: t.Resolution != nil}, now)
}
