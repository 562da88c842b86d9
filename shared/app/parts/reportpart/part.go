// Package reportpart wires the daily report.
package reportpart

import (
	"lunas/shared/app/parts/bookspart"
	"lunas/shared/app/wiring"
	"lunas/shared/platform"
	"lunas/shared/report"
)

// Module is a wiring.Part.
func Module(w *wiring.Wiring) platform.Module {
	return report.Service{Books: bookspart.Service(w)}.Module()
}
