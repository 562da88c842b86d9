package matching

import (
	"context"

	"lunas/shared/platform/table"
	"lunas/shared/scopes"
	"lunas/shared/uniqueamount"
	"lunas/shared/writer"
)

// maxObservations keeps a command's rows, with their index entries and events, within one commit.
const maxObservations = 20

// recording gathers the evidence for one command's observations, and has each decided and committed (Q9).
type recording struct {
	*Service
	store *scopes.Store
	slots map[int64]*uniqueamount.Slot // by total
}

// record is the writer's part.
func (s *Service) record(ctx context.Context, cmd writer.Command, observed []Observation) error {
	r := &recording{Service: s, store: scopes.StoreOf(cmd.ScopeID), slots: map[int64]*uniqueamount.Slot{}}
	deliveries, err := r.load(ctx, observed)
	if err != nil {
		return err
	}
	var confirmed, revised, unseen []*delivery
	for _, d := range deliveries {
		switch t := &d.stored; {
		case !t.learnsFrom(d.Observation):
		case t.mayPair(d.Observation):
			unseen = append(unseen, d)
		case t.SameAs != "" || t.revisedBy(d.Observation):
			revised = append(revised, d)
		default: // one more source and nothing else, as most of a statement is
			confirmed = append(confirmed, d)
		}
	}

	var first []table.Write
	if counters := &r.store.Counters; !counters.ManySources && observed[0].Source != FeedSource {
		counters.ManySources = true
		first = append(first, table.Put(counters))
	}
	last := cmd.Done()
	if cmd.Job != "" {
		last = append(last, table.Delete(inTransitOf(cmd)).Regardless())
	}
	// Rows known by id go first, so that no other row is paired with their money.
	if err := r.recordAll(ctx, confirmed, first); err != nil {
		return err
	}
	if err := r.recordAll(ctx, revised, nil); err != nil {
		return err
	}
	return r.recordAll(ctx, unseen, last)
}

// load reads the store, and each row's transaction and total.
func (r *recording) load(ctx context.Context, observed []Observation) ([]*delivery, error) {
	others := r.store.Records()
	for _, o := range observed {
		slot := &uniqueamount.Slot{ScopeID: r.store.Scope.ID, Total: o.Row.Amount}
		r.slots[slot.Total], others = slot, append(others, slot)
	}
	return r.lookUp(ctx, observed, others...)
}

// recordAll commits at once a decision that the next may depend on. The rest share one commit with the writes.
func (r *recording) recordAll(ctx context.Context, deliveries []*delivery, writes []table.Write) error {
	var together []decision
	for _, delivered := range deliveries {
		e, err := r.gather(ctx, delivered)
		if err != nil {
			return err
		}
		d := decide(e, delivered.Observation, r.Now())
		if d.payment.Moved() {
			d.payment.Reservation = r.slots[d.after.Amount]
		}
		if !d.payment.Moved() && !e.twin.Exists() {
			together = append(together, d)
		} else if err := r.commit(ctx, r.store, []decision{d}); err != nil {
			return err
		}
	}
	return r.commit(ctx, r.store, together, writes...)
}

// gather reads as much of the evidence as the observation needs.
func (r *recording) gather(ctx context.Context, d *delivery) (e evidence, err error) {
	e = evidence{counters: r.store.Counters, named: d.stored, twin: Transaction{ID: d.stored.SameAs}}
	row := merge(e, d.Observation).after
	switch {
	case e.twin.ID != "":
		err = r.Table.Load(ctx, &e.twin)
	case e.named.mayPair(d.Observation) && row.isMoney() && (e.counters.ManySources || d.source().Content != ""):
		e.twin, err = r.twinOf(ctx, r.store, row, d.source())
	}
	if err != nil {
		return e, err
	}
	if merged := merge(e, d.Observation); merged.judged && merged.after.isMoney() && merged.after.State == RowReceived {
		e.holder, err = r.totals.HolderAt(ctx, r.slots[merged.after.Amount], merged.after.Time)
	}
	return e, err
}
