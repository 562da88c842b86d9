// Package matchingpart wires transactions and the inbox.
package matchingpart

import (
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
	walletpart.Service(w) // registers its purpose, so that top-ups are among the suggestions
	return Service(w).Module()
}
