// Package keyspart wires the routes for keys.
package keyspart

import (
	"lunas/shared/app/parts/scopespart"
	"lunas/shared/app/wiring"
	"lunas/shared/platform"
)

// Module is a wiring.Part.
func Module(w *wiring.Wiring) platform.Module { return w.Keys.Module(scopespart.Check(w)) }
