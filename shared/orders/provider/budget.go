package provider

import (
	"context"
	"errors"
	"log/slog"
	"slices"
	"time"

	"lunas/shared/platform/jitter"
	"lunas/shared/platform/jobs"
	"lunas/shared/platform/table"
)

// What readers may ask of the provider (O5). Purchases, first cancels and jobs
// need no permit, so no number of readers can hold them up.
const (
	// AskEvery is the least time between two questions about one subject.
	AskEvery = 5 * time.Second
	// ReaderTimeout is shorter, so the lease that spaces the questions also covers each answer.
	ReaderTimeout = 4 * time.Second
	// LongestBackoff is the longest that a lease lasts after failures.
	LongestBackoff = 30 * time.Second
)

// Lease is the right to ask about one order, to repeat its cancel, or to fetch one part of the catalog.
// It is an item of its own, so that readers never contend with money.
type Lease struct {
	table.Stored
	Subject  string      `json:"subject"`
	Until    table.Lease `json:"until"`
	Failures int         `json:"failures,omitzero"` // in a row
}

// Place implements table.Record.
func (l *Lease) Place() table.Place {
	return table.Place{Key: table.Key{PK: "provider-turn#" + l.Subject, SK: "turn"}, DeleteAt: l.Until.Add(24 * time.Hour)}
}

// permit is a share of the provider-wide budget: one question in every AskEvery.
// There are several, so that the budget is no single item for all readers to write.
type permit struct {
	table.Stored
	Number int         `json:"number"`
	Until  table.Lease `json:"until"`
}

const permitsPartition = "provider-permits"

func (p *permit) Place() table.Place {
	return table.Place{Key: table.Key{PK: permitsPartition, SK: table.NumberKey(int64(p.Number))}, LapsesAt: p.Until.Time}
}

// TakeLease reports whether the caller has taken a loaded lease, which is never held for more than longest. It needs no permit.
func (p *Provider) TakeLease(ctx context.Context, lease *Lease, longest time.Duration) bool {
	now := p.Now()
	if lease.Until.Held(now, longest) {
		return false
	}
	lease.Until.Time = now.Add(AskEvery)
	return p.TryCommit(ctx, table.Put(lease)) == nil
}

// TakeReadersLease is TakeLease for a reader, who also needs a permit, and a provider that has asked for no pause. It never waits.
func (p *Provider) TakeReadersLease(ctx context.Context, lease *Lease, longest time.Duration, health Health) bool {
	const attempts = 4
	now := p.Now()
	if health.paused(now) || lease.Until.Held(now, longest) {
		return false
	}
	lease.Until.Time = now.Add(AskEvery)
	used, err := table.Query[permit](ctx, p.Table, table.Range{PK: permitsPartition, Limit: p.permits})
	if err != nil {
		slog.WarnContext(ctx, "the readers' budget could not be read", "error", err)
		return false
	}
	free := slices.DeleteFunc(jitter.Perm(p.permits), func(number int) bool {
		return slices.ContainsFunc(used, func(one permit) bool { return one.Number == number && one.Until.Held(now, AskEvery) })
	})
	for _, number := range free[:min(len(free), attempts)] {
		mine := &permit{Number: number, Until: lease.Until}
		err := p.TryCommit(ctx, table.Put(lease), table.Put(mine).IfLapsed(now))
		condition, failed := errors.AsType[*table.FailedCondition](err)
		if !failed || condition.Of(lease) {
			return err == nil
		}
	}
	return false
}

// BackOff keeps the lease for longer, after a question that got no answer.
func (p *Provider) BackOff(ctx context.Context, lease *Lease, why error) {
	slog.WarnContext(ctx, "the provider gave no answer", "subject", lease.Subject, "error", why)
	lease.Failures++
	lease.Until.Time = p.Now().Add(jobs.Backoff(lease.Failures, AskEvery, LongestBackoff))
	_ = p.TryCommit(ctx, table.Put(lease))
}

// Await reads the records again until done, for as long as a reader waits for the provider. They are left as last read.
func (p *Provider) Await(ctx context.Context, done func() bool, records ...table.Record) {
	waiting, cancel := context.WithTimeout(ctx, ReaderTimeout)
	defer cancel()
	_ = table.Retry(waiting, func() error { // the caller answers with what it has
		if err := p.Table.Load(ctx, records...); err != nil || done() {
			return err
		}
		return table.ErrBusy
	})
}
