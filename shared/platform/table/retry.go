package table

import (
	"context"
	"time"

	"github.com/cenkalti/backoff/v5"

	"lunas/shared/platform/jitter"
)

// Retry runs a step that reads, decides and commits. It runs it again, after a short
// random pause, for as long as it is Lost, and gives up after ten seconds.
func Retry(ctx context.Context, step func() error) error {
	return RetryPolicy{FirstPause: time.Millisecond, LongestPause: 50 * time.Millisecond, Total: 10 * time.Second}.Retry(ctx, step)
}

// RetryPolicy says how often and for how long a step is tried.
type RetryPolicy struct{ FirstPause, LongestPause, Total time.Duration }

// jittered makes each pause anything up to twice as long. The library's own jitter cannot be seeded.
type jittered struct{ backoff.BackOff }

func (j jittered) NextBackOff() time.Duration { return jitter.UpTo(2 * j.BackOff.NextBackOff()) }

// Retry is the package's Retry, under this policy.
func (p RetryPolicy) Retry(ctx context.Context, step func() error) error {
	pauses := jittered{&backoff.ExponentialBackOff{InitialInterval: p.FirstPause, Multiplier: 2, MaxInterval: p.LongestPause}}
	_, err := backoff.Retry(ctx, func() (struct{}, error) {
		err := step()
		if err != nil && !Lost(err) {
			err = backoff.Permanent(err)
		}
		return struct{}{}, err
	}, backoff.WithBackOff(pauses), backoff.WithMaxElapsedTime(p.Total))
	return err
}
