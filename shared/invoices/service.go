// Package invoices lets one bill be paid by points, the wallet and QRIS together.
//
// The rules are pure methods of Invoice, and start in lifecycle.go. Each change is stored by writesOf, with
// the holds, the journal entry, the event and the job that follow from it. Nothing else moves a tender.
package invoices

import (
	"lunas/shared/payments"
	"lunas/shared/platform"
	"lunas/shared/platform/httpapi"
	"lunas/shared/platform/jobs"
	"lunas/shared/platform/needs"
	"lunas/shared/platform/reject"
	"lunas/shared/points"
	"lunas/shared/wallet"
)

// The codes that are particular to invoices. Those of the wallet, of points and of payments pass through.
const (
	ErrEnded       reject.Code = "INVOICE_ENDED"
	ErrOverpaid    reject.Code = "OVERPAID"
	ErrUnderpaid   reject.Code = "UNDERPAID"
	ErrQRLive      reject.Code = "QR_LIVE"
	ErrPending     reject.Code = "TENDER_PENDING"
	ErrNoPointRate reject.Code = "NO_POINTS_RATE"
	ErrNoStore     reject.Code = "NO_STORE"
)

// Service is the invoices domain.
type Service struct {
	platform.Platform
	payments *payments.Service
	wallet   *wallet.Service
	points   *points.Service
	// authenticate checks the customer's token with which a till spends a wallet.
	authenticate httpapi.Authenticate
}

// New returns the service. Give pay its Attempts.
func New(p platform.Platform, pay *payments.Service, accounts *wallet.Service, members *points.Service, authenticate httpapi.Authenticate) *Service {
	return &Service{Platform: p, payments: pay, wallet: accounts, points: members, authenticate: authenticate}
}

// Module returns the domain's functions.
func (s *Service) Module() platform.Module {
	worker := jobs.Worker{Queue: followUpJob.Queue, Handlers: map[string]jobs.Handler{followUpJob.Name: s.runFollowUp}, Needs: needs.Needs{AS400: true}}
	return platform.Module{Routes: s.routes(), Workers: []jobs.Worker{worker}}
}
