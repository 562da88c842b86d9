// Package refundspart wires refunds.
package refundspart

import (
	"lunas/shared/acquirers"
	"lunas/shared/acquirers/charge"
	"lunas/shared/app/parts/invoicespart"
	"lunas/shared/app/parts/matchingpart"
	"lunas/shared/app/parts/walletpart"
	"lunas/shared/app/wiring"
	"lunas/shared/platform"
	"lunas/shared/refunds"
)

// Service returns the wiring's one service.
var Service = wiring.Shared(func(w *wiring.Wiring) *refunds.Service {
	service := refunds.New(w.Platform, matchingpart.Service(w), walletpart.Service(w))
	service.AddAcquirer(charge.MethodName, acquirers.AskRefund(w.Table))
	service.OfInvoice = invoicespart.Service(w).Refunder(service).Create
	return service
})

// Module is a wiring.Part.
func Module(w *wiring.Wiring) platform.Module { return Service(w).Module() }
