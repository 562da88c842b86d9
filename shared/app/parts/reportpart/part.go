// Package reportpart wires the daily report.
package reportpart

import (
	"lunas/shared/app/parts/matchingpart"
	"lunas/shared/app/parts/orderspart"
	"lunas/shared/app/parts/pointspart"
	"lunas/shared/app/parts/walletpart"
	"lunas/shared/app/wiring"
	"lunas/shared/platform"
	"lunas/shared/report"
)

// Module is a wiring.Part.
func Module(w *wiring.Wiring) platform.Module {
	return report.Books{
		Matching: matchingpart.Service(w), Points: pointspart.Service(w), Wallet: walletpart.Service(w), Orders: orderspart.Service(w), Now: w.Now,
	}.Module()
}
