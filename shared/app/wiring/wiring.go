// Package wiring puts parts of Lunas onto a platform. It knows no domain, so a Lambda links only the parts that it is given.
package wiring

import (
	"context"
	"errors"
	"maps"
	"slices"

	"lunas/shared/platform"
	"lunas/shared/platform/auth"
	"lunas/shared/platform/httpapi"
	"lunas/shared/platform/jobs"
	"lunas/shared/platform/panics"
	"lunas/shared/platform/problems"
	"lunas/shared/platform/queue"
)

// Part builds a domain's functions. It is a function named Module, in a package of its own under
// app/parts. It calls nothing outside the process, and declares the same functions whatever the settings.
type Part func(*Wiring) platform.Module

// Wiring is a platform with some parts on it: one Lambda's, or all of them.
type Wiring struct {
	platform.Platform
	Keys *auth.Keys

	api         httpapi.API
	source      Source
	badSettings []error
	shared      map[any]any
	modules     []module
}

type module struct {
	platform.Module
	part Part
}

// New wires the parts.
func New(p platform.Platform, source Source, parts ...Part) *Wiring {
	w := &Wiring{Platform: p, source: source, shared: map[any]any{}}
	config := Settings[Config](w)
	w.Keys = auth.New(p, config.AdminKey)
	w.api = httpapi.API{Authenticate: w.Keys.Authenticate, PublicURL: config.PublicURL, Origins: config.Origins, Now: p.Now}
	for _, part := range parts {
		w.modules = append(w.modules, module{part(w), part})
	}
	return w
}

// Shared returns a function that builds a service once for each wiring, however many parts ask for it.
func Shared[Service any](build func(*Wiring) Service) func(*Wiring) Service {
	key := &build
	return func(w *Wiring) Service {
		if _, built := w.shared[key]; !built {
			w.shared[key] = build(w)
		}
		return w.shared[key].(Service)
	}
}

// Consumers returns the consumer of every queue.
func (w *Wiring) Consumers() (consumers []queue.Consumer) {
	for _, m := range w.modules {
		consumers = append(consumers, m.Consumers...)
	}
	for _, one := range w.workers() {
		consumers = append(consumers, w.Jobs.Consumer(one.Worker))
	}
	return consumers
}

// worker runs all the jobs of one queue, whichever parts declare them.
type worker struct {
	jobs.Worker
	parts []Part
}

func (w *Wiring) workers() (workers []*worker) {
	byQueue := map[queue.Name]*worker{}
	for _, m := range w.modules {
		for _, declared := range m.Workers {
			joined := byQueue[declared.Queue]
			if joined == nil {
				joined = &worker{Worker: jobs.Worker{
					Queue: declared.Queue, Needs: declared.Needs, Handlers: map[string]jobs.Handler{}, Shortcuts: map[string]jobs.Shortcut{},
				}}
				byQueue[declared.Queue], workers = joined, append(workers, joined)
			}
			maps.Copy(joined.Handlers, declared.Handlers)
			maps.Copy(joined.Shortcuts, declared.Shortcuts)
			joined.Needs = joined.Needs.And(declared.Needs)
		}
		for _, one := range workers {
			if slices.ContainsFunc(m.Workers, func(declared jobs.Worker) bool { return declared.Queue == one.Queue }) {
				one.parts = append(one.parts, m.part)
			}
		}
	}
	return workers
}

// Schedule is what runs every minute. One part's failure does not stop the others.
func (w *Wiring) Schedule(ctx context.Context) error {
	failures := []error{w.noteBadSettings(ctx)}
	for _, m := range w.modules {
		for _, task := range m.EveryMinute {
			failures = append(failures, panics.AsError(func() error { return task(ctx) }))
		}
	}
	_, err := w.QueueDueJobs(ctx)
	failures = append(failures, err)
	open, err := w.Problems.All(ctx)
	problems.Log(ctx, open)
	return errors.Join(append(failures, err)...)
}

// QueueDueJobs sends for every job that is due, and says how many there were.
func (w *Wiring) QueueDueJobs(ctx context.Context) (due int, err error) {
	var queues []queue.Name
	for _, one := range w.workers() {
		queues = append(queues, one.Queue)
	}
	return w.Jobs.QueueDue(ctx, queues...)
}
