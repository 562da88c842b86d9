package deductions

import (
	"context"
	"errors"
	"log/slog"
	"time"

	"lunas/shared/platform/actor"
	"lunas/shared/platform/reject"
	"lunas/shared/points/cp"
	"lunas/shared/points/link"
)

// Deduct asks for points to be taken off a receipt.
type Deduct struct {
	MemberID  string
	CP        cp.Amount
	Ref       string // unique across members and outlets
	InvoiceNo string
	Cashier   string
	Owner     Owner // zero for a till's own receipt
}

// Deduct takes the points once, however often it is called with one reference. It returns no error only if they
// are deducted. After ErrOutcomeUnknown, or an error that is no rejection, they may be: a job then finds out.
func (s *Service) Deduct(ctx context.Context, by actor.Actor, asked Deduct) (Result, error) {
	memberID, err := link.MemberID(asked.MemberID)
	if err != nil {
		return Result{}, err
	}
	if err := requireAboveZero(asked.CP); err != nil {
		return Result{}, err
	}
	asked.MemberID = memberID
	return s.serve(ctx, by, s.host.NewCall(by, link.OpDeduct, memberID, asked.Ref), func(ctx context.Context, r *request) (Result, error) {
		d, err := s.deduct(ctx, r, asked)
		if err != nil {
			return Result{}, err
		}
		if err := d.rejection(s.Now()); err != nil {
			return Result{}, err
		}
		return d.result(d.deduction(), !r.sent, s.Now()), nil
	})
}

// deduct starts as if the reference were new, which spares a read: if it is not, the failed condition says what it holds.
func (s *Service) deduct(ctx context.Context, r *request, asked Deduct) (d *Deduction, err error) {
	d = &Deduction{ID: idOf(asked.Ref)}
	for range maxRounds {
		if d.accepts(r.by, asked) && !d.voided() && d.Deduct.stateAt(s.Now()) == unknown {
			if err := s.lookUp(ctx, r, d.deduction()); err != nil {
				return nil, err
			}
		}
		if !d.accepts(r.by, asked) {
			return nil, reject.Reused(asked.Ref)
		}
		if d.voided() || !d.Deduct.sendable() {
			return d, nil
		}
		if d.unused() {
			d.receipt, d.Owner = asked.receipt(), asked.Owner
			d.Outlet, d.By = r.by.Outlet, authorOf(r.by, asked.Cashier, "")
		}
		err = s.send(ctx, r, d.deduction())
		if !errors.Is(err, errOvertaken) {
			return d, err
		}
	}
	if d.Deduct.sendable() && !d.voided() {
		slog.ErrorContext(ctx, "a deduction could not be stored", "ref", asked.Ref, "error", err)
		return nil, notDeducted("Lunas could not store the request")
	}
	return nil, err
}

func (asked Deduct) receipt() receipt {
	return receipt{Ref: asked.Ref, MemberID: asked.MemberID, CP: asked.CP, InvoiceNo: asked.InvoiceNo}
}

// accepts reports whether the request may use the reference: it is free, or this is a repeat.
func (d *Deduction) accepts(by actor.Actor, asked Deduct) bool {
	if d.unused() {
		return !d.voided() || d.MemberID == asked.MemberID // a void that came first named only the member
	}
	return d.receipt == asked.receipt() && d.Owner.ID == asked.Owner.ID && link.MaySee(by, d.Outlet)
}

// rejection is what a caller is told, unless the points have been deducted.
func (d *Deduction) rejection(now time.Time) error {
	switch state := d.Deduct.stateAt(now); {
	case d.voided():
		return ErrVoided.Because("deduction_voided", `"{ref}" has been voided; a new deduction takes a new ref`, d.Ref).In("ref")
	case state == done:
		return nil
	case state == running:
		return errLocked
	case state == unknown:
		return OutcomeUnknown(d.Deduct.Reason)
	case state == notSent:
		return notDeducted(d.Deduct.Reason)
	case d.Deduct.Refusal == noMember:
		return reject.Missing("member", d.MemberID)
	default:
		return ErrInsufficient.Because("too_few_points", "member {memberId} has fewer than {cp} points", d.MemberID, d.CP).In("cp")
	}
}

// OutcomeUnknown is the answer to a deduction that may have been made.
func OutcomeUnknown(cause string) *reject.Error {
	return ErrOutcomeUnknown.Because("deduction_unknown",
		"the points may have been deducted ({cause}); repeat the request with the same ref, or void it", cause)
}

func notDeducted(cause string) error {
	return reject.Unavailable.Because("deduction_not_sent", "nothing was deducted: {cause}", cause)
}
