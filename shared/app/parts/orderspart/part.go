// Package orderspart wires orders.
package orderspart

import (
	"lunas/shared/app/parts/walletpart"
	"lunas/shared/app/wiring"
	"lunas/shared/orders"
	"lunas/shared/platform"
)

// Service returns the wiring's one service.
var Service = wiring.Shared(func(w *wiring.Wiring) *orders.Service {
	return orders.New(w.Platform, walletpart.Service(w), wiring.Settings[orders.Config](w))
})

// Module is a wiring.Part.
func Module(w *wiring.Wiring) platform.Module { return Service(w).Module() }
