// Package webpart wires the pages.
package webpart

import (
	"lunas/shared/app/parts/paymentspart"
	"lunas/shared/app/wiring"
	"lunas/shared/platform"
	"lunas/shared/web"
)

// Module is a wiring.Part.
func Module(w *wiring.Wiring) platform.Module {
	return web.Module(web.Config{Sandbox: wiring.Settings[wiring.Config](w).SaySandbox}, paymentspart.Service(w))
}
