// Package webhookspart wires webhooks.
package webhookspart

import (
	"lunas/shared/app/parts/scopespart"
	"lunas/shared/app/wiring"
	"lunas/shared/platform"
	"lunas/shared/webhooks"
)

// Module is a wiring.Part.
func Module(w *wiring.Wiring) platform.Module {
	return webhooks.New(w.Platform, wiring.Settings[webhooks.Config](w), scopespart.Check(w)).Module()
}
