// Package orders rents a phone number for one SMS, and pays for it from the
// wallet: the price is held with the order, captured when it completes, and
// released only when it is certain that the provider did not charge.
//
// lifecycle.go is the state machine and rules.go applies it; both are pure.
// create.go commits a new order, and change.go every later version, each with all
// that follows from it. An order then goes through purchase.go (or search.go, if that
// went unanswered) and observe.go to complete.go or cancel.go. Each asks the provider
// and applies a rule, for a request or, when none comes, for the job in jobs.go.
//
// Package catalog keeps the prices, and package provider what is known of the provider itself.
package orders

import (
	"cmp"

	"lunas/shared/orders/catalog"
	"lunas/shared/orders/provider"
	"lunas/shared/orders/smsactivate"
	"lunas/shared/platform"
	"lunas/shared/platform/jobs"
	"lunas/shared/platform/needs"
	"lunas/shared/wallet"
)

// Config names the provider of numbers.
type Config struct {
	smsactivate.Config
	// ReadsPerSecond is how often readers, all together, may have the provider asked; 5 if zero.
	ReadsPerSecond uint8 `env:"NUMBERS_READS_PER_SECOND"`
}

// Service is the orders domain.
type Service struct {
	platform.Platform

	wallet   *wallet.Service
	provider *provider.Provider
	catalog  catalog.Catalog
}

// New returns the service, whose orders are paid from the wallet's accounts.
func New(p platform.Platform, wallets *wallet.Service, config Config) *Service {
	numbers := provider.New(p, config.Config, int(cmp.Or(config.ReadsPerSecond, 5)), jobQueue)
	return &Service{Platform: p, wallet: wallets, provider: numbers, catalog: catalog.Catalog{Provider: numbers}}
}

// Module returns the domain's functions.
func (s *Service) Module() platform.Module {
	return platform.Module{
		Routes: s.routes(),
		Workers: []jobs.Worker{{Queue: jobQueue, Needs: needs.Needs{Numbers: true, OffWithoutUpstream: true}, Handlers: map[string]jobs.Handler{
			advanceJob.Name:   s.advance,
			provider.CheckJob: s.provider.Check,
			wakeJob.Name:      s.wake,
		}}},
	}
}
