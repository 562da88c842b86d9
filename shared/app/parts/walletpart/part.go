// Package walletpart wires the wallet.
package walletpart

import (
	"lunas/shared/app/parts/paymentspart"
	"lunas/shared/app/wiring"
	"lunas/shared/platform"
	"lunas/shared/wallet"
)

// Service returns the wiring's one service.
var Service = wiring.Shared(func(w *wiring.Wiring) *wallet.Service {
	service := wallet.New(w.Platform, paymentspart.Service(w))
	paymentspart.Service(w).AddPurpose(service.TopUps())
	return service
})

// Module is a wiring.Part.
func Module(w *wiring.Wiring) platform.Module { return Service(w).Module() }
