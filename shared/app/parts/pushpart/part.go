// Package pushpart wires pushed transactions.
package pushpart

import (
	"lunas/shared/app/parts/matchingpart"
	"lunas/shared/app/wiring"
	"lunas/shared/feeds/push"
	"lunas/shared/platform"
)

// Module is a wiring.Part.
func Module(w *wiring.Wiring) platform.Module { return push.Module(matchingpart.Service(w)) }
