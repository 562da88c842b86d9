// Package payments keeps a payment's lifecycle. How the buyer pays is left to
// its Method, and what follows from its ending to its Purpose.
package payments

import (
	"lunas/shared/platform"
	"lunas/shared/scopes"
	"lunas/shared/writer"
)

// Service is the payments domain.
type Service struct {
	platform.Platform
	Scopes   *scopes.Service
	writer   *writer.Writer
	methods  map[string]Method
	purposes map[string]Purpose
}

// New returns the service. It knows no method yet, and no purpose but the sale.
func New(p platform.Platform, stores *scopes.Service, w *writer.Writer) *Service {
	s := &Service{Platform: p, Scopes: stores, writer: w, methods: map[string]Method{}, purposes: map[string]Purpose{}}
	s.AddPurpose(sale{s})
	return s
}

// Module returns the domain's functions.
func (s *Service) Module() platform.Module { return platform.Module{Routes: s.routes()} }
