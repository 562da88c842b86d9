package orders

import (
	"context"
	"time"

	"lunas/shared/platform/jobs"
	"lunas/shared/platform/queue"
	"lunas/shared/platform/table"
)

const jobQueue queue.Name = "order-jobs"

var (
	// advanceJob does whatever an order is owed, at its DueAt.
	advanceJob = jobs.Kind{Name: "advance-order", Queue: jobQueue}
	// wakeJob makes advanceJob prompt at the deadline. That is further off than a message
	// can wait, and the minute schedule alone could be as late as the provider's own deadline.
	wakeJob = jobs.Kind{Name: "order-alarm", Queue: jobQueue}
)

const (
	wakeLead   = 10 * time.Minute
	jobTimeout = 20 * time.Second
)

// jobWrites keeps an order's jobs in step with its DueAt.
func jobWrites(was, o *order, now time.Time) (writes []table.Write) {
	if o.State.ended() && !was.State.ended() && !was.preparing() {
		writes = append(writes, wakeJob.Cancel(o.ID))
	}
	switch {
	case o.DueAt.Equal(was.DueAt):
		return writes
	case o.DueAt.IsZero():
		return append(writes, advanceJob.Cancel(o.ID))
	case !o.State.ended() && o.DueAt.Equal(o.Deadline):
		wake := wakeJob.At(o.ID, now)
		if later := o.Deadline.Add(-wakeLead); later.After(now) {
			wake = wakeJob.Backstop(o.ID, later, nil) // most orders have ended by then
		}
		return append(writes, advanceJob.Backstop(o.ID, o.DueAt, nil), wake)
	case o.unresolved():
		return append(writes, advanceJob.At(o.ID, o.DueAt))
	default: // whoever made the change goes on to do the work, unless it dies
		return append(writes, advanceJob.Backstop(o.ID, o.DueAt, nil))
	}
}

func (s *Service) wake(ctx context.Context, job jobs.Job) (time.Time, error) {
	return jobs.Done, table.Retry(ctx, func() error {
		o := order{ID: job.Subject}
		if err := s.Table.Load(ctx, &o); err != nil {
			return err
		}
		if err := s.redate(ctx, &o); err != nil {
			return err
		}
		if !o.DueAt.After(s.Now()) {
			return nil // its job may be running, and replacing that would start a second run
		}
		return s.Table.Commit(ctx, table.Check(&o), advanceJob.At(o.ID, o.DueAt))
	})
}

// advance takes an order as far as it can go now. Every step moves it to a later state or a later DueAt.
func (s *Service) advance(ctx context.Context, job jobs.Job) (time.Time, error) {
	o := order{ID: job.Subject}
	err := s.Table.Load(ctx, &o)
	if err == nil {
		err = s.redate(ctx, &o)
	}
	for steps := 0; err == nil && steps < len(lifecycle) && !o.DueAt.IsZero() && !o.DueAt.After(s.Now()); steps++ {
		err = s.step(ctx, &o)
	}
	return o.DueAt, err
}

func (s *Service) step(ctx context.Context, o *order) error {
	asked := o.State
	switch asked {
	case created:
		return s.purchaseLate(ctx, o)
	case codeReceived:
		return s.complete(ctx, o)
	case completed:
		return s.finish(ctx, o)
	}
	// An active order is due at its deadline, or for a cancel: either way it is observed first, and then given back (O4).
	if unknown := s.look(ctx, o, jobTimeout); unknown != nil {
		return s.recordDoubt(ctx, o, asked, unknown)
	}
	if o.State == active && (o.cancelling() || o.overdue(s.Now())) {
		return s.giveBack(ctx, o)
	}
	return nil
}
