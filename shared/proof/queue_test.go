package proof

import (
	"context"
	"slices"
	"strconv"
	"sync"
	"time"

	"github.com/aws/aws-lambda-go/events"

	"lunas/shared/platform/queue"
)

// queues is SQS with its event sources, but worse: it also loses messages, and repeats them out of order and out of turn.
type queues struct {
	queue.Engine // a Lambda only sends and releases
	w            *world

	mu     sync.Mutex
	groups map[string][]*message    // of the FIFO queue; a group that is listed is being worked
	pauses map[string]time.Duration // by receipt
}

type message struct {
	queue.Message
	receives int
}

func newQueues(w *world) *queues {
	return &queues{w: w, groups: map[string][]*message{}, pauses: map[string]time.Duration{}}
}

func (q *queues) Send(ctx context.Context, to queue.Name, messages []queue.Message) error {
	return makeCall(ctx, call{"send to", string(to), true, string(messages[0].Body)}, func(d dice) error {
		for _, sent := range messages {
			for nth := range q.w.faults.copies(d) {
				m := &message{Message: sent}
				// A FIFO message is late only if it is a repeat, or if its whole group is.
				if nth > 0 || (!to.FIFO() && q.w.faults.strikes(d, "message is delayed", 3)) {
					m.Delay += d.between(0, pick(d, time.Second, 20*time.Second, queue.Visibility))
				}
				q.enqueue(d, to, m)
			}
			// SQS hands a slow writer's group to another, and then two are at work.
			if to.FIFO() && q.w.faults.strikes(d, "writer has a rival", 10) {
				q.w.spawn(d, func(d dice) { q.deliver(d, to, []*message{{Message: sent}}) })
			}
		}
		return nil
	})
}

func (q *queues) Release(ctx context.Context, from queue.Name, receipt string, pause time.Duration) error {
	return makeCall(ctx, call{"release to", string(from), true, receipt}, func(dice) error {
		q.mu.Lock()
		defer q.mu.Unlock()
		q.pauses[receipt] = pause
		return nil
	})
}

func (q *queues) enqueue(d dice, to queue.Name, m *message) {
	if to.FIFO() && m.Delay == 0 {
		q.join(d, to, m)
		return
	}
	q.w.spawn(d, func(d dice) {
		for left, pause := []*message{m}, m.Delay; len(left) > 0 && d.sleep(q.w.ctx, pause); {
			if to.FIFO() {
				q.join(d, to, m)
				return
			}
			left, pause = q.deliver(d, to, left)
		}
	})
}

// join puts a message last in its group, and sees that the group is worked, one batch at a time.
func (q *queues) join(d dice, to queue.Name, m *message) {
	q.mu.Lock()
	defer q.mu.Unlock()
	waiting, worked := q.groups[m.Group]
	q.groups[m.Group] = append(waiting, m)
	if own := d.fork(); !worked {
		q.w.spawn(own, func(d dice) { q.work(d, to, m.Group) })
	}
}

func (q *queues) work(d dice, from queue.Name, group string) {
	var (
		left  []*message
		pause time.Duration
	)
	for d.sleep(q.w.ctx, pause) {
		if q.w.faults.strikes(d, "message is delayed", 1) {
			d.sleep(q.w.ctx, d.between(time.Second, 20*time.Second))
		}
		q.mu.Lock()
		waiting := slices.Concat(left, q.groups[group])
		batch := waiting[:min(len(waiting), 10)]
		if q.groups[group] = waiting[len(batch):]; len(batch) == 0 {
			delete(q.groups, group)
		}
		q.mu.Unlock()
		if len(batch) == 0 {
			return
		}
		left, pause = q.deliver(d, from, batch)
	}
}

// deliver invokes the consumer, and returns the messages that are to come again, and when.
func (q *queues) deliver(d dice, from queue.Name, batch []*message) (left []*message, pause time.Duration) {
	var (
		event   events.SQSEvent
		answer  events.SQSEventResponse
		subject string
		receipt = strconv.FormatUint(d.Uint64(), 36)
	)
	for i, m := range batch {
		m.receives++
		subject += string(m.Body)
		event.Records = append(event.Records, events.SQSMessage{
			MessageId: strconv.Itoa(i), ReceiptHandle: receipt, Body: string(m.Body),
			Attributes: map[string]string{"ApproximateReceiveCount": strconv.Itoa(m.receives), "MessageGroupId": m.Group},
		})
	}
	answered := q.w.lambdas.invoke(d, queue.Consumer{Queue: from}.Function(), subject, workerTimeout, event, &answer)
	for i, m := range batch {
		failed := !answered || slices.Contains(answer.BatchItemFailures, events.SQSBatchItemFailure{ItemIdentifier: strconv.Itoa(i)})
		if failed && m.receives < queue.MaxReceives { // or it goes to the dead letters, which nobody reads
			left = append(left, m)
		}
	}
	if left == nil {
		return nil, 0
	}
	q.mu.Lock()
	defer q.mu.Unlock()
	if pause, released := q.pauses[receipt]; released {
		return left, pause
	}
	// Always waiting out the visibility timeout would leave a stormy world with little else happening.
	return left, pick(d, time.Second, time.Second, 5*time.Second, 5*time.Second, 20*time.Second, queue.Visibility)
}
