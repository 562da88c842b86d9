// Package invoicespart wires invoices.
package invoicespart

import (
	"lunas/shared/app/parts/paymentspart"
	"lunas/shared/app/parts/pointspart"
	"lunas/shared/app/parts/walletpart"
	"lunas/shared/app/wiring"
	"lunas/shared/invoices"
	"lunas/shared/platform"
)

// Service returns the wiring's one service.
var Service = wiring.Shared(func(w *wiring.Wiring) *invoices.Service {
	service := invoices.New(w.Platform, paymentspart.Service(w), walletpart.Service(w), pointspart.Service(w), w.Keys.Authenticate)
	paymentspart.Service(w).AddPurpose(service.Attempts())
	return service
})

// Module is a wiring.Part.
func Module(w *wiring.Wiring) platform.Module { return Service(w).Module() }
