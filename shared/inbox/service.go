// Package inbox is what a person does with transactions: read them, resolve or reopen a row, and confirm a payment.
// Each act is a decision, which matching commits as it does any other.
package inbox

import (
	"context"

	"lunas/shared/matching"
	"lunas/shared/payments"
	"lunas/shared/platform"
	"lunas/shared/scopes"
	"lunas/shared/uniqueamount"
	"lunas/shared/writer"
)

// The writer's commands.
const (
	resolveCommand      writer.Kind[resolving]   = "resolve"
	resolveManyCommand  writer.Kind[[]resolving] = "resolveMany"
	reopenCommand       writer.Kind[reopening]   = "reopen"
	confirmCommand      writer.Kind[confirming]  = "confirm"
	checkBackingCommand writer.Kind[string]      = "checkBacking"
	reverseCommand      writer.Kind[reversing]   = "reverse"
)

// Service is the inbox domain.
type Service struct {
	platform.Platform

	matching *matching.Service
	scopes   *scopes.Service
	payments *payments.Service
	totals   *uniqueamount.Method
	writer   *writer.Writer
}

// New returns the service, and gives the writer its commands.
func New(p platform.Platform, m *matching.Service, pay *payments.Service, totals *uniqueamount.Method, w *writer.Writer) *Service {
	s := &Service{Platform: p, matching: m, scopes: pay.Scopes, payments: pay, totals: totals, writer: w}
	resolveCommand.Handle(w, s.resolve)
	resolveManyCommand.Handle(w, s.resolveMany)
	reopenCommand.Handle(w, s.reopen)
	confirmCommand.Handle(w, s.confirm)
	checkBackingCommand.Handle(w, s.checkBacking)
	reverseCommand.Handle(w, s.reverse)
	return s
}

// Module returns the domain's functions.
func (s *Service) Module() platform.Module {
	return platform.Module{Routes: s.routes(), EveryMinute: []func(context.Context) error{s.noteInbox}}
}
