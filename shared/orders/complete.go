package orders

import (
	"context"
	"log/slog"
	"time"

	"lunas/shared/orders/provider"
	"lunas/shared/orders/smsactivate"
	"lunas/shared/platform/actor"
)

// Complete pays for an order whose SMS has come.
func (s *Service) Complete(ctx context.Context, by actor.Actor, id string) (OrderView, error) {
	o, err := s.read(ctx, by, id)
	if err != nil {
		return OrderView{}, err
	}
	if err := s.complete(ctx, &o); err != nil {
		return OrderView{}, err
	}
	return s.view(by, o), nil
}

// complete captures the price. It needs no word from the provider, which charged when the SMS came.
func (s *Service) complete(ctx context.Context, o *order) error {
	var first bool
	err := s.change(ctx, o, func(o *order, now time.Time) (err error) {
		first, err = o.complete(now)
		return err
	})
	if err == nil && first {
		if err := s.finish(ctx, o); err != nil {
			slog.WarnContext(ctx, "closing a number waits for its job", "order", o.ID, "error", err)
		}
	}
	return err
}

// finish closes a completed order's number at the provider. No money depends on
// it, so it is tried only until the provider's own deadline does the same.
func (s *Service) finish(ctx context.Context, o *order) error {
	asking, cancel := context.WithTimeout(ctx, provider.ReaderTimeout)
	defer cancel()
	outcome := s.provider.Finish(asking, o.ActivationID)
	s.provider.NoteFailure(ctx, outcome)
	closed := outcome == nil || smsactivate.CauseOf(outcome) == smsactivate.NotLive
	return s.record(ctx, o, func(o *order, now time.Time) {
		o.DueAt = now.Add(max(callWindow, provider.PauseAfter(outcome)))
		if closed || now.After(o.Deadline.Add(deadlineLead)) {
			o.DueAt = time.Time{}
		}
	})
}
