// Package bolt is the queues' embedded engine. A bbolt file keeps every message,
// and memory keeps their order and who holds them, so whatever was being handled
// when the process stopped is ready again when it starts.
package bolt

import (
	"bytes"
	"context"
	"fmt"
	"log/slog"
	"sync"
	"time"

	"go.etcd.io/bbolt"

	"lunas/shared/platform/clock"
	"lunas/shared/platform/queue"
)

const (
	longPoll = 20 * time.Second
	// The sandbox can move the clock at any moment, so a receiver that waits for a delayed message checks this often.
	clockPoll = 25 * time.Millisecond
)

// Engine implements queue.Engine.
type Engine struct {
	db  *bbolt.DB
	now clock.Clock

	mu        sync.Mutex // held across writes, so that the file and memory agree on the order
	schedules map[queue.Name]*schedule
}

// New returns the queues in the file, creating them if need be. The caller closes the file.
func New(db *bbolt.DB, now clock.Clock) (*Engine, error) {
	e := &Engine{db: db, now: now, schedules: map[queue.Name]*schedule{}}
	if err := restore(db, func(m *message) { e.schedule(m.Queue).add(m) }); err != nil {
		return nil, fmt.Errorf("read the queues in %s: %w", db.Path(), err)
	}
	return e, nil
}

func (e *Engine) schedule(name queue.Name) *schedule {
	if e.schedules[name] == nil {
		e.schedules[name] = newSchedule()
	}
	return e.schedules[name]
}

// Send implements queue.Engine. It returns once the messages are on disk.
func (e *Engine) Send(ctx context.Context, to queue.Name, messages []queue.Message) error {
	if err := ctx.Err(); err != nil {
		return err
	}
	sent := make([]*message, len(messages))
	for i, m := range messages {
		sent[i] = &message{Queue: to, Body: bytes.Clone(m.Body), Group: m.Group, Due: e.after(m.Delay)}
	}
	e.mu.Lock()
	defer e.mu.Unlock()
	if err := write(e.db, sent, save); err != nil {
		return err
	}
	for _, m := range sent {
		e.schedule(to).add(m)
	}
	return nil
}

// after returns the zero time if there is no pause, so that the message is ready even if the clock is then set back.
func (e *Engine) after(pause time.Duration) time.Time {
	if pause <= 0 {
		return time.Time{}
	}
	return e.now().Add(pause)
}

// Receive implements queue.Engine.
func (e *Engine) Receive(ctx context.Context, from queue.Name) ([]queue.Delivery, error) {
	giveUp := time.After(longPoll)
	for ctx.Err() == nil {
		e.mu.Lock()
		s := e.schedule(from)
		deliveries, err := e.deliver(s)
		changed, timed := s.changed, s.timed()
		e.mu.Unlock()
		if len(deliveries) > 0 || err != nil {
			return deliveries, err
		}
		var lookAgain <-chan time.Time
		if timed {
			lookAgain = time.After(clockPoll)
		}
		select {
		case <-changed:
		case <-lookAgain:
		case <-ctx.Done():
		case <-giveUp:
			return nil, nil
		}
	}
	return nil, ctx.Err()
}

// deliver counts each receive on disk, so that even a message that kills the process runs out of tries.
func (e *Engine) deliver(s *schedule) (deliveries []queue.Delivery, err error) {
	for len(deliveries) == 0 {
		batch := s.take(e.now())
		if len(batch) == 0 {
			break
		}
		if err := write(e.db, batch, saveOrBury); err != nil {
			for _, m := range batch {
				s.giveBack(m)
				m.Receives--
			}
			return nil, err
		}
		for _, m := range batch {
			if m.spent() {
				s.remove(m)
				slog.Error("message moved to the dead-letter queue", "queue", m.Queue, "id", m.id, "group", m.Group)
				continue
			}
			deliveries = append(deliveries, queue.Delivery{
				Receipt: m.receipt(), Body: bytes.Clone(m.Body), Group: m.Group, Receives: m.Receives,
			})
		}
	}
	return deliveries, nil
}

// Delete implements queue.Engine. A receipt that is no longer current does nothing.
func (e *Engine) Delete(_ context.Context, from queue.Name, receipts []string) error {
	e.mu.Lock()
	defer e.mu.Unlock()
	s := e.schedule(from)
	done := s.held(receipts...)
	if err := write(e.db, done, erase); err != nil {
		return err
	}
	for _, m := range done {
		s.remove(m)
	}
	return nil
}

// Release implements queue.Engine. A receipt that is no longer current does nothing.
func (e *Engine) Release(_ context.Context, from queue.Name, receipt string, pause time.Duration) error {
	e.mu.Lock()
	defer e.mu.Unlock()
	s := e.schedule(from)
	released := s.held(receipt)
	for _, m := range released {
		m.Due = e.after(pause)
		s.giveBack(m)
	}
	return write(e.db, released, save)
}

// Idle implements queue.Engine, exactly.
func (e *Engine) Idle(_ context.Context, name queue.Name) (bool, error) {
	e.mu.Lock()
	defer e.mu.Unlock()
	return e.schedule(name).idle(e.now()), nil
}
