// Package acquirerspart wires official acquirers. Their jobs run in writerpart's worker.
package acquirerspart

import (
	"lunas/shared/acquirers"
	"lunas/shared/acquirers/snap"
	"lunas/shared/app/parts/matchingpart"
	"lunas/shared/app/parts/paymentspart"
	"lunas/shared/app/parts/refundspart"
	"lunas/shared/app/wiring"
	"lunas/shared/platform"
)

// Service returns the wiring's one service.
var Service = wiring.Shared(func(w *wiring.Wiring) *acquirers.Service {
	return acquirers.New(w.Platform, wiring.Settings[snap.Config](w), paymentspart.Service(w), matchingpart.Service(w), refundspart.Service(w))
})

// Module is a wiring.Part.
func Module(w *wiring.Wiring) platform.Module { return acquirers.Notifications(w.Platform) }
