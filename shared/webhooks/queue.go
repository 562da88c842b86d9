package webhooks

import (
	"context"
	"errors"
	"time"

	"lunas/shared/platform/clock"
	"lunas/shared/platform/jobs"
	"lunas/shared/platform/outbox"
	"lunas/shared/platform/table"
)

// leaseTime outlasts any run.
const leaseTime = jobs.MaxRunTime + 10*time.Second

// resumeJob works an endpoint's queue when no new event does: for retries, and after a run has died.
var resumeJob = jobs.Kind{Name: "resume-deliveries", Queue: outbox.FanOut.Queue}

// ticket is a waiting delivery's place in its endpoint's queue. It is an item
// and not an index entry, because a queue must be read consistently.
type ticket struct {
	table.Stored
	EndpointID string `json:"endpointId"`
	EventID    string `json:"eventId"`
	// DueAt is zero for a first attempt, which therefore goes ahead of every retry.
	DueAt time.Time `json:"dueAt,omitzero"`
}

func (t *ticket) Place() table.Place {
	return table.Place{Key: table.Key{PK: queuePartition(t.EndpointID), SK: table.TimeKey(t.DueAt) + "#" + t.EventID}}
}

// due is also true of a time further off than any pause, which a clock that ran ahead has written.
func (t *ticket) due(now time.Time) bool {
	return !t.DueAt.After(now) || clock.IsFuture(t.DueAt, now.Add(longestPause))
}

func queuePartition(endpointID string) string { return "lane#" + endpointID }

// front returns the first tickets of a queue.
func (s *Service) front(ctx context.Context, endpointID string, count int) ([]ticket, error) {
	return table.Query[ticket](ctx, s.Table, table.Range{PK: queuePartition(endpointID), Limit: count})
}

// lease is held by the run that is working a queue.
type lease struct {
	table.Stored
	EndpointID string      `json:"endpointId"`
	Ends       table.Lease `json:"ends"`
}

func (l *lease) Place() table.Place {
	return table.Place{Key: table.Key{PK: "webhook#" + l.EndpointID, SK: "lease"}, DeleteAt: l.Ends.Add(time.Hour)}
}

// resume is the handler of resumeJob.
func (s *Service) resume(ctx context.Context, job jobs.Job) (time.Time, error) {
	var all registry
	if err := s.Table.Load(ctx, &all); err != nil {
		return jobs.Done, err
	}
	first, err := s.front(ctx, job.Subject, 1)
	if err != nil || len(first) == 0 {
		return jobs.Done, err
	}
	if _, inUse := all.inUse(job.Subject); inUse && !first[0].due(s.Now()) {
		return first[0].DueAt, nil
	}
	// The time counts only if another run has the queue: taking the lease replaces this job.
	return s.Now().Add(leaseTime), s.work(ctx, job.Subject)
}

// work attempts what is due in an endpoint's queue, unless another run is doing so.
func (s *Service) work(ctx context.Context, endpointID string) error {
	r := newRun(s, endpointID)
	for {
		held, err := s.takeLease(ctx, endpointID)
		if held == nil {
			return err
		}
		next, err := r.drain(ctx)
		err = errors.Join(err, s.release(ctx, held, next))
		if err != nil || r.over() {
			return err
		}
		// Whoever added a ticket and found the lease taken has left it to this run, so look once more.
		first, err := s.front(ctx, endpointID, 1)
		if err != nil || len(first) == 0 || !first[0].due(s.Now()) {
			return err
		}
	}
}

// takeLease returns nil if the lease is taken, or on an error.
func (s *Service) takeLease(ctx context.Context, endpointID string) (held *lease, err error) {
	err = table.Retry(ctx, func() error {
		// It is read first, so that the events of a busy endpoint do not all write one item.
		l := lease{EndpointID: endpointID}
		if err := s.Table.Load(ctx, &l); err != nil {
			return err
		}
		taken := l.Ends.Take(s.Now(), leaseTime)
		if !taken {
			return nil
		}
		// The job is left behind even by a run that ends well, so no ticket depends on the run surviving.
		err := s.Table.Commit(ctx, table.Put(&l), resumeJob.Backstop(endpointID, l.Ends.Time, nil))
		if err == nil {
			held = &l
		}
		return err
	})
	return held, err
}

// release frees the queue, and brings its job forward if it needs work sooner. next is zero if it needs none.
func (s *Service) release(ctx context.Context, held *lease, next time.Time) error {
	writes := []table.Write{table.Delete(held)}
	if !next.IsZero() && next.Before(held.Ends.Time) {
		writes = append(writes, resumeJob.At(held.EndpointID, next))
	}
	err := s.Table.Commit(ctx, writes...)
	if _, refused := errors.AsType[*table.FailedCondition](err); refused {
		return nil // the lease lapsed, and another run has taken over
	}
	return err
}
