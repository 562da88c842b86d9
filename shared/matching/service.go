// Package matching turns what sources observe into transactions, one for each sale, and gives
// each its outcome: it settles a payment, or waits in the inbox for a person. The rules are in package transaction.
package matching

import (
	"time"

	"lunas/shared/matching/transaction"
	"lunas/shared/payments"
	"lunas/shared/platform"
	"lunas/shared/scopes"
	"lunas/shared/uniqueamount"
	"lunas/shared/writer"
)

// The writer's commands.
const (
	recordCommand    writer.Kind[[]transaction.Observation] = "reports"
	lookAgainCommand writer.Kind[secondLook]                = "look-again"
	forgetCommand    writer.Kind[transaction.Leaving]       = "forget"
	refileCommand    writer.Kind[string]                    = "refile"
)

const day = 24 * time.Hour

// Service is the matching domain.
type Service struct {
	platform.Platform
	Scopes *scopes.Service

	payments *payments.Service
	totals   *uniqueamount.Method
	writer   *writer.Writer
}

// New returns the service, and gives the writer its commands.
func New(p platform.Platform, pay *payments.Service, totals *uniqueamount.Method, w *writer.Writer) *Service {
	s := &Service{Platform: p, Scopes: pay.Scopes, payments: pay, totals: totals, writer: w}
	recordCommand.Handle(w, s.record)
	lookAgainCommand.Handle(w, s.lookAgain)
	forgetCommand.Handle(w, s.forget)
	refileCommand.Handle(w, s.refileDuplicates)
	return s
}
