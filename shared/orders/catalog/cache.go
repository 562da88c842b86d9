package catalog

import (
	"context"
	"log/slog"
	"time"

	"lunas/shared/orders/provider"
	"lunas/shared/platform/reject"
	"lunas/shared/platform/table"
)

// Cached is a part of the catalog. It is fresh for as long as the lease of the same name is held.
type Cached[T any] struct {
	table.Stored
	Name      string    `json:"name"`
	Value     T         `json:"value"`
	FetchedAt time.Time `json:"fetchedAt"`
}

// Place implements table.Record.
func (c *Cached[T]) Place() table.Place {
	return table.Place{Key: table.Key{PK: "catalog#" + c.Name, SK: "part"}}
}

func (c Catalog) takeLease(ctx context.Context, lease *provider.Lease, life time.Duration, health provider.Health) bool {
	if c.ForPurchase {
		return c.Provider.TakeLease(ctx, lease, life)
	}
	return c.Provider.TakeReadersLease(ctx, lease, life, health)
}

// fromCache returns a part of the catalog, which one caller fetches anew when its life is over.
// If the provider fails, the old one serves at any age: an old price can get a purchase
// refused, but never makes it dearer, since the purchase names its ceiling.
func fromCache[T any](ctx context.Context, c Catalog, name string, life time.Duration, fetch func(context.Context) (T, error)) (Cached[T], error) {
	var (
		p      = c.Provider
		part   = Cached[T]{Name: name}
		lease  = provider.Lease{Subject: name}
		health provider.Health
	)
	if !p.Configured() {
		return part, reject.Unavailable.Because("provider_not_configured",
			"the provider of numbers is not configured; set LUNAS_NUMBERS_URL, with its https://, and LUNAS_NUMBERS_KEY")
	}
	if err := p.Table.Load(ctx, &part, &lease, &health); err != nil {
		return part, err
	}
	taken := c.takeLease(ctx, &lease, life, health)
	if taken {
		part.refresh(context.WithoutCancel(ctx), p, &lease, life, fetch)
	} else if !part.Exists() {
		fetching := func() bool { return lease.Exists() && lease.Until.Held(p.Now(), life) }
		p.Await(ctx, func() bool { return part.Exists() || !fetching() }, &part, &lease)
	}
	if part.FetchedAt.IsZero() {
		return part, reject.Unavailable.Because("no_catalog", "the provider of numbers has not given its catalog; try again shortly")
	}
	return part, nil
}

func (c *Cached[T]) refresh(ctx context.Context, p *provider.Provider, lease *provider.Lease, life time.Duration, fetch func(context.Context) (T, error)) {
	asking, cancel := context.WithTimeout(ctx, provider.ReaderTimeout)
	defer cancel()
	value, err := fetch(asking)
	p.NoteFailure(ctx, err)
	switch {
	case err == nil:
		c.Value, c.FetchedAt = value, p.Now()
		lease.Until.Time, lease.Failures = c.FetchedAt.Add(life), 0
		_ = p.TryCommit(ctx, table.Put(c).Regardless(), table.Put(lease))
	case c.Exists():
		p.BackOff(ctx, lease, err)
	default: // with nothing to show, the next caller may try at once, within the budget
		slog.WarnContext(ctx, "the provider gave no catalog", "part", c.Name, "error", err)
		_ = p.TryCommit(ctx, table.Delete(lease))
	}
}
