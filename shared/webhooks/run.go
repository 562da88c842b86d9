package webhooks

import (
	"context"
	"errors"
	"time"

	"lunas/shared/platform/panics"
)

const (
	// maxInFlight is how many requests a run makes at a time. With a direct delivery, an endpoint gets 16.
	maxInFlight = 15
	// startFor is how long a run starts attempts, in real time. The last must end within jobs.MaxRunTime.
	startFor = 30 * time.Second
	// lookEvery is how often a run that is waiting for replies looks for new tickets.
	lookEvery = 100 * time.Millisecond
	// A run that meets maxFailuresInARow leaves the rest of the queue alone for restAfterFailing.
	maxFailuresInARow = 100
	restAfterFailing  = 30 * time.Second
)

// run is one job's work on a queue, under its lease.
type run struct {
	*Service
	endpointID string
	stopAt     time.Time
	inFlight   map[string]bool // by event id
	ended      chan outcome

	width          int
	delivered      int
	failuresInARow int
	timedOut       bool
	err            error
}

// outcome is what became of a ticket.
type outcome struct {
	eventID string
	reply   *reply // nil if nothing was sent
	err     error
}

func newRun(s *Service, endpointID string) *run {
	return &run{
		Service: s, endpointID: endpointID, stopAt: time.Now().Add(startFor),
		inFlight: map[string]bool{}, ended: make(chan outcome, maxInFlight), width: maxInFlight,
	}
}

// endpointDown reports whether more attempts now would only burden both sides.
func (r *run) endpointDown() bool {
	return r.failuresInARow >= maxFailuresInARow || (r.timedOut && r.delivered == 0)
}

// over reports whether the run should start nothing more.
func (r *run) over() bool { return r.err != nil || r.endpointDown() || time.Now().After(r.stopAt) }

// drain attempts tickets until none is due or the run is over. It returns when
// the queue next needs work, or zero if it is empty.
func (r *run) drain(ctx context.Context) (next time.Time, err error) {
	for {
		next = r.Now()
		if !r.over() && len(r.inFlight) < r.width {
			next, r.err = r.startDue(ctx)
		}
		if len(r.inFlight) == 0 {
			break
		}
		select {
		case first := <-r.ended:
			r.note(first)
			for range len(r.ended) {
				r.note(<-r.ended)
			}
		case <-time.After(lookEvery):
		}
	}
	if r.err != nil || r.endpointDown() {
		next = r.Now().Add(restAfterFailing)
	}
	return next, r.err
}

// startDue starts as many due tickets as there is room for, and returns when the first that is not due will be.
func (r *run) startDue(ctx context.Context) (next time.Time, err error) {
	tickets, err := r.front(ctx, r.endpointID, maxInFlight)
	if err != nil || len(tickets) == 0 {
		return next, err
	}
	// It is read before every start, so that a run in progress stops sending to a deleted endpoint.
	var all registry
	if err := r.Table.Load(ctx, &all); err != nil {
		return next, err
	}
	to, inUse := all.inUse(r.endpointID)
	for _, t := range tickets {
		if inUse && !t.due(r.Now()) {
			if next.IsZero() {
				next = t.DueAt
			}
			continue
		}
		if r.inFlight[t.EventID] || len(r.inFlight) >= r.width {
			continue
		}
		r.inFlight[t.EventID] = true
		go func() {
			o := outcome{eventID: t.EventID}
			o.err = panics.AsError(func() (err error) {
				if !inUse {
					return r.cancel(ctx, t)
				}
				o.reply, err = r.attempt(ctx, to, t)
				return err
			})
			r.ended <- o
		}()
	}
	return next, nil
}

func (r *run) note(o outcome) {
	delete(r.inFlight, o.eventID)
	r.err = errors.Join(r.err, o.err)
	switch {
	case o.reply == nil:
	case o.reply.delivered():
		r.delivered++
		r.failuresInARow = 0
	default:
		r.failuresInARow++
		r.timedOut = r.timedOut || o.reply.timedOut
		if o.reply.overloaded() {
			r.width = 1
		}
	}
}
