package matching

import (
	"context"
	"time"

	"lunas/shared/matching/transaction"
)

// gather reads as much of the evidence as the observation needs.
func (r *recording) gather(ctx context.Context, d *delivery) (transaction.Evidence, error) {
	e := transaction.Evidence{Counters: r.store.Counters, Named: d.stored}
	if err := r.gatherTwins(ctx, &e, d.Observation); err != nil {
		return e, err
	}
	if err := r.gatherJudgement(ctx, &e, d.Observation); err != nil {
		return e, err
	}
	err := r.gatherDisplaced(ctx, &e, d.Observation)
	return e, err
}

// gatherDisplaced looks further back for a notification that would count as new money, and pays no payment.
func (r *recording) gatherDisplaced(ctx context.Context, e *transaction.Evidence, o transaction.Observation) (err error) {
	if !o.FromPhone() || e.Named.Exists() {
		return nil
	}
	d := transaction.Decide(*e, o, r.Now())
	if d.Alias != nil || !d.After.Certain() || d.After.Outcome == transaction.Settled {
		return nil
	}
	e.Overtaken, err = r.displacedSale(ctx, e.Counters, pairingOf(o, e.Named, o.Time(), r.store.Scope.Settings))
	return err
}

// gatherJudgement reads the rest, if the outcome is to be decided afresh.
func (r *recording) gatherJudgement(ctx context.Context, e *transaction.Evidence, o transaction.Observation) error {
	merged := transaction.Merge(*e, o)
	if !merged.Judged {
		return nil
	}
	return r.gatherPayments(ctx, e, merged.After)
}

func (r *recording) gatherTwins(ctx context.Context, e *transaction.Evidence, o transaction.Observation) (err error) {
	if e.Named.SameAs != "" {
		e.Paired = e.Named
		if err := r.FollowNames(ctx, &e.Paired); err != nil {
			return err
		}
		if r.claimed[e.Paired.ID] {
			e.Paired.NoteSource(o, false) // as the row that claims it would have
		}
	}
	if !e.SeeksTwin(o) {
		return nil
	}
	p := pairingOf(o, e.Named, e.Named.After(o, e.Counters).Time, r.store.Scope.Settings)
	p.claimed = r.claimed
	e.Repeated, err = r.earliestOf(ctx, e.Counters, o.Row.Amount, p.repeatSearches(e.Counters))
	if err != nil {
		return err
	}
	e.Unreported, err = r.unreportedSale(ctx, e.Counters, p)
	if err != nil {
		return err
	}
	err = r.gatherConfirmation(ctx, e, p)
	switch {
	case err != nil:
	case o.FromPhone() && e.Unreported.Exists():
		e.Rival, err = r.totals.HolderAt(ctx, r.slots[o.Row.Amount], p.at)
	case o.FromPhone() && !e.Repeated.Exists():
		e.Overtaken, err = r.overtakenSale(ctx, e.Counters, p)
	case !o.FromPhone() && !e.Unreported.Exists():
		e.Stranded, err = r.strandedNotification(ctx, r.store, p)
	}
	return err
}

func (r *recording) gatherPayments(ctx context.Context, e *transaction.Evidence, t transaction.Transaction) (err error) {
	if t.State != transaction.RowReceived || !t.IsMoney() || t.ScopeID != r.store.Scope.ID {
		if t.PaymentID == "" || t.State == transaction.RowReceived {
			return nil
		}
		e.Holder.ID = t.PaymentID
		return r.Table.Load(ctx, &e.Holder)
	}
	e.Holder, err = r.totals.HolderAt(ctx, r.slots[t.Amount], t.Time)
	if err != nil || !r.store.Scope.Settings.CounterSales || transaction.Match(t, e.Holder) != transaction.Unmatched {
		return err
	}
	hour := t.Time.Truncate(time.Hour)
	unpaid, known := r.unpaid[hour]
	if !known {
		unpaid, err = r.unpaidAround(ctx, t.ScopeID, span{hour, hour.Add(time.Hour)})
		r.unpaid[hour] = unpaid
	}
	e.WalkIn = unpaid.complete && len(unpaid.resembling(t)) == 0
	return err
}
