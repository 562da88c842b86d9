// Package acquirers takes payments and makes refunds through an official acquirer. Every call
// to one is made by a job, from what was stored before, so a lost reply is only a reason to ask again (A1).
package acquirers

import (
	"time"

	"lunas/shared/acquirers/charge"
	"lunas/shared/acquirers/snap"
	"lunas/shared/matching"
	"lunas/shared/payments"
	"lunas/shared/platform"
	"lunas/shared/platform/jobs"
	"lunas/shared/platform/upstream"
	"lunas/shared/refunds"
)

// callTimeout is as long as SNAP's acquirers expect an answer to take.
const callTimeout = 8 * time.Second

// Service is the acquirers domain.
type Service struct {
	platform.Platform
	// TokenWait is how long, in real time, a function waits for the token that another is fetching.
	TokenWait time.Duration

	client   snap.Client
	payments *payments.Service
	matching *matching.Service
	refunds  *refunds.Service
}

// New returns the service.
func New(p platform.Platform, config snap.Config, pay *payments.Service, transactions *matching.Service, back *refunds.Service) *Service {
	return &Service{
		Platform: p, TokenWait: 3 * time.Second, payments: pay, matching: transactions, refunds: back,
		client: snap.Client{Profile: snap.Midtrans, URL: config.MidtransURL, HTTP: upstream.NewClient(callTimeout), Now: p.Now},
	}
}

// Handlers returns the domain's jobs. They run on the queue that payments already have, and need the secret.
func (s *Service) Handlers() map[string]jobs.Handler {
	return map[string]jobs.Handler{charge.Job.Name: s.follow, charge.TrialJob.Name: s.try, charge.RefundJob.Name: s.sendRefund}
}
