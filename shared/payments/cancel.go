package payments

import (
	"context"

	"lunas/shared/platform/actor"
	"lunas/shared/platform/reject"
	"lunas/shared/scopes"
)

// ErrAlreadyPaid rejects what only an unpaid payment allows.
const ErrAlreadyPaid reject.Code = "ALREADY_PAID"

// Cancel ends a payment that has not been paid, and waits a moment for that. The payment is still live if the wait ran out.
func (s *Service) Cancel(ctx context.Context, by actor.Actor, p Payment) (Payment, error) {
	if err := scopes.MayUse(by, p.ScopeID); err != nil {
		return p, err
	}
	if p.Status.Live() {
		method, err := s.methodOf(p)
		if err != nil {
			return p, err
		}
		if err := method.Cancel(ctx, p); err != nil {
			return p, err
		}
		s.writer.Await(ctx, func() bool { return !p.Status.Live() }, &p)
	}
	if p.Status == Paid {
		return p, ErrAlreadyPaid.Because("paid_before_cancel", "payment {paymentId} has been paid, and cannot be cancelled", p.ID)
	}
	return p, nil
}
