// Package status answers whether Lunas needs a person, and whether it can take traffic.
package status

import (
	"cmp"
	"context"
	"log/slog"
	"slices"
	"sync"
	"time"

	"lunas/shared/platform"
	"lunas/shared/platform/clock"
	"lunas/shared/platform/problems"
	"lunas/shared/platform/table"
)

const (
	silentAfter = 10 * time.Minute
	// probeEvery bounds the writes that callers without a key can cause.
	probeEvery = 10 * time.Second
)

var scheduleSilent = problems.Kind{
	Name: "schedule_silent", Severity: problems.Outage,
	English:    "The minute schedule has stopped, and with it polls, background work and alerts. Read the log of the schedule.",
	Indonesian: "Jadwal tiap menit berhenti, begitu pula pembacaan mutasi, pekerjaan latar, dan notifikasi. Periksa log jadwal (schedule).",
}

// Service reads the list of problems, and adds those that nothing is running to write down.
type Service struct {
	platform.Platform

	mu       sync.Mutex
	probedAt time.Time
	writable bool
}

// New returns the service.
func New(p platform.Platform) *Service { return &Service{Platform: p} }

// All returns every problem, the gravest first and then the oldest.
func (s *Service) All(ctx context.Context) ([]problems.Problem, error) {
	all, err := s.Problems.All(ctx)
	if err != nil {
		return nil, err
	}
	silent, err := s.ofSchedule(ctx)
	if err != nil {
		return nil, err
	}
	all = append(all, silent...)
	if s.Problems.OfStorage() == nil && !s.canWrite(ctx) {
		all = append(all, problems.CannotStore.About("table", s.Now(), problems.Values{"reason": "the table refuses writes; see the log"}))
	}
	gravity := []problems.Severity{problems.Outage, problems.Fault, problems.Chore}
	slices.SortStableFunc(all, func(a, b problems.Problem) int {
		return cmp.Or(slices.Index(gravity, a.Severity)-slices.Index(gravity, b.Severity), a.Since.Compare(b.Since))
	})
	return all, nil
}

// Ready reports whether there is no outage. It costs the same however many problems there are.
func (s *Service) Ready(ctx context.Context) (bool, error) {
	outage, err := s.Problems.HasOutage(ctx)
	if err != nil || outage {
		return false, err
	}
	silent, err := s.ofSchedule(ctx)
	if err != nil || silent != nil {
		return false, err
	}
	return s.canWrite(ctx), nil
}

func (s *Service) ofSchedule(ctx context.Context) ([]problems.Problem, error) {
	last, err := s.Jobs.LastRun(ctx)
	if err != nil || last.IsZero() || clock.IsRecent(last, s.Now(), silentAfter) {
		return nil, err
	}
	return []problems.Problem{scheduleSilent.About("schedule", clock.Earlier(last, s.Now()), nil)}, nil
}

// probe is written only to see that the table takes a write.
type probe struct{ table.Stored }

func (*probe) Place() table.Place { return table.Place{Key: table.Key{PK: "status", SK: "probe"}} }

func (s *Service) canWrite(ctx context.Context) bool {
	s.mu.Lock()
	defer s.mu.Unlock()
	if now := s.Now(); now.Sub(s.probedAt).Abs() >= probeEvery {
		// A caller that hangs up must not leave the next ones a failure.
		err := s.Table.Commit(context.WithoutCancel(ctx), table.Put(&probe{}).Regardless())
		if err != nil {
			slog.ErrorContext(ctx, "the table takes no write", "error", err)
		}
		s.probedAt, s.writable = now, err == nil
	}
	return s.writable
}
