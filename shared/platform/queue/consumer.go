package queue

import (
	"context"
	"log/slog"
	"strconv"
	"strings"
	"sync"
	"time"

	"github.com/aws/aws-lambda-go/events"

	"lunas/shared/platform/needs"
	"lunas/shared/platform/panics"
)

// Consumer handles the messages of one queue. An error or a panic brings the message back.
type Consumer struct {
	Queue  Name
	Handle func(ctx context.Context, body []byte) error
	// HandleAll, if set, is first given all of a group's messages that came together. If it fails, Handle takes them one by one.
	HandleAll func(ctx context.Context, bodies [][]byte) error
	Needs     needs.Needs
}

// Function is the name of the consumer's Lambda.
func (c Consumer) Function() string { return strings.TrimSuffix(string(c.Queue), ".fifo") }

// Lambda adapts the consumer to an SQS event source that reports batch item failures.
func (q *Queues) Lambda(c Consumer) func(context.Context, events.SQSEvent) (events.SQSEventResponse, error) {
	return func(ctx context.Context, event events.SQSEvent) (events.SQSEventResponse, error) {
		batch := make([]Delivery, len(event.Records))
		for i, record := range event.Records {
			receives, _ := strconv.Atoi(record.Attributes["ApproximateReceiveCount"])
			batch[i] = Delivery{Receipt: record.ReceiptHandle, Body: []byte(record.Body), Group: record.Attributes["MessageGroupId"], Receives: receives}
		}
		var response events.SQSEventResponse
		for i, handled := range c.handleBatch(ctx, batch) {
			if handled {
				continue
			}
			response.BatchItemFailures = append(response.BatchItemFailures, events.SQSBatchItemFailure{ItemIdentifier: event.Records[i].MessageId})
			if c.Queue.FIFO() {
				// Left alone, it would block its group for the whole visibility timeout.
				q.release(context.WithoutCancel(ctx), c.Queue, batch[i]) // it may have failed for lack of time
			}
		}
		return response, nil
	}
}

// Consume does for the consumers what Lambda's event source does. The function
// that it returns stops them, and waits until their batches are done.
func (q *Queues) Consume(consumers ...Consumer) (stop func()) {
	ctx, cancel := context.WithCancel(context.Background())
	var running sync.WaitGroup
	for _, c := range consumers {
		running.Go(func() { q.consume(ctx, c) })
	}
	return func() {
		cancel()
		running.Wait()
	}
}

func (q *Queues) consume(ctx context.Context, c Consumer) {
	const maxBatches = 64
	var running sync.WaitGroup
	defer running.Wait()
	slots := make(chan struct{}, maxBatches)
	for ctx.Err() == nil {
		batch, err := q.engine.Receive(ctx, c.Queue)
		if err != nil && ctx.Err() == nil {
			slog.ErrorContext(ctx, "receive failed", "queue", c.Queue, "error", err)
			time.Sleep(time.Second)
		}
		if len(batch) == 0 {
			continue
		}
		slots <- struct{}{}
		running.Go(func() {
			defer func() { <-slots }()
			q.consumeBatch(context.WithoutCancel(ctx), c, batch)
		})
	}
}

// Idle reports whether the queue has nothing ready or in hand.
func (q *Queues) Idle(ctx context.Context, name Name) (bool, error) { return q.engine.Idle(ctx, name) }

func (q *Queues) consumeBatch(ctx context.Context, c Consumer, batch []Delivery) {
	var done []string
	for i, handled := range c.handleBatch(ctx, batch) {
		if handled {
			done = append(done, batch[i].Receipt)
		} else {
			q.release(ctx, c.Queue, batch[i])
		}
	}
	if len(done) == 0 {
		return
	}
	if err := q.engine.Delete(ctx, c.Queue, done); err != nil {
		slog.ErrorContext(ctx, "handled messages will come again", "queue", c.Queue, "error", err)
	}
}

// release offers a failed message again after 1, 4, 16 and then 64 seconds.
func (q *Queues) release(ctx context.Context, from Name, failed Delivery) {
	pause := time.Second << (2 * min(max(failed.Receives-1, 0), 3))
	if err := q.engine.Release(ctx, from, failed.Receipt, pause); err != nil {
		slog.WarnContext(ctx, "a failed message will come again late", "queue", from, "error", err)
	}
}

// handleBatch runs the groups side by side, each in order and only up to its
// first failure. On a standard queue every message is a group.
func (c Consumer) handleBatch(ctx context.Context, batch []Delivery) (handled []bool) {
	var groups [][]int
	position := map[string]int{}
	for i, delivery := range batch {
		if at, seen := position[delivery.Group]; seen && c.Queue.FIFO() {
			groups[at] = append(groups[at], i)
		} else {
			position[delivery.Group] = len(groups)
			groups = append(groups, []int{i})
		}
	}

	handled = make([]bool, len(batch))
	var running sync.WaitGroup
	for _, group := range groups {
		running.Go(func() {
			bodies := make([][]byte, len(group))
			for n, i := range group {
				bodies[n] = batch[i].Body
			}
			for _, i := range group[:c.handleGroup(ctx, bodies)] {
				handled[i] = true
			}
		})
	}
	running.Wait()
	return handled
}

// handleGroup returns how many of the messages, from the first, have been handled.
func (c Consumer) handleGroup(ctx context.Context, bodies [][]byte) int {
	if c.HandleAll != nil {
		err := panics.AsError(func() error { return c.HandleAll(ctx, bodies) })
		if err == nil {
			return len(bodies)
		}
		slog.InfoContext(ctx, "messages are taken one by one", "queue", c.Queue, "cause", err)
	}
	for i, body := range bodies {
		if err := panics.AsError(func() error { return c.Handle(ctx, body) }); err != nil {
			slog.ErrorContext(ctx, "message failed", "queue", c.Queue, "error", err)
			return i
		}
	}
	return len(bodies)
}
