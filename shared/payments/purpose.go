package payments

import (
	"context"
	"fmt"

	"lunas/shared/platform/reject"
	"lunas/shared/platform/table"
)

// Purpose is what payments are taken for. Its writes join the payment's own commits, so they happen exactly once.
type Purpose interface {
	// Name is the Purpose of its payments' Owner. It becomes part of their keys.
	Name() string
	// Admission is asked afresh for each attempt to create a payment.
	Admission(ownerID string) Admission
	// Accepts is asked before money pays a payment, which it is given as it would then be. After a rejection, the money waits in the inbox.
	Accepts(ctx context.Context, paid Payment) error
	// PaidBy returns the id of the payment that has paid an owner which takes only one, and is otherwise empty.
	PaidBy(ctx context.Context, ownerID string) (paymentID string, err error)
	// Ended returns what commits with a payment's ending, or with its being paid after it had ended unpaid.
	Ended(ctx context.Context, was Status, p Payment) ([]table.Write, error)
	// Refunded returns what commits when a paid payment's money goes back. p has the new totals, and takenBack is how much
	// of its price goes now, or returns because a refund was voided.
	// Money that had partly gone back when it paid comes to Ended alone, with those totals set.
	Refunded(ctx context.Context, p Payment, takenBack int64) ([]table.Write, error)
}

// ErrNotPayable is how a purpose rejects money for something that has ended unpaid.
const ErrNotPayable reject.Code = "NOT_PAYABLE"

// Admission decides whether a purpose takes a new payment. The zero value takes any.
type Admission struct {
	// Reads are loaded in the same call as the store.
	Reads []table.Record
	// Admit returns what commits with the payment, or a rejection. A repeated reference does not come to it.
	Admit func(p Payment) ([]table.Write, error)
}

// Owner is the thing that a payment is for, such as the account of a top-up. A sale has none.
type Owner struct {
	Purpose string `json:"purpose"`
	ID      string `json:"id"`
}

// Owner returns what the payment is for.
func (p *Payment) Owner() Owner {
	if p.For == (Owner{}) && p.AccountID != "" {
		return Owner{Purpose: "topup", ID: p.AccountID} // as 0.1.0 stored it
	}
	return p.For
}

// Accepts returns a rejection if the payment's purpose cannot use the money. The payment must then not be paid with it.
func (s *Service) Accepts(ctx context.Context, p Payment, money Money) error {
	purpose, err := s.purposeOf(p.Owner())
	if err != nil {
		return err
	}
	p.take(money)
	return purpose.Accepts(ctx, p)
}

// paidBy returns the id of the one payment that has paid p's owner, if there is such.
func (s *Service) paidBy(ctx context.Context, p Payment) (string, error) {
	purpose, err := s.purposeOf(p.Owner())
	if err != nil {
		return "", err
	}
	return purpose.PaidBy(ctx, p.Owner().ID)
}

// LacksMoney reports whether what a payment is for counts as paid, by it or by another payment, although that money has been lost.
func (s *Service) LacksMoney(ctx context.Context, p Payment) (bool, error) {
	id, err := s.paidBy(ctx, p)
	if err != nil || id == "" {
		return p.LostItsMoney(), err
	}
	paid, err := s.Payment(ctx, id)
	return paid.LostItsMoney(), err
}

// Superseded returns the other payments of an owner that p alone has paid. They come from an index, which lags.
func (s *Service) Superseded(ctx context.Context, p Payment) (others []Payment, err error) {
	id, err := s.paidBy(ctx, p)
	if err != nil || id != p.ID {
		return nil, err
	}
	for other, err := range table.All[Payment](ctx, s.Table, table.Range{Index: table.IndexB, PK: ownerPartition(p.Owner()), Limit: 10}) {
		if err != nil {
			return nil, err
		}
		if other.ID != p.ID {
			others = append(others, other)
		}
	}
	return others, nil
}

// AddPurpose is called while wiring.
func (s *Service) AddPurpose(purpose Purpose) { s.purposes[purpose.Name()] = purpose }

func (s *Service) purposeOf(owner Owner) (Purpose, error) {
	purpose, known := s.purposes[owner.Purpose]
	if !known {
		return nil, fmt.Errorf("the purpose %q is not wired", owner.Purpose)
	}
	return purpose, nil
}
