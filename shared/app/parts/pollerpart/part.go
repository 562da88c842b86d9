// Package pollerpart wires the poller.
package pollerpart

import (
	"lunas/shared/app/parts/matchingpart"
	"lunas/shared/app/parts/paymentspart"
	"lunas/shared/app/parts/scopespart"
	"lunas/shared/app/wiring"
	"lunas/shared/platform"
	"lunas/shared/poller"
)

// Service returns the wiring's one service.
var Service = wiring.Shared(func(w *wiring.Wiring) *poller.Service {
	return poller.New(w.Platform, paymentspart.UniqueAmount(w), matchingpart.Service(w), scopespart.Polled(w)...)
})

// Module is a wiring.Part.
func Module(w *wiring.Wiring) platform.Module { return Service(w).Module() }
