package jobs_test

import (
	"context"
	"errors"
	"slices"
	"testing"
	"time"

	"lunas/shared/platform/jobs"
	"lunas/shared/platform/problems"
)

// minute runs the schedule a minute later, for chores and for a queue that nothing consumes, and returns the stuck kinds.
func (w *workshop) minute() (stuck []string) {
	w.t.Helper()
	w.ahead.Add(int64(time.Minute))
	_, err := w.QueueDue(w.t.Context(), chore.Queue, neglected.Queue)
	w.must(err)
	listed, err := problems.NewList(w.Table).All(w.t.Context())
	w.must(err)
	for idle := false; !idle; {
		idle, _ = w.queues.Idle(w.t.Context(), chore.Queue)
	}
	for _, p := range listed {
		stuck = append(stuck, p.Subject)
	}
	return stuck
}

var neglected = jobs.Kind{Name: "neglected", Queue: "nobody"}

func TestFailingJobsAreOneProblemThroughTheirBackoffUntilTheyAreGone(t *testing.T) {
	w := open(t, func(context.Context, *workshop) (time.Time, error) { return jobs.Done, errors.New("not now") })
	w.must(w.Commit(t.Context(), chore.Backstop("a", w.now(), nil), chore.Backstop("b", w.now(), nil)))
	for minute := 1; minute <= 20; minute++ {
		if stuck := w.minute(); slices.Equal(stuck, []string{"chore"}) != (minute > 6) {
			t.Fatalf("in minute %d, after %d runs: %v", minute, w.runs.Load(), stuck)
		}
	}
	w.must(w.Commit(t.Context(), chore.Cancel("a"), chore.Cancel("b")))
	if stuck := w.minute(); stuck != nil {
		t.Errorf("still stuck: %v", stuck)
	}
}

func TestAJobIsLateOnlyByTheTimeThatTheScheduleHasRun(t *testing.T) {
	w := open(t, succeed)
	w.minute()
	w.must(w.Commit(t.Context(), neglected.Backstop("a", w.now(), nil)))
	w.ahead.Add(int64(time.Hour))
	for minute := range 8 {
		if stuck := w.minute(); (stuck != nil) != (minute > 5) {
			t.Fatalf("%d minutes after the pause: %v", minute, stuck)
		}
	}
}
