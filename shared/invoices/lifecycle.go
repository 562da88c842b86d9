package invoices

import (
	"time"

	"lunas/shared/payments"
	"lunas/shared/platform/clock"
)

// Status is where an invoice stands.
type Status string

// The statuses. Paid is final. Expired and Cancelled can still become Paid, by money for the whole amount.
const (
	Open      Status = "OPEN"
	Paid      Status = "PAID"
	Expired   Status = "EXPIRED"
	Cancelled Status = "CANCELLED"
)

var statuses = []Status{Open, Paid, Expired, Cancelled}

// fact is something established about an invoice.
type fact int

const (
	covered      fact = iota // by points and wallets alone
	moneyMatched             // to an attempt, by Lunas
	moneyApplied             // to an attempt, by a person
	timeRanOut               // and no outcome is unknown (I3)
	withdrawn                // likewise
)

// lifecycle is the state machine. A fact that a status does not list changes nothing, and a status that is not listed is final (I1).
var lifecycle = map[Status]map[fact]Status{
	Open: {
		covered:      Paid,
		moneyMatched: Paid,
		moneyApplied: Paid,
		timeRanOut:   Expired,
		withdrawn:    Cancelled,
	},
	Expired: {
		moneyMatched: Paid,
		moneyApplied: Paid,
	},
	Cancelled: {
		moneyApplied: Paid,
	},
}

// step applies a fact. Every ending decides the tenders that stand, and withdraws the attempts that are left.
func (inv *Invoice) step(f fact, now time.Time) {
	next, allowed := lifecycle[inv.Status][f]
	if !allowed {
		return
	}
	if inv.Status == Open {
		inv.EndedAt = now
	}
	inv.Status = next
	inv.Attempts.withdrawAll()
	for i := range inv.Tenders {
		t := &inv.Tenders[i]
		if next != Paid {
			t.undo()
		} else if t.Status == held {
			t.Status = captured
		}
	}
}

// advance takes the step that an open invoice's tenders and the time call for, if any.
func (inv *Invoice) advance(now time.Time) {
	if inv.Status == Open && clock.IsFuture(inv.CreatedAt, now) { // it was made while the clock ran ahead
		inv.CreatedAt, inv.ExpiresAt = now, now.Add(inv.ExpiresAt.Sub(inv.CreatedAt))
	}
	cancelAsked := !inv.CancelAskedAt.IsZero()
	switch {
	case inv.Status != Open || inv.hasPending():
	case inv.Due() == 0 && !cancelAsked:
		inv.PaidAt = now
		inv.step(covered, now)
	case len(inv.Attempts.Live) > 0: // its buyer may have paid (I3)
	case cancelAsked:
		inv.step(withdrawn, now)
	case inv.closing(now):
		inv.step(timeRanOut, now)
	}
}

// closing reports whether an open invoice takes no more tenders, and only waits for an outcome.
func (inv *Invoice) closing(now time.Time) bool {
	return inv.Status == Open && (!inv.CancelAskedAt.IsZero() || !now.Before(inv.ExpiresAt))
}

// requireOpen rejects a new tender or attempt on an invoice that takes none.
func (inv *Invoice) requireOpen(now time.Time) error {
	switch {
	case inv.Status == Paid:
		return inv.alreadyPaid()
	case inv.Status == Cancelled || !inv.CancelAskedAt.IsZero():
		return ErrEnded.Because("invoice_cancelled", `invoice "{reference}" has been cancelled`, inv.Reference)
	case inv.Status == Expired || inv.closing(now):
		return ErrEnded.Because("invoice_expired", `the time to pay invoice "{reference}" is over`, inv.Reference)
	default:
		return nil
	}
}

func (inv *Invoice) alreadyPaid() error {
	return payments.ErrAlreadyPaid.Because("invoice_paid", `invoice "{reference}" has been paid`, inv.Reference)
}

func factOf(p payments.Payment) fact {
	if p.PaidByHand {
		return moneyApplied
	}
	return moneyMatched
}

// rejectionOf says why the invoice cannot use the money that would pay one of its attempts, or nil if it can (I4).
func (inv *Invoice) rejectionOf(paid payments.Payment) error {
	_, allowed := lifecycle[inv.Status][factOf(paid)]
	switch {
	case inv.Status == Paid:
		return inv.alreadyPaid()
	case !allowed:
		return payments.ErrNotPayable.Because("invoice_cancelled", `invoice "{reference}" has been cancelled`, inv.Reference)
	case inv.Status != Open && paid.Amount != inv.Amount:
		return payments.ErrNotPayable.Because("tenders_undone", `invoice "{reference}" has ended, and its other tenders have gone back; refund this money`, inv.Reference)
	case paid.Short(paid.PaidAmount):
		return ErrUnderpaid.Because("invoice_underpaid", "{amount} is less than the {due} due, and an invoice is paid only in full", paid.PaidAmount, paid.Amount)
	default:
		return nil
	}
}

// pay takes an attempt's money, which rejectionOf has allowed. The attempt was for all that earlier tenders
// had left. QRIS cannot be undone, so any tender that came after it is undone instead (I1).
func (inv *Invoice) pay(paid payments.Payment, now time.Time) {
	room := inv.Amount - paid.Amount
	for i := range inv.Tenders {
		t := &inv.Tenders[i]
		if room == 0 {
			t.undo()
		} else if t.Status.stands() {
			room -= t.Amount
		}
	}
	inv.add(Tender{Type: QRIS, Reference: paid.Reference, Status: captured, Amount: paid.Amount, At: paid.CreatedAt, PaymentID: paid.ID})
	inv.PaidAt = paid.PaidAt
	inv.step(factOf(paid), now)
}
