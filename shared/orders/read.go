package orders

import (
	"context"
	"errors"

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
		lease    = turn{Subject: id}
		provider health
	)
	o, err := s.load(ctx, by, id, &lease, &provider)
	mayHaveChanged := o.State == active || (o.State == purchasing && (o.unresolved() || s.Now().After(o.DueAt)))
	if err != nil || !mayHaveChanged || !s.takeTurn(ctx, &lease, provider, longestBackoff) {
		return o, err
	}
	// The answer is stored for every other reader too, so it does not end with this one's connection.
	ctx = context.WithoutCancel(ctx)
	if err := s.look(ctx, &o, readerTimeout); err != nil && !errors.Is(err, errUndecided) {
		s.backOff(ctx, &lease, err)
	} else if lease.Failures > 0 {
		lease.Failures = 0
		_ = s.tryCommit(ctx, table.Put(&lease))
	}
	return o, nil
}
