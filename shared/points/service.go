// Package points spends the points that live on an AS/400, exactly once. A
// deduction stores its intent with the member's lock, calls the host, and stores
// the outcome; an outcome that never came is found in the host's journal.
package points

import (
	"context"
	"crypto/hmac"
	"crypto/sha256"
	"encoding/hex"
	"fmt"
	"time"

	"lunas/shared/platform"
	"lunas/shared/platform/jobs"
	"lunas/shared/platform/needs"
	"lunas/shared/platform/queue"
	"lunas/shared/points/as400"
)

const jobQueue queue.Name = "points-jobs"

// Service is the points domain.
type Service struct {
	platform.Platform
	configured bool
	host       *as400.Client
	gate       *gate
}

// New returns the service. Without a host's URL it refuses every request and schedules nothing.
func New(p platform.Platform, config as400.Config) *Service {
	s := &Service{Platform: p, configured: config.URL != "", host: as400.New(config)}
	if s.configured {
		s.gate = &gate{table: p.Table, now: p.Now, credentials: func() string {
			digest := hmac.New(sha256.New, p.Secret.StableKey("as400 credentials"))
			fmt.Fprintf(digest, "%q", []string{config.URL, config.User, config.Password})
			return hex.EncodeToString(digest.Sum(nil))
		}}
	}
	return s
}

// Module returns the domain's functions.
func (s *Service) Module() platform.Module {
	handlers := map[string]jobs.Handler{resolveJob.Name: s.resolve, syncJob.Name: s.sync, compareJob.Name: s.reconcile}
	needed := needs.Needs{AS400: true, OffWithoutUpstream: true, MemoryMB: 1024} // it compares a whole day in one run
	m := platform.Module{Routes: s.routes(), Workers: []jobs.Worker{{Queue: jobQueue, Handlers: handlers, Needs: needed}}}
	if s.configured {
		m.EveryMinute = []func(context.Context) error{s.queueMinute}
		return m
	}
	for kind := range handlers {
		// What was owed when the host was last configured stays owed.
		handlers[kind] = func(context.Context, jobs.Job) (time.Time, error) { return s.Now().Add(time.Hour), nil }
	}
	return m
}
