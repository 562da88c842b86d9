package matching

import (
	"context"
	"errors"

	"lunas/shared/payments"
	"lunas/shared/platform/reject"
)

// money is what the transaction would pay a payment.
func (t *Transaction) money(byHand bool) payments.Money {
	return payments.Money{TransactionID: t.ID, Amount: t.applied(), At: t.Time, ByHand: byHand}
}

// setAsideUnwanted files money that its payment's purpose cannot use, such as a second QR's for one invoice (I4).
// It is a duplicate if what the payment was for has been paid, and otherwise late. The payment stays as it was.
func (s *Service) setAsideUnwanted(ctx context.Context, d *decision) error {
	t := &d.after
	newlyLate := t.Outcome == Late && d.before.Outcome != Late
	if !d.payment.Moved() && !newlyLate {
		return nil
	}
	err := s.payments.Accepts(ctx, d.about, t.money(t.Resolution != nil))
	if !reject.Is(err) {
		return err
	}
	outcome := Late
	if errors.Is(err, payments.ErrAlreadyPaid) {
		outcome = Duplicate
	}
	t.file(outcome, d.about)
	t.Resolution, t.RefundedFirst, d.payment = nil, d.before.RefundedFirst, payments.Change{}
	return nil
}

// moneyLeft is what a person can apply of a row in the inbox.
func (t Transaction) moneyLeft() payments.Money {
	t.RefundedFirst = t.Refunded()
	return t.money(true)
}
