// Package platform is what the domains stand on. It knows none of them.
package platform

import (
	"context"

	"lunas/shared/platform/clock"
	"lunas/shared/platform/httpapi"
	"lunas/shared/platform/jobs"
	"lunas/shared/platform/outbox"
	"lunas/shared/platform/problems"
	"lunas/shared/platform/queue"
	"lunas/shared/platform/secret"
	"lunas/shared/platform/table"
)

// Platform is what a domain is given.
type Platform struct {
	Table     *table.Table
	Queues    *queue.Queues
	Jobs      *jobs.Scheduler
	Problems  *problems.List
	Listeners *outbox.Listeners
	Now       clock.Clock
	// Secret encrypts what is stored, and gives the first admin key. On AWS few functions have it.
	Secret secret.Secret
	// Tokens signs what is short-lived. It is Secret in one process. On AWS it is a secret
	// of its own, so that the many functions that check tokens cannot derive the admin key.
	Tokens secret.Secret
}

// New puts a platform on a pair of engines.
func New(items table.Engine, messages queue.Engine, now clock.Clock, s secret.Secret) Platform {
	t, q := table.New(items), queue.New(messages)
	p := Platform{Table: t, Queues: q, Jobs: jobs.NewScheduler(t, q, now), Problems: problems.NewList(t), Now: now, Secret: s, Tokens: s, Listeners: outbox.NewListeners(t, now)}
	p.Jobs.PromptOnlyIf(outbox.FanOut, p.Listeners.Exist)
	return p
}

// Module is what a domain gives back. Each route, consumer and worker is a Lambda of its own.
type Module struct {
	Routes    []httpapi.Route
	Consumers []queue.Consumer
	Workers   []jobs.Worker
	// EveryMinute runs in the schedule's Lambda, which all domains share, so it only queues work.
	EveryMinute []func(context.Context) error
	// Examples are those of the OpenAPI document, as httpapi.API.Document takes them. One module has them all.
	Examples []byte
}
