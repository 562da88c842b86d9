package orders

import (
	"context"
	"errors"

	"lunas/shared/orders/provider"
	"lunas/shared/platform/actor"
	"lunas/shared/platform/table"
)

// Get returns an order, after looking for its SMS if it is time to.
func (s *Service) Get(ctx context.Context, by actor.Actor, id string) (OrderView, error) {
	o, err := s.read(ctx, by, id)
	if err != nil {
		return OrderView{}, err
	}
	return s.view(by, o), nil
}

// read returns an order, after asking the provider if it may have changed and the
// readers' budget allows (O5). Whatever the provider does, the order is returned.
func (s *Service) read(ctx context.Context, by actor.Actor, id string) (order, error) {
	var (
		lease  = provider.Lease{Subject: id}
		health provider.Health
	)
	o, err := s.load(ctx, by, id, &lease, &health)
	mayHaveChanged := o.State == active || (o.State == purchasing && (o.unresolved() || s.Now().After(o.DueAt)))
	if err != nil || !mayHaveChanged {
		return o, err
	}
	taken := s.provider.TakeReadersLease(ctx, &lease, provider.LongestBackoff, health)
	if !taken {
		return o, nil
	}
	// The answer is stored for every other reader too, so it does not end with this one's connection.
	ctx = context.WithoutCancel(ctx)
	if err := s.look(ctx, &o, provider.ReaderTimeout); err != nil && !errors.Is(err, errUndecided) {
		s.provider.BackOff(ctx, &lease, err)
	} else if lease.Failures > 0 {
		lease.Failures = 0
		_ = s.provider.TryCommit(ctx, table.Put(&lease))
	}
	return o, nil
}

// readableBy is true unless the actor's token has expired, and the order was not then waiting.
// A customer is charged for a code, so they must be able to see it.
func (o *order) readableBy(by actor.Actor) bool {
	return by.ExpiredAt.IsZero() || (o.CreatedAt.Before(by.ExpiredAt) && (o.EndedAt.IsZero() || !o.EndedAt.Before(by.ExpiredAt)))
}
