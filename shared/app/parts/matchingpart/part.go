// Package matchingpart wires matching, which has no function of its own.
package matchingpart

import (
	"lunas/shared/app/parts/paymentspart"
	"lunas/shared/app/wiring"
	"lunas/shared/matching"
)

// Service returns the wiring's one service.
var Service = wiring.Shared(func(w *wiring.Wiring) *matching.Service {
	return matching.New(w.Platform, paymentspart.Service(w), paymentspart.UniqueAmount(w), paymentspart.Writer(w))
})
