package payments

import (
	"time"

	"lunas/shared/platform/reject"
)

// Status is where a payment stands.
type Status string

// The statuses. Paid is final. Expired and Cancelled can still become Paid, when late money is applied.
const (
	Creating  Status = "CREATING"
	Pending   Status = "PENDING"
	Paid      Status = "PAID"
	Expired   Status = "EXPIRED"
	Failed    Status = "FAILED"
	Cancelled Status = "CANCELLED"
)

var statuses = []Status{Creating, Pending, Paid, Expired, Failed, Cancelled}

// Live reports whether the payment is still waiting, for its total or for the buyer.
func (s Status) Live() bool { return s == Creating || s == Pending }

// fact is something established about a payment.
type fact int

const (
	issued       fact = iota // its method gave it a code
	notIssued                // its method could not
	moneyMatched             // by Lunas
	moneyApplied             // by a person
	noMoneyCame              // in its whole window, as far as its source has shown
	withdrawn                // by whoever asked for it
)

// lifecycle is the state machine. A fact that a status does not list came late
// or twice, and changes nothing. A status that is not listed is final (Q8).
var lifecycle = map[Status]map[fact]Status{
	Creating: {
		issued:    Pending,
		notIssued: Failed,
		withdrawn: Cancelled,
	},
	Pending: {
		moneyMatched: Paid,
		moneyApplied: Paid,
		noMoneyCame:  Expired,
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

// Change is a payment's step through its lifecycle. Service.Commit stores it.
type Change struct {
	Was     Status
	Payment Payment // after the step
	// Reservation spares a read, if the caller has that of a payment which was pending.
	Reservation Reservation
}

// Moved reports whether the lifecycle allowed the step. It is false of the zero Change.
func (c Change) Moved() bool { return c.Payment.Status != c.Was }

// step applies a fact. If that moves the payment, fill adds what else is now known of it.
func (p Payment) step(f fact, now time.Time, fill func(*Payment)) Change {
	was := p.Status
	next, allowed := lifecycle[was][f]
	if !allowed {
		return Change{Was: was, Payment: p}
	}
	p.Status = next
	if was.Live() && !next.Live() {
		p.QR, p.StaticQR, p.EndedAt = "", "", now
	}
	if fill != nil {
		fill(&p)
	}
	return Change{Was: was, Payment: p}
}

// Code is what a method gives the buyer to pay, and the time in which it counts.
type Code struct {
	Total                        int64
	QR, StaticQR                 string
	OpensAt, ExpiresAt, ClosesAt time.Time
	SettlesLateFrom              time.Time
}

// Issue gives the payment its code, for no longer than its owner allows.
func (p Payment) Issue(code Code, now time.Time) Change {
	if over := code.ExpiresAt.Sub(p.NotAfter); !p.NotAfter.IsZero() && over > 0 {
		code.ExpiresAt, code.ClosesAt = p.NotAfter, code.ClosesAt.Add(-over)
	}
	return p.step(issued, now, func(p *Payment) {
		p.Total, p.QR, p.StaticQR = code.Total, code.QR, code.StaticQR
		p.OpensAt, p.ExpiresAt, p.ClosesAt, p.SettlesLateFrom = code.OpensAt, code.ExpiresAt, code.ClosesAt, code.SettlesLateFrom
	})
}

// Fail ends a payment that can be given no code.
func (p Payment) Fail(why *reject.Error, now time.Time) Change {
	return p.step(notIssued, now, func(p *Payment) { p.Failure, p.FailureReason = why.Message, why.Reason })
}

// Expire ends a payment for which no money came in time.
func (p Payment) Expire(now time.Time) Change { return p.step(noMoneyCame, now, nil) }

// Cancel ends a payment that is no longer wanted.
func (p Payment) Cancel(now time.Time) Change { return p.step(withdrawn, now, nil) }

// Money is a transaction that pays a payment.
type Money struct {
	TransactionID string
	Amount        int64
	At            time.Time
	ByHand        bool // a person applied it
}

// Pay settles the payment.
func (p Payment) Pay(money Money, now time.Time) Change {
	how := moneyMatched
	if money.ByHand {
		how = moneyApplied
	}
	return p.step(how, now, func(p *Payment) { p.take(money) })
}

func (p *Payment) take(money Money) {
	p.PaidAt, p.PaidAmount, p.TransactionID, p.PaidByHand, p.ListedAsPaid = money.At, money.Amount, money.TransactionID, money.ByHand, true
}
