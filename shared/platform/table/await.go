package table

import (
	"context"
	"errors"
	"log/slog"
	"time"

	"github.com/cenkalti/backoff/v5"
)

// Await reads the records again and again until done says that another function's answer
// is in them, or the limit has passed in real time. They are left as they were last read.
func (t *Table) Await(ctx context.Context, limit time.Duration, done func() bool, records ...Record) {
	pauses := &backoff.ExponentialBackOff{InitialInterval: 2 * time.Millisecond, Multiplier: 2, MaxInterval: 100 * time.Millisecond}
	pauses.Reset()
	for deadline := time.Now().Add(limit); !done() && time.Now().Before(deadline); {
		select {
		case <-ctx.Done():
			return
		case <-time.After(pauses.NextBackOff()):
		}
		if err := t.Load(ctx, records...); err != nil && !errors.Is(err, context.Canceled) {
			slog.WarnContext(ctx, "reading an awaited answer failed", "error", err)
		}
	}
}
