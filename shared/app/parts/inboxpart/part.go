// Package inboxpart wires what a person does with transactions.
package inboxpart

import (
	"lunas/shared/app/parts/invoicespart"
	"lunas/shared/app/parts/matchingpart"
	"lunas/shared/app/parts/paymentspart"
	"lunas/shared/app/parts/walletpart"
	"lunas/shared/app/wiring"
	"lunas/shared/inbox"
	"lunas/shared/platform"
)

// Service returns the wiring's one service.
var Service = wiring.Shared(func(w *wiring.Wiring) *inbox.Service {
	return inbox.New(w.Platform, matchingpart.Service(w), paymentspart.Service(w), paymentspart.UniqueAmount(w), paymentspart.Writer(w))
})

// Module is a wiring.Part.
func Module(w *wiring.Wiring) platform.Module {
	// Each registers its purpose, so that its payments are among the suggestions, and can be resolved.
	walletpart.Service(w)
	invoicespart.Service(w)
	return Service(w).Module()
}
