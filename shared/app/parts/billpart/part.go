// Package billpart wires the buyer's page of an invoice.
package billpart

import (
	"lunas/shared/app/parts/invoicespart"
	"lunas/shared/app/wiring"
	"lunas/shared/platform"
	"lunas/shared/web"
	"lunas/shared/web/bill"
)

// Module is a wiring.Part.
func Module(w *wiring.Wiring) platform.Module {
	return bill.Module(web.Config{Sandbox: wiring.Settings[wiring.Config](w).SaySandbox}, invoicespart.Service(w))
}
