package payments

import (
	"context"
	"fmt"

	"lunas/shared/platform/table"
	"lunas/shared/scopes"
)

// Method is a way for a buyer to pay. It gives a new payment its code, and learns
// how the payment ends. It stores each step with Service.Commit.
type Method interface {
	// Name is what its scopes and payments have as their Method.
	Name() string
	// Start commits the writes, which store a CREATING payment, with whatever will see it issued or failed.
	Start(ctx context.Context, p Payment, writes ...table.Write) error
	// Resume hurries a payment that a repeated request has found still CREATING.
	Resume(ctx context.Context, p Payment) error
	// Cancel starts to cancel a live payment. The payment may end later, or be paid first.
	Cancel(ctx context.Context, p Payment) error
	// Reservation reads what the method keeps for a pending payment.
	Reservation(ctx context.Context, p Payment) (Reservation, error)
}

// Reservation is what a method keeps for a pending payment, such as its total.
type Reservation interface {
	// Release returns the writes that free what was reserved, once the payment has ended. It may change the store's counters.
	Release(st *scopes.Store, ended Payment) ([]table.Write, error)
}

// AddMethod is called while wiring.
func (s *Service) AddMethod(method Method) { s.methods[method.Name()] = method }

func (s *Service) methodOf(p Payment) (Method, error) {
	method, known := s.methods[p.Method]
	if !known {
		return nil, fmt.Errorf("payment %s has the method %q, which is not wired", p.ID, p.Method)
	}
	return method, nil
}
