package matching

import (
	"context"
	"errors"

	"lunas/shared/matching/transaction"
	"lunas/shared/payments"
	"lunas/shared/platform/reject"
)

// setAsideUnwanted files money that its payment's purpose cannot use, such as a second QR's for one invoice (I4).
// It is a duplicate if what the payment was for has been paid and still has that money, and otherwise late.
// The payment stays as it was.
func (s *Service) setAsideUnwanted(ctx context.Context, d *transaction.Decision) error {
	t := &d.After
	newlyLate := t.Outcome == transaction.Late && d.Before.Outcome != transaction.Late
	if !d.Payment.Moved() && !newlyLate {
		return nil
	}
	err := s.payments.Accepts(ctx, d.About, t.Money(t.Resolution != nil))
	if !reject.Is(err) {
		return err
	}
	outcome := transaction.Late
	if errors.Is(err, payments.ErrAlreadyPaid) {
		lacking, err := s.payments.LacksMoney(ctx, d.About)
		if err != nil {
			return err
		}
		if !lacking {
			outcome = transaction.Duplicate
		}
	}
	t.File(outcome, d.About)
	t.Resolution, t.RefundedFirst, d.Payment = nil, d.Before.RefundedFirst, payments.Change{}
	return nil
}
