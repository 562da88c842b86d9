// Package statuspart wires the status and the readiness.
package statuspart

import (
	"lunas/shared/app/wiring"
	"lunas/shared/platform"
	"lunas/shared/status"
)

// Module is a wiring.Part.
func Module(w *wiring.Wiring) platform.Module { return status.New(w.Platform).Module() }
