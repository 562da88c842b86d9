package orders

import (
	"context"
	"errors"
	"fmt"
	"time"

	"lunas/shared/orders/provider"
	"lunas/shared/orders/smsactivate"
	"lunas/shared/platform/actor"
)

// Cancel gives back a number that got no SMS. If the SMS came first, the order is still waiting and has its code.
// Pending means that the provider has not confirmed: Lunas keeps asking, and the money stays held.
func (s *Service) Cancel(ctx context.Context, by actor.Actor, id string) (_ OrderView, pending bool, _ error) {
	var (
		repeats = provider.Lease{Subject: "cancel#" + id}
		health  provider.Health
	)
	o, err := s.load(ctx, by, id, &repeats, &health)
	if err != nil {
		return OrderView{}, false, err
	}
	var first bool
	err = s.change(ctx, &o, func(o *order, now time.Time) (err error) {
		first, err = o.askCancel(now)
		return err
	})
	if err != nil {
		return OrderView{}, false, err
	}

	switch {
	case !o.cancelling():
	case !first && !o.unresolved() && s.Now().Before(o.DueAt): // a twin request is asking the provider
		s.provider.Await(ctx, func() bool { return !o.cancelling() || o.unresolved() }, &o)
	case first || s.provider.TakeReadersLease(ctx, &repeats, provider.LongestBackoff, health): // a caller can repeat a cancel at will, so repeats share the readers' budget
		err = s.giveBack(context.WithoutCancel(ctx), &o)
	}
	switch {
	case err != nil:
		return OrderView{}, false, err
	case o.cancelling():
		return s.view(by, o), true, nil
	case o.State == active:
		return OrderView{}, false, o.notCancellable()
	default:
		return s.view(by, o), false, nil
	}
}

// giveBack asks the provider to cancel the order's number, and stores how that ended. Only its confirmation releases the money (O2).
func (s *Service) giveBack(ctx context.Context, o *order) error {
	outcome := s.provider.Cancel(ctx, o.ActivationID)
	if outcome == nil {
		return s.record(ctx, o, (*order).refund)
	}
	s.provider.NoteFailure(ctx, outcome)
	refusal, _ := errors.AsType[*smsactivate.Refusal](outcome)
	cause := smsactivate.CauseOf(outcome)
	if cause == smsactivate.HasSMS || cause == smsactivate.NotLive {
		if unknown := s.look(ctx, o, provider.ReaderTimeout); unknown != nil {
			outcome = unknown
		}
	}
	return s.record(ctx, o, func(o *order, now time.Time) {
		if (cause == smsactivate.TooEarly || cause == smsactivate.NoRefund) && o.canDropCancel(now) {
			o.dropCancel(refusal.MinAge, now)
			return
		}
		o.doubt(active, fmt.Errorf("the cancellation is not confirmed (%w)", outcome), now)
	})
}
