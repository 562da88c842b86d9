package deductions

import (
	"context"
	"errors"
	"time"

	"lunas/shared/platform/actor"
	"lunas/shared/platform/reject"
	"lunas/shared/platform/table"
	"lunas/shared/points/link"
)

// tillDays is how long a till may give a receipt's points back. After that it takes an admin.
const tillDays = 31

// reversalPlan is a void or a return that has been added to its deduction in memory, unless it is a repeat.
type reversalPlan struct {
	movement
	repeat bool
	with   []table.Write // to be committed with it
}

// giveBack stores the reversal that plan decides on and takes it as far as it can. If it is overtaken, it plans again.
func (s *Service) giveBack(ctx context.Context, r *request, plan func() (reversalPlan, error)) (Result, error) {
	var lost, unanswered error
	for range maxRounds {
		p, err := plan()
		if err == nil {
			err = s.carryOut(ctx, r, p)
		}
		switch {
		case err == nil:
			m, _ := p.of.movement(p.hostRef)
			return p.of.result(m, p.repeat, s.Now()), nil
		case errors.Is(err, errOvertaken) && !table.Lost(err):
			lost, unanswered = err, err
		case table.Lost(err):
			lost = err
		case errors.Is(err, ErrLocked) && unanswered != nil:
			return Result{}, unanswered // LOCKED says that nothing was stored, and that commit may yet land
		default:
			return Result{}, err
		}
	}
	return Result{}, lost
}

func (s *Service) carryOut(ctx context.Context, r *request, p reversalPlan) error {
	d := p.of
	if p.repeat {
		return s.advance(ctx, r, d)
	}
	if current, open := d.current(); open && current.hostRef == p.hostRef {
		return s.send(ctx, r, current, p.with...) // which stores it only with the lock, so LOCKED changes nothing
	}
	if err := s.Table.Commit(ctx, append(r.save(d, s.Now()), p.with...)...); err != nil {
		return err
	}
	return s.advance(ctx, r, d)
}

// requireAccess keeps a reversal to the deduction's own outlet, and to its owner if it has one.
func (d *Deduction) requireAccess(by actor.Actor, owner Owner) error {
	if !link.MaySee(by, d.Outlet) {
		return reject.Missing("deduction", d.Ref)
	}
	if d.Owner.ID == owner.ID {
		return nil
	}
	if d.Owner.ID == "" {
		return reject.Reused(d.Ref)
	}
	return reject.Forbidden.Because("deduction_has_owner", "these points are part of {owner}, which alone can give them back", d.Owner.ID)
}

// requireInTime keeps a till from giving back the points of a sale that was closed long ago.
func (d *Deduction) requireInTime(by actor.Actor, now time.Time) error {
	if by.Role == actor.POS && d.Owner.ID == "" && d.Deduct.State == done && now.Sub(d.At) > tillDays*24*time.Hour {
		return reject.Forbidden.Because("receipt_too_old", "a till can give points back for {days} days after a receipt; ask an admin", tillDays)
	}
	return nil
}
