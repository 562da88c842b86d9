// Package provider stands between orders and the number provider. It rations what readers may ask
// (budget.go), holds purchases back while they would be refused (stop.go), and tells a person
// what only they can mend (health.go, monitor.go). Nothing in it moves money.
package provider

import (
	"context"
	"log/slog"

	"lunas/shared/orders/smsactivate"
	"lunas/shared/platform"
	"lunas/shared/platform/jobs"
	"lunas/shared/platform/queue"
	"lunas/shared/platform/table"
)

// Provider is the provider's client, with what is stored about it.
type Provider struct {
	platform.Platform
	*smsactivate.Client

	permits  int       // in the readers' budget
	checkJob jobs.Kind // asks for the balance while something is wrong, so that a problem ends even if nobody orders
}

// CheckJob names the job whose handler is Check.
const CheckJob = "check-provider"

// New returns the provider. Readers may together have it asked readsPerSecond times a second, and jobQueue's worker must run Check.
func New(p platform.Platform, config smsactivate.Config, readsPerSecond int, jobQueue queue.Name) *Provider {
	return &Provider{
		Platform: p, Client: smsactivate.New(config),
		permits: readsPerSecond * int(AskEvery.Seconds()), checkJob: jobs.Kind{Name: CheckJob, Queue: jobQueue},
	}
}

// TryCommit is for writes that no money depends on: their failure is logged, and fails no request.
func (p *Provider) TryCommit(ctx context.Context, writes ...table.Write) error {
	err := p.Table.Commit(ctx, writes...)
	if err != nil && !table.Lost(err) {
		slog.WarnContext(ctx, "a note about the provider was not stored", "error", err)
	}
	return err
}
