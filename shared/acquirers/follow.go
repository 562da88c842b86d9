package acquirers

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"time"

	"lunas/shared/acquirers/charge"
	"lunas/shared/acquirers/snap"
	"lunas/shared/matching/transaction"
	"lunas/shared/payments"
	"lunas/shared/platform/cause"
	"lunas/shared/platform/jobs"
	"lunas/shared/platform/problems"
	"lunas/shared/platform/table"
)

const (
	// patience is how long after its close a payment may go without an answer before a person is told.
	patience = 15 * time.Minute
	// followFor is how long after its close the code of a payment that has ended is asked about, if no clear answer comes.
	followFor = 7 * 24 * time.Hour
)

// following is one run of a charge's job. Two may overlap, since a notification replaces the job; each commit has its conditions.
type following struct {
	*link
	payment payments.Payment
	charge  charge.Charge
	stale   bool // the records may have changed since they were read
}

// follow is the handler of charge.Job.
func (s *Service) follow(ctx context.Context, job jobs.Job) (again time.Time, err error) {
	f := &following{payment: payments.Payment{ID: job.Subject}, charge: charge.Charge{PaymentID: job.Subject}}
	if err := s.Table.Load(ctx, &f.payment); err != nil {
		return jobs.Done, err
	}
	f.link, err = s.link(ctx, f.payment.ScopeID, &f.charge)
	if err == nil && f.torn() {
		err = table.Retry(ctx, func() error { return f.reload(ctx) })
	}
	if err != nil {
		return jobs.Done, err
	}
	if f.payment.Status == payments.Creating {
		err := f.issue(ctx)
		if table.Lost(err) { // a cancel got in before the first call, and has made the job due again
			return s.Now(), nil
		}
		if err != nil {
			return jobs.Done, err
		}
		if f.wanted() {
			return f.next(), nil
		}
	}
	if f.charge.SentAt.IsZero() || !f.store.Scope.Open() {
		return jobs.Done, f.endDoubt(ctx)
	}
	return f.ask(ctx)
}

func (f *following) next() time.Time { return nextQuery(f.charge, f.skew(), f.Now()) }

// wanted reports whether the code should still be payable.
func (f *following) wanted() bool { return f.payment.Status.Live() && f.charge.CancelAskedAt.IsZero() }

// ask finds out where the code stands, and acts on that. Nothing else pays or ends a payment whose code has been shown (A2).
func (f *following) ask(ctx context.Context) (time.Time, error) {
	closes := closesAt(f.charge, f.skew())
	closed := !f.Now().Before(closes) // before the call, so that the answer is from after it
	t, err := f.query(ctx, snap.References{Ours: f.charge.Reference, Theirs: f.charge.AcquirerReference})
	if err == nil && t.Status == snap.Unpaid && !f.wanted() && !closed {
		t, err = f.withdraw(ctx, t)
	}

	neverShown := f.charge.AcquirerReference == ""
	switch {
	case unanswered(err):
		return f.inDoubt(ctx, err, closes.Add(patience))
	case err != nil:
		return jobs.Done, err
	case (t.Status == snap.Paid || t.Status == snap.Refunded) && t.Amount > 0:
		return f.record(ctx, t)
	case t.Status == snap.NotFound && neverShown:
		return f.lastLook(closed), nil // its request may still arrive
	case t.Status == snap.NotFound:
		return f.inDoubt(ctx, cause.New("no_such_transaction", "it has no such transaction"), closes)
	case t.Status == snap.Unlisted || t.Status == snap.Paying:
		return f.inDoubt(ctx, cause.New("answered_with_code", "its status is {code}", t.StatusCode.Quote()), closes)
	case t.Status == snap.Paid || t.Status == snap.Refunded || (t.Amount != 0 && t.Amount != f.payment.Amount):
		return f.inDoubt(ctx, cause.New("other_amount", "its answer does not have the payment's amount"), closes)
	case t.Status == snap.Unpaid && !closed:
		return f.next(), nil
	}

	ending := payments.Payment.Expire
	if t.Status == snap.Cancelled || !f.charge.CancelAskedAt.IsZero() {
		ending = payments.Payment.Cancel
	}
	if err := f.move(ctx, ending); err != nil {
		return jobs.Done, err
	}
	return f.lastLook(closed || t.Status == snap.Expired), f.endDoubt(ctx)
}

// lastLook has a code that ended early asked about once more when it closes, in case its end crossed a payment.
func (f *following) lastLook(closed bool) time.Time {
	if closed {
		return jobs.Done
	}
	return closesAt(f.charge, f.skew())
}

// withdraw cancels an unpaid code, and returns where it then stands.
func (f *following) withdraw(ctx context.Context, t snap.Transaction) (snap.Transaction, error) {
	err := f.call(ctx, func(s snap.Session) error { return s.Cancel(ctx, t.References) })
	switch {
	case err == nil:
		t.Status = snap.Cancelled
		return t, nil
	case errors.Is(err, snap.ErrRefused) || errors.Is(err, snap.ErrRepeated):
		return f.query(ctx, t.References) // the buyer may just have paid
	default:
		return t, err
	}
}

// record stores the money, and then whatever has gone back of it, so that a payment first seen refunded is still paid.
func (f *following) record(ctx context.Context, t snap.Transaction) (time.Time, error) {
	paid := transaction.Row{
		ProviderID: cmp.Or(f.charge.AcquirerReference, f.charge.Reference), Amount: t.Amount,
		Time: f.plausible(t.PaidAt, f.charge.SentAt), Status: string(t.StatusCode), Issuer: t.Issuer,
	}
	rows := []transaction.Row{paid}
	back, refunded := withRefunds(paid, t)
	if refunded {
		rows = append(rows, back)
	}
	for _, row := range rows {
		err := f.retry(ctx, func() error { return f.matching.RecordFor(ctx, f.store, f.payment, row) })
		if err != nil {
			return jobs.Done, err
		}
		f.stale = true
	}
	if t.Amount != f.payment.Amount && f.payment.Status.Live() {
		return f.inDoubt(ctx, cause.New("other_amount_in_inbox", "it reports Rp{reported}, which is in the inbox", t.Amount), f.Now())
	}
	// If the payment is still live, its owner could not use the money (I4). Its code is spent all the same.
	if err := f.move(ctx, payments.Payment.Cancel); err != nil {
		return jobs.Done, err
	}
	return jobs.Done, f.endDoubt(ctx)
}

// inDoubt is for an answer that decides nothing. From a given time on, a person is told of a payment that is still waiting.
func (f *following) inDoubt(ctx context.Context, why error, tellFrom time.Time) (again time.Time, err error) {
	err = f.retry(ctx, func() error {
		c, p, now := &f.charge, f.payment, f.Now()
		switch {
		case !p.Status.Live() || now.Before(tellFrom):
			return nil
		case c.DoubtSince.IsZero():
			c.DoubtSince, c.CancelAskedAt = now, time.Time{} // a cancel counts as a person's finding only from now on
			values := problems.Values{"scopeId": p.ScopeID, "store": f.store.Scope.Name, "amount": fmt.Sprint(p.Amount), "reference": c.Reference}.With(why)
			return f.Table.Commit(ctx, table.Put(c), paymentInDoubt.Raise(p.ID, now, values))
		case !c.CancelAskedAt.IsZero():
			// Money that turns up after all then waits in the inbox.
			return f.commit(ctx, p.Cancel(now))
		default:
			return nil
		}
	})
	if err != nil || f.payment.Status.Live() {
		return f.next(), err
	}
	if f.Now().Sub(f.charge.ValidUntil) < followFor {
		again = f.next()
	}
	return again, f.endDoubt(ctx)
}

func (f *following) endDoubt(ctx context.Context) error {
	if f.charge.DoubtSince.IsZero() {
		return nil
	}
	return f.retry(ctx, func() error {
		f.charge.DoubtSince = time.Time{}
		return f.Table.Commit(ctx, table.Put(&f.charge), paymentInDoubt.Clear(f.payment.ID))
	})
}

// retry runs a step on the records as they were read, and again on fresh ones if it is lost. It never repeats a call.
func (f *following) retry(ctx context.Context, step func() error) error {
	return table.Retry(ctx, func() error {
		if f.stale {
			if err := f.reload(ctx); err != nil {
				return err
			}
		}
		err := step()
		f.stale = err != nil
		return err
	})
}

func (f *following) reload(ctx context.Context) error {
	f.payment, f.charge = payments.Payment{ID: f.payment.ID}, charge.Charge{PaymentID: f.payment.ID}
	st, err := f.payments.Scopes.Load(ctx, f.store.Scope.ID, &f.payment, &f.charge)
	if err != nil {
		return err
	}
	if f.torn() {
		return table.ErrTorn
	}
	f.store = st
	return nil
}

// torn reports whether the payment was read with its code, and the charge from before that. No condition would
// catch it, since the charge is not written with the money, which would then be stored under the wrong reference.
func (f *following) torn() bool { return f.payment.Total != 0 && f.charge.AcquirerReference == "" }

func (f *following) move(ctx context.Context, step func(payments.Payment, time.Time) payments.Change) error {
	return f.retry(ctx, func() error { return f.commit(ctx, step(f.payment, f.Now())) })
}

func (f *following) commit(ctx context.Context, change payments.Change, writes ...table.Write) error {
	if err := f.payments.Commit(ctx, f.store, change, writes...); err != nil {
		return err
	}
	f.payment = change.Payment
	return nil
}
