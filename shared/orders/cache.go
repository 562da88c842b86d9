package orders

import (
	"context"
	"log/slog"
	"time"

	"lunas/shared/platform/reject"
	"lunas/shared/platform/table"
)

// cached is a part of the catalog. It is fresh for as long as the turn of the same name is taken.
type cached[T any] struct {
	table.Stored
	Name      string    `json:"name"`
	Value     T         `json:"value"`
	FetchedAt time.Time `json:"fetchedAt"`
}

func (c *cached[T]) Place() table.Place {
	return table.Place{Key: table.Key{PK: "catalog#" + c.Name, SK: "part"}}
}

// catalog is the cache, as one request uses it.
type catalog struct {
	*Service
	// forPurchase spares a fetch the readers' budget, which they may have used up (O5).
	forPurchase bool
}

func (s catalog) mayFetch(ctx context.Context, lease *turn, provider health, life time.Duration) bool {
	if s.forPurchase {
		return lease.take(s.Now(), life) && s.tryCommit(ctx, table.Put(lease)) == nil
	}
	return s.takeTurn(ctx, lease, provider, life)
}

// fromCache returns a part of the catalog, which one caller fetches anew when its life is over.
// If the provider fails, the old one serves at any age: an old price can get a purchase
// refused, but never makes it dearer, since the purchase names its ceiling.
func fromCache[T any](ctx context.Context, s catalog, name string, life time.Duration, fetch func(context.Context) (T, error)) (cached[T], error) {
	var (
		part     = cached[T]{Name: name}
		lease    = turn{Subject: name}
		provider health
	)
	if !s.provider.Configured() {
		return part, reject.Unavailable.Because("provider_not_configured", "the provider of numbers is not configured; set LUNAS_NUMBERS_URL, with its https://, and LUNAS_NUMBERS_KEY")
	}
	if err := s.Table.Load(ctx, &part, &lease, &provider); err != nil {
		return part, err
	}
	if s.mayFetch(ctx, &lease, provider, life) {
		part.refresh(context.WithoutCancel(ctx), s.Service, &lease, life, fetch)
	} else if !part.Exists() {
		fetching := func() bool { return lease.Exists() && s.Now().Before(lease.Until) }
		s.await(ctx, func() bool { return part.Exists() || !fetching() }, &part, &lease)
	}
	if part.FetchedAt.IsZero() {
		return part, reject.Unavailable.Because("no_catalog", "the provider of numbers has not given its catalog; try again shortly")
	}
	return part, nil
}

func (c *cached[T]) refresh(ctx context.Context, s *Service, lease *turn, life time.Duration, fetch func(context.Context) (T, error)) {
	asking, cancel := context.WithTimeout(ctx, readerTimeout)
	defer cancel()
	value, err := fetch(asking)
	s.noteFailure(ctx, err)
	switch {
	case err == nil:
		c.Value, c.FetchedAt = value, s.Now()
		lease.Until, lease.Failures = c.FetchedAt.Add(life), 0
		_ = s.tryCommit(ctx, table.Put(c).Regardless(), table.Put(lease))
	case c.Exists():
		s.backOff(ctx, lease, err)
	default: // with nothing to show, the next caller may try at once, within the budget
		slog.WarnContext(ctx, "the provider gave no catalog", "part", c.Name, "error", err)
		_ = s.tryCommit(ctx, table.Delete(lease))
	}
}
