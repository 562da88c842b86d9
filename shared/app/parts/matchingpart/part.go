// Package matchingpart wires transactions and the inbox.
package matchingpart

import (
	"lunas/shared/app/parts/invoicespart"
	"lunas/shared/app/parts/paymentspart"
	"lunas/shared/app/parts/walletpart"
	"lunas/shared/app/wiring"
	"lunas/shared/matching"
	"lunas/shared/platform"
)

// Service returns the wiring's one service.
var Service = wiring.Shared(func(w *wiring.Wiring) *matching.Service {
	return matching.New(w.Platform, paymentspart.Service(w), paymentspart.UniqueAmount(w), paymentspart.Writer(w))
})

// Module is a wiring.Part.
func Module(w *wiring.Wiring) platform.Module {
	// Each registers its purpose, so that its payments are among the suggestions, and can be resolved.
	walletpart.Service(w)
	invoicespart.Service(w)
	return Service(w).Module()
}
