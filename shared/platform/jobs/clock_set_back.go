package jobs

import (
	"context"
	"log/slog"
	"time"

	"lunas/shared/platform/clock"
	"lunas/shared/platform/queue"
	"lunas/shared/platform/table"
)

// followClockBack notices that the clock has been set back since the schedule's last run, and brings
// the waiting jobs forward by as much. One that was stored while the clock was a month ahead
// would otherwise wait that month. Older ones then run early, which a Handler allows for.
func (s *Scheduler) followClockBack(ctx context.Context, queues []queue.Name, lastRun time.Time) error {
	now := s.now()
	if !clock.IsFuture(lastRun, now) {
		return nil
	}
	setBack := lastRun.Sub(now)
	slog.WarnContext(ctx, "the clock has been set back, and jobs are brought forward", "by", setBack)
	for _, name := range queues {
		for _, partition := range dueList(name).Partitions() {
			// A job that is due sooner may be running.
			waiting := table.Range{Index: table.IndexA, PK: partition, From: table.TimeKeyEnd(now.Add(claim)), Limit: maxDuePerShard}
			if err := s.bringForward(ctx, waiting, setBack); err != nil {
				return err
			}
		}
	}
	return nil
}

func (s *Scheduler) bringForward(ctx context.Context, waiting table.Range, by time.Duration) error {
	for job, err := range table.All[Job](ctx, s.table, waiting) {
		if err != nil {
			return err
		}
		job.DueAt, job.backstop = clock.Later(job.DueAt.Add(-by), s.now()), true
		if err := s.table.Commit(ctx, table.Put(&job)); err != nil && !table.Lost(err) {
			return err
		}
	}
	return nil
}
