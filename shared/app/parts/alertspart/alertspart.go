// Package alertspart wires the routes that keep the alerts' channels.
package alertspart

import (
	"lunas/shared/alerts"
	"lunas/shared/app/wiring"
	"lunas/shared/platform"
)

// Module is a wiring.Part.
func Module(w *wiring.Wiring) platform.Module {
	return alerts.New(w.Platform, wiring.Settings[alerts.Config](w)).Module()
}
