// Package matching turns what sources observe into transactions, one for each sale, and gives
// each its outcome: it settles a payment, or waits in the inbox for a person.
package matching

import (
	"context"
	"lunas/shared/payments"
	"lunas/shared/platform"
	"lunas/shared/scopes"
	"lunas/shared/uniqueamount"
	"lunas/shared/writer"
)

// The writer's commands.
const (
	recordCommand       writer.Kind[[]Observation] = "reports"
	resolveCommand      writer.Kind[resolving]     = "resolve"
	resolveManyCommand  writer.Kind[[]resolving]   = "resolveMany"
	reopenCommand       writer.Kind[reopening]     = "reopen"
	restoreCommand      writer.Kind[[]string]      = "restore"
	forgetCommand       writer.Kind[leaving]       = "forget"
	confirmCommand      writer.Kind[confirming]    = "confirm"
	checkBackingCommand writer.Kind[string]        = "checkBacking"
	reverseCommand      writer.Kind[reversing]     = "reverse"
)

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
	resolveCommand.Handle(w, s.resolve)
	resolveManyCommand.Handle(w, s.resolveMany)
	reopenCommand.Handle(w, s.reopen)
	restoreCommand.Handle(w, s.restore)
	forgetCommand.Handle(w, s.forget)
	confirmCommand.Handle(w, s.confirm)
	checkBackingCommand.Handle(w, s.checkBacking)
	reverseCommand.Handle(w, s.reverse)
	return s
}

// Module returns the domain's functions.
func (s *Service) Module() platform.Module {
	return platform.Module{Routes: s.routes(), EveryMinute: []func(context.Context) error{s.noteInbox}}
}
