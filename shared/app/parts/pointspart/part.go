// Package pointspart wires points.
package pointspart

import (
	"lunas/shared/app/wiring"
	"lunas/shared/platform"
	"lunas/shared/points"
	"lunas/shared/points/as400"
)

// Service returns the wiring's one service.
var Service = wiring.Shared(func(w *wiring.Wiring) *points.Service {
	return points.New(w.Platform, wiring.Settings[as400.Config](w))
})

// Module is a wiring.Part.
func Module(w *wiring.Wiring) platform.Module { return Service(w).Module() }
