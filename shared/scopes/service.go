// Package scopes keeps the merchant's stores: their QRIS, credentials and settings,
// the health of their feeds, and the ticks that say when each is read next.
package scopes

import (
	"context"

	"lunas/shared/platform"
)

// Service is the scopes domain.
type Service struct {
	platform.Platform

	providers map[string]Provider
}

// New returns the service. A store may be registered with one of the providers, or with Push.
func New(p platform.Platform, providers ...Provider) *Service {
	s := &Service{Platform: p, providers: map[string]Provider{}}
	for _, provider := range providers {
		s.providers[provider.Name] = provider
	}
	return s
}

// Module returns the domain's functions.
func (s *Service) Module() platform.Module {
	return platform.Module{Routes: s.routes(), EveryMinute: []func(context.Context) error{s.Secret.AfterRotation(s.renewCredentials)}}
}
