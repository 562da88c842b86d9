package orders

import (
	"context"
	"errors"
	"fmt"
	"log/slog"
	"time"

	"lunas/shared/orders/smsactivate"
	"lunas/shared/platform/table"
)

// purchase buys the number of an order that has not begun to. The order is stored
// as purchasing first, so whatever dies afterwards, it is never bought again (O2).
func (s *Service) purchase(ctx context.Context, o *order) error {
	var mine bool
	if err := s.record(ctx, o, func(o *order, now time.Time) { mine = o.beginCall(now) }); err != nil || !mine {
		return err
	}
	began := s.Now()
	number, outcome := s.provider.Buy(ctx, o.Service, o.Country, o.Quote.Cost)
	ended := s.Now()
	if outcome != nil {
		return s.purchaseFailed(ctx, o, outcome)
	}
	defer s.updateHealth(ctx, func(h *health) { h.bought(number, s.provider.Zone(), began, ended) })

	if number.Cost > o.Quote.Cost {
		slog.ErrorContext(ctx, "the provider charged more than the ceiling", "order", o.ID, "ceiling", o.Quote.Cost.String(), "cost", number.Cost.String())
	}
	err := s.record(ctx, o, func(o *order, now time.Time) { o.activate(number.Activation, o.CalledAt, now) })
	if errors.Is(err, errClaimed) {
		return s.recordDoubt(ctx, o, purchasing, err) // the reply outlasted its window, and the number was adopted meanwhile
	}
	return err
}

// purchaseFailed stores a purchase that was refused or went unanswered.
func (s *Service) purchaseFailed(ctx context.Context, o *order, outcome error) error {
	// The stop goes first, so that it is in force by the time that the customer can order again.
	if next := stopAfter(o, outcome, s.Now()); next != nil {
		_ = s.tryCommit(ctx, table.Put(next).Regardless())
	}
	if refusal := accountRefusal(outcome); refusal != nil {
		defer s.noteRefusal(ctx, refusal, o.Quote.Cost)
	} else {
		defer s.noteFailure(ctx, outcome)
	}

	refusal, refused := errors.AsType[*smsactivate.Refusal](outcome)
	if !refused {
		return s.recordDoubt(ctx, o, purchasing, fmt.Errorf("the purchase was not answered (%w)", outcome))
	}
	if refusal.Cause == smsactivate.TooDear {
		s.forgetPrices(ctx, o.Country)
	}
	return s.record(ctx, o, func(o *order, now time.Time) { o.fail(failureOf(refusal), now) })
}

// purchaseLate is purchase for an order whose request died. The provider may have stopped selling since.
func (s *Service) purchaseLate(ctx context.Context, o *order) error {
	covering := stopsOn(o.Service, o.Country)
	if err := s.Table.Load(ctx, &covering.all, &covering.offer); err != nil {
		return err
	}
	stopped := covering.inForce(s.Now())
	if stopped == nil {
		return s.purchase(ctx, o)
	}
	return s.record(ctx, o, func(o *order, now time.Time) {
		if o.State == created {
			o.fail(failure{cannotOrder, stopped.Token}, now)
		}
	})
}

const cannotOrder = "Numbers cannot be ordered at the moment."

// failureOf tells the customer what they can act on, and nothing of the merchant's account or costs.
func failureOf(refusal *smsactivate.Refusal) failure {
	switch refusal.Cause {
	case smsactivate.SoldOut:
		return failure{"No number is in stock. Try another country, or try later.", refusal.Token}
	case smsactivate.TooDear:
		return failure{"The price has gone up. Order again at the new price.", refusal.Token}
	default:
		return failure{cannotOrder, refusal.Token}
	}
}
