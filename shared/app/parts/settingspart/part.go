// Package settingspart wires the merchant's settings.
package settingspart

import (
	"lunas/shared/app/parts/scopespart"
	"lunas/shared/app/wiring"
	"lunas/shared/platform"
	"lunas/shared/settings"
)

// Service returns the wiring's one service.
var Service = wiring.Shared(func(w *wiring.Wiring) *settings.Service {
	return settings.New(w.Platform, scopespart.Check(w))
})

// Module is a wiring.Part.
func Module(w *wiring.Wiring) platform.Module { return Service(w).Module() }
