package matching

import (
	"context"
	"time"

	"lunas/shared/matching/transaction"
	"lunas/shared/payments"
	"lunas/shared/platform/table"
	"lunas/shared/scopes"
	"lunas/shared/uniqueamount"
	"lunas/shared/writer"
)

// maxObservations keeps a command short, since the scope's new payments wait behind it.
const maxObservations = 20

// recording gathers the evidence for one command's observations, and has each decided and committed (Q9).
type recording struct {
	*Service
	store  *scopes.Store
	slots  map[int64]*uniqueamount.Slot // by total
	unpaid map[time.Time]unpaidPayments // by the hour of the rows that they may resemble
	// claimed is a preview's: the transactions that its earlier rows would have been paired with by now.
	claimed map[string]bool
}

func (s *Service) newRecording(st *scopes.Store) *recording {
	return &recording{Service: s, store: st, slots: map[int64]*uniqueamount.Slot{}, unpaid: map[time.Time]unpaidPayments{}}
}

// record is the writer's part.
func (s *Service) record(ctx context.Context, cmd writer.Command, observed []transaction.Observation) error {
	r := s.newRecording(scopes.StoreOf(cmd.ScopeID))
	for i := range observed {
		observed[i].ScopeID = cmd.ScopeID
	}
	deliveries, err := r.load(ctx, observed)
	if err != nil {
		return err
	}
	work := workOf(deliveries)
	if err := r.readAhead(ctx, work.unseen); err != nil {
		return err
	}
	if err := r.readUnpaidAhead(ctx, work.unseen); err != nil {
		return err
	}
	last := arrived(cmd)
	if len(observed) > 0 {
		last = append(last, observed[0].Act.Writes()...)
	}
	if err := r.recordAll(ctx, work.confirmed, nil); err != nil {
		return err
	}
	if err := r.recordAll(ctx, work.revised, nil); err != nil {
		return err
	}
	if work.strays == nil {
		return r.recordAll(ctx, work.unseen, last)
	}
	if err := r.recordAll(ctx, work.unseen, nil); err != nil {
		return err
	}
	return r.bringHome(ctx, work.strays, last)
}

// work is the deliveries that tell something new, in the order of their turns.
// Rows known by id go first, so that no other row is paired with their money.
type work struct {
	confirmed []*delivery // one more source and nothing else, as most of a statement is
	revised   []*delivery
	unseen    []*delivery // money that may be stored under another name
	strays    []*delivery // misplaced rows whose ids this store has too
}

func workOf(deliveries []*delivery) (w work) {
	for _, d := range deliveries {
		if d.own.Exists() {
			if d.stored.Misplaced(d.Observation) {
				w.strays = append(w.strays, d)
			} else if d.stored.LearnsFrom(d.Observation) { // it awaits its move, and fails in both stores
				w.revised = append(w.revised, d)
			}
			d = &delivery{Observation: d.Observation, stored: d.own, counted: true}
		}
		switch t := &d.stored; {
		case !t.LearnsFrom(d.Observation):
		case !t.Exists() || t.MayPair(d.Observation):
			w.unseen = append(w.unseen, d)
		case t.SameAs != "" || t.RevisedBy(d.Observation):
			w.revised = append(w.revised, d)
		default:
			w.confirmed = append(w.confirmed, d)
		}
	}
	return w
}

// load reads the store, and each row's transaction and total.
func (r *recording) load(ctx context.Context, observed []transaction.Observation) ([]*delivery, error) {
	return r.lookUp(ctx, observed, r.storeAndTotals(observed)...)
}

// storeAndTotals returns those records, ready to be loaded.
func (r *recording) storeAndTotals(observed []transaction.Observation) []table.Record {
	records := r.store.Records()
	for _, o := range observed {
		slot := &uniqueamount.Slot{ScopeID: r.store.Scope.ID, Total: o.Row.Amount}
		r.slots[slot.Total], records = slot, append(records, slot)
	}
	return records
}

// recordAll commits at once a decision that the next may depend on. The rest share one commit with the writes.
func (r *recording) recordAll(ctx context.Context, deliveries []*delivery, writes []table.Write) error {
	together := make([]transaction.Decision, 0, len(deliveries))
	for _, delivered := range deliveries {
		e, err := r.gather(ctx, delivered)
		if err != nil {
			return err
		}
		d := r.decide(e, delivered.Observation)
		if !d.Payment.Moved() && d.Alias == nil {
			together = append(together, d)
		} else if err := r.Commit(ctx, r.store, []transaction.Decision{d}); err != nil {
			return err
		}
	}
	return r.Commit(ctx, r.store, together, writes...)
}

func (r *recording) decide(e transaction.Evidence, o transaction.Observation) transaction.Decision {
	return r.withTotal(transaction.Decide(e, o, r.Now()))
}

// withTotal gives the decision the total that it frees, if it pays a pending payment.
func (r *recording) withTotal(d transaction.Decision) transaction.Decision {
	if d.Payment.Was == payments.Pending {
		d.Payment.Reservation = r.slots[d.After.Amount]
	}
	return d
}
