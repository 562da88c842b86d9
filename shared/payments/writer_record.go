package payments

import (
	"context"
	"slices"

	"lunas/shared/platform/outbox"
	"lunas/shared/platform/table"
)

// maxReports keeps a command's rows, with their sightings and events, within one commit.
const maxReports = 20

// recording stores and matches one command's rows (Q9). A row that bears on
// another item commits at once; the rest share one commit.
type recording struct {
	*Service
	*store
	slots   map[int64]*slot // by total
	waiting []table.Write
}

func (s *Service) record(ctx context.Context, scopeID string, reports []report, done []table.Write) error {
	r := &recording{Service: s, store: storeOf(scopeID), slots: map[int64]*slot{}}
	deliveries, err := r.load(ctx, reports)
	if err != nil {
		return err
	}
	// Rows known by id go first, so that no other row is paired with their money.
	var (
		first           []table.Write
		revised, unseen []*delivery
	)
	if !r.tally.ManySources && slices.ContainsFunc(reports, func(news report) bool { return news.Source != feedSource }) {
		r.tally.ManySources = true
		first = append(first, table.Put(&r.tally))
	}
	for _, d := range deliveries {
		switch t := &d.stored; {
		case !t.changedBy(d.report):
		case !t.Exists() || (t.Outcome == Ignored && t.revisedBy(d.report)):
			unseen = append(unseen, d)
		case t.SameAs != "" || t.revisedBy(d.report):
			revised = append(revised, d)
		default: // a new witness and no more, as most of a statement is
			t.take(d.report, r.tally)
			first = append(first, table.Put(t))
		}
	}
	if err := s.Table.Commit(ctx, first...); err != nil {
		return err
	}
	for _, d := range revised {
		if err := r.recordKnown(ctx, &d.stored, d.report); err != nil {
			return err
		}
	}
	for _, d := range unseen {
		if err := r.recordNew(ctx, &d.stored, d.report); err != nil {
			return err
		}
	}
	return r.commit(ctx, append(r.waiting, done...))
}

// commit stores rows that settle nothing.
func (r *recording) commit(ctx context.Context, writes []table.Write) error {
	if r.tally.noteSightings(writes) {
		writes = append(writes, table.Put(&r.tally))
	}
	return r.Table.Commit(ctx, writes...)
}

// load reads the store, and each row's transaction and total.
func (r *recording) load(ctx context.Context, reports []report) ([]*delivery, error) {
	others := r.records()
	for _, news := range reports {
		held := &slot{ScopeID: r.scope.ID, Total: news.Row.Amount}
		r.slots[held.Total], others = held, append(others, held)
	}
	return r.lookUp(ctx, reports, others...)
}

func (r *recording) recordKnown(ctx context.Context, t *Transaction, news report) error {
	if t.SameAs == "" {
		return r.revise(ctx, t, news)
	}
	twin := Transaction{ID: t.SameAs}
	if err := r.Table.Load(ctx, &twin); err != nil {
		return err
	}
	// A source that has an id for each shows that they were paired by mistake.
	mistaken := !t.witnessedBy(news.Source) && twin.witnessedBy(news.Source) && t.Amount == news.Row.Amount
	if mistaken {
		t.SameAs, t.Outcome = "", Unmatched
	}
	if t.take(news, r.tally); !mistaken {
		return r.revise(ctx, &twin, news, table.Put(t))
	}
	return r.judgeNow(ctx, t)
}

// recordNew is for a row that has not counted as money before: a new one, or one that was pending or had failed.
func (r *recording) recordNew(ctx context.Context, t *Transaction, news report) error {
	t.take(news, r.tally)
	isMoney := t.inRupiah() && (t.State == RowReceived || t.State == RowRefunded)
	if isMoney && (r.tally.ManySources || news.witness().Content != "") {
		twin, err := r.twinOf(ctx, r.store, *t, news.witness())
		if err != nil {
			return err
		}
		if twin.Exists() {
			t.SameAs, t.Outcome = twin.ID, ""
			return r.revise(ctx, &twin, news, table.Put(t))
		}
	}
	writes, err := r.judge(ctx, t)
	r.waiting = append(r.waiting, writes...)
	return err
}

// revise commits what a report changes in a stored transaction.
func (r *recording) revise(ctx context.Context, t *Transaction, news report, writes ...table.Write) error {
	if t.take(news, r.tally) {
		return r.judgeNow(ctx, t, writes...)
	}
	return r.Table.Commit(ctx, append(writes, table.Put(t))...)
}

// judgeNow is judge that leaves nothing to commit.
func (r *recording) judgeNow(ctx context.Context, t *Transaction, writes ...table.Write) error {
	writes, err := r.judge(ctx, t, writes...)
	if err != nil {
		return err
	}
	return r.commit(ctx, writes)
}

// judge gives the transaction its outcome. One that settles is committed at once, with the
// writes. For any other it returns them, together with those that store the transaction.
func (r *recording) judge(ctx context.Context, t *Transaction, writes ...table.Write) (uncommitted []table.Write, err error) {
	was := *t
	switch {
	case !t.inRupiah() || t.State == RowPending || t.State == RowFailed:
		t.Outcome, t.PaymentID = Ignored, ""
		return append(writes, table.Put(t)), nil
	case t.State == RowRefunded:
		t.Outcome = Refunded // it keeps its payment, which stays PAID
	default:
		holder, err := r.holderAt(ctx, *t, r.slots[t.Amount])
		if err != nil {
			return nil, err
		}
		switch t.Outcome, t.PaymentID = match(*t, holder), holder.ID; t.Outcome {
		case Settled:
			return nil, r.settle(ctx, r.store, t, holder, r.slots[t.Amount], append(writes, t.sighting()))
		case Unmatched:
			t.PaymentID = ""
		}
	}
	if t.Outcome != Unmatched && (t.Outcome != was.Outcome || t.PaymentID != was.PaymentID) {
		writes = append(writes, outbox.Announce("transaction."+string(t.Outcome), t.ScopeID, r.Now(), t.view())...)
	}
	return append(writes, table.Put(t), t.sighting()), nil
}

// holderAt returns the last payment on the row's total whose window opened by the row's time, if there is one.
func (s *Service) holderAt(ctx context.Context, t Transaction, current *slot) (Payment, error) {
	holder := Payment{ID: current.PaymentID}
	if current.Exists() && t.Time.Before(current.OpensAt) {
		past, err := table.Query[pastHolder](ctx, s.Table, table.Range{
			PK: holdersPartition(current.ScopeID, current.Total), To: table.TimeKeyEnd(t.Time), Descending: true, Limit: 1,
		})
		if err != nil || len(past) == 0 {
			return Payment{}, err
		}
		holder.ID = past[0].PaymentID
	}
	if holder.ID == "" {
		return holder, nil
	}
	err := s.Table.Load(ctx, &holder)
	return holder, err
}

// settle pays a payment with a transaction.
func (s *Service) settle(ctx context.Context, st *store, t *Transaction, p Payment, held *slot, writes []table.Write) error {
	was := p.Status
	p.pay(*t, s.Now())
	t.Outcome, t.PaymentID, t.Suffix = Settled, p.ID, max(0, t.Amount-p.Amount)
	// The transaction is as it was read, so it settles one payment only (Q5).
	return s.commitEnding(ctx, st, was, &p, held, append(writes, table.Put(t)))
}
