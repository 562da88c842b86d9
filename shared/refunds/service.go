// Package refunds gives money back: a payment's, a transaction's, a capture's or an order's.
//
// The cap is kept on the item that holds the money, a transaction or a hold. Every refund
// writes that item as it was read, so refunds never exceed the money, however they race (R1).
package refunds

import (
	"context"

	"lunas/shared/matching"
	"lunas/shared/matching/transaction"
	"lunas/shared/platform"
	"lunas/shared/platform/actor"
	"lunas/shared/platform/reject"
	"lunas/shared/platform/table"
	"lunas/shared/refunds/refund"
	"lunas/shared/wallet"
)

// The codes with which a refund is rejected, besides the shared ones.
const (
	ErrOverRefund    reject.Code = "OVER_REFUND"
	ErrNotRefundable reject.Code = "NOT_REFUNDABLE"
)

// Ask returns what commits with a pending refund and will see it asked of an acquirer, such as a job, or a rejection.
// It calls no upstream. The acquirer's answer goes to Service.End.
type Ask func(ctx context.Context, r *refund.Refund, t transaction.Transaction) ([]table.Write, error)

// Service is the refunds domain.
type Service struct {
	platform.Platform
	// OfInvoice takes the requests that name an invoice. It is set while wiring.
	OfInvoice func(ctx context.Context, by actor.Actor, request RefundRequest) (_ refund.Refund, repeat bool, _ error)

	matching  *matching.Service
	wallet    *wallet.Service
	acquirers map[string]Ask // by the method of their scopes
}

// New returns the service. It knows no acquirer yet.
func New(p platform.Platform, transactions *matching.Service, accounts *wallet.Service) *Service {
	return &Service{Platform: p, matching: transactions, wallet: accounts, acquirers: map[string]Ask{}}
}

// AddAcquirer is called while wiring.
func (s *Service) AddAcquirer(method string, ask Ask) { s.acquirers[method] = ask }

// Module returns the domain's functions.
func (s *Service) Module() platform.Module { return platform.Module{Routes: s.routes()} }
