package invoices

import (
	"context"
	"errors"
	"slices"
	"time"

	"lunas/shared/platform/actor"
	"lunas/shared/platform/clock"
	"lunas/shared/platform/jobs"
	"lunas/shared/platform/reject"
	"lunas/shared/platform/table"
	"lunas/shared/points/deductions"
	"lunas/shared/points/link"
	"lunas/shared/wallet"
)

// followUpJob does for an invoice whatever no request does: it expires it, learns of its points, and finishes what it has undone.
var followUpJob = jobs.Kind{Name: "follow-up-invoice", Queue: wallet.JobQueue}

const (
	// deductionTime is longer than a request runs. Points that have not been sent by then never will be.
	deductionTime = 30 * time.Second
	// sendingTime is how long one run goes on starting voids and returns, each of which may wait for a host that hangs.
	sendingTime = 2 * time.Second
)

// owes reports whether an attempt or some points have been given up, and are not undone yet.
func (inv *Invoice) owes() bool {
	return slices.ContainsFunc(inv.Attempts.Live, func(a liveAttempt) bool { return a.Withdrawn }) ||
		slices.ContainsFunc(inv.Tenders, Tender.owed)
}

// jobWrite leaves the invoice the job that it needs. Only what it owes, and no request follows up, costs a message.
func (inv *Invoice) jobWrite(now time.Time, followedUp bool) table.Write {
	switch {
	case inv.owes() && followedUp:
		return followUpJob.Backstop(inv.ID, now, nil)
	case inv.owes():
		return followUpJob.At(inv.ID, now)
	case inv.hasPending():
		return followUpJob.Backstop(inv.ID, now.Add(deductionTime), nil)
	case inv.Status == Open:
		return followUpJob.Backstop(inv.ID, inv.ExpiresAt, nil)
	default:
		return followUpJob.Cancel(inv.ID)
	}
}

func (s *Service) runFollowUp(ctx context.Context, job jobs.Job) (time.Time, error) {
	c, err := s.followUp(ctx, link.Job("invoice"), job.Subject, learner{byJob: true})
	if err != nil {
		return jobs.Done, err
	}
	now := s.Now()
	switch {
	case c.owes() || c.hasPending():
		return now.Add(jobs.Backoff(job.Attempts, 5*time.Second, 5*time.Minute)), nil
	case c.closing(now):
		return now.Add(time.Hour), nil // the commit that ends its last attempt ends it too
	case c.Status == Open:
		return c.ExpiresAt, nil
	default:
		return jobs.Done, nil
	}
}

// followUp takes an invoice as far as it can go now. Its attempts go first, since it undoes no tender until they have ended (I3).
func (s *Service) followUp(ctx context.Context, by actor.Actor, id string, l learner) (*change, error) {
	c, err := s.catchUp(ctx, id, l)
	if err != nil || !c.owes() {
		return c, err
	}
	cancelFailure := s.cancelWithdrawn(ctx, &c.Invoice)
	if len(c.Attempts.Live) > 0 {
		c, err = s.catchUp(ctx, id, l)
		if err != nil {
			return nil, err
		}
	}
	by.Outlet = c.Outlet
	began := time.Now()
	inTime := func() bool { return time.Since(began) < sendingTime }
	sendFailure := errors.Join(s.sendVoids(ctx, by, c, inTime), s.sendReturns(ctx, by, c, inTime))
	c, err = s.catchUp(ctx, id, l)
	return c, errors.Join(err, cancelFailure, sendFailure)
}

func (s *Service) cancelWithdrawn(ctx context.Context, inv *Invoice) error {
	for _, attempt := range inv.Attempts.Live {
		if !attempt.Withdrawn {
			continue
		}
		p, err := s.payments.Payment(ctx, attempt.PaymentID)
		if err == nil {
			_, err = s.payments.Cancel(ctx, actor.Lunas, p)
		}
		if err != nil && !reject.Is(err) { // one that has been paid meanwhile has told the invoice
			return err
		}
	}
	return nil
}

// sendVoids asks for the voids that have not been stored. Once one is, the deduction's own job finishes it.
func (s *Service) sendVoids(ctx context.Context, by actor.Actor, c *change, inTime func() bool) error {
	for _, t := range c.Tenders {
		if !t.Status.awaitsVoid() || c.deductions[t.Number].VoidedAt != nil || !inTime() {
			continue
		}
		_, err := s.points.Deductions.Void(ctx, by, deductions.Void{
			MemberID: t.MemberID, Ref: c.idOf(t), Reason: "The invoice did not use them.", Cashier: c.Cashier, Owner: c.owner(),
		})
		if err != nil && !errors.Is(err, deductions.ErrLocked) {
			return err
		}
	}
	return nil
}

// learner is who reads an invoice's deductions.
type learner struct {
	byJob bool
	// answered is the number of the tender whose own request has just had its answer, if any.
	answered int
}

// catchUp stores what has become of the invoice's points, and the step that follows from that and from the time.
func (s *Service) catchUp(ctx context.Context, id string, l learner) (c *change, err error) {
	err = table.Retry(ctx, func() error {
		c, err = s.begin(ctx, id)
		if err != nil {
			return err
		}
		c.byJob, c.followedUp, c.deductions = l.byJob, l.answered == 0, map[int]deductions.LedgerRow{}
		var finished []table.Write
		for _, t := range c.before.Tenders {
			if t.Status != pending && !t.owed() {
				continue
			}
			row, err := s.points.Deductions.Find(ctx, actor.Lunas, c.idOf(t))
			if err != nil && !errors.Is(err, reject.NotFound) {
				return err
			}
			c.deductions[t.Number] = row
			writes, err := s.finishReturns(ctx, c, c.tender(t.Number))
			if err != nil {
				return err
			}
			finished = append(finished, writes...)
			c.learn(t.Number, row, t.Number == l.answered || !clock.IsRecent(t.At, s.Now(), deductionTime))
		}
		return s.commit(ctx, c, finished...)
	})
	return c, err
}

// learn moves a tender of points to where its deduction stands. The row is zero if there is none.
// requestOver says that the tender's own request will send nothing more.
func (inv *Invoice) learn(number int, row deductions.LedgerRow, requestOver bool) {
	t := inv.tender(number)
	foreign := row.Ref != "" && row.OwnerID != inv.ID // a till has used the reference for a receipt of its own
	unsent := row.Ref == "" || row.Status == deductions.StatusNotSent
	nothingTaken := foreign || row.Status == deductions.StatusRefused || row.Status == deductions.StatusVoided
	switch {
	case nothingTaken && t.Status == returning:
		t.Status = returned
	case nothingTaken:
		inv.remove(number)
	case t.Status != pending:
	case row.Status == deductions.StatusDeducted:
		t.Status = held
	case unsent && requestOver:
		t.Status = failed
	}
}
