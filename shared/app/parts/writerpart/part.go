// Package writerpart wires the writer, which links every domain that has a command or a purpose.
package writerpart

import (
	"maps"

	"lunas/shared/app/parts/acquirerspart"
	"lunas/shared/app/parts/invoicespart"
	"lunas/shared/app/parts/matchingpart"
	"lunas/shared/app/parts/paymentspart"
	"lunas/shared/app/parts/walletpart"
	"lunas/shared/app/wiring"
	"lunas/shared/platform"
)

// Module is a wiring.Part.
func Module(w *wiring.Wiring) platform.Module {
	// Building a service is what registers its commands and its purpose.
	matchingpart.Service(w)
	walletpart.Service(w)
	invoicespart.Service(w)
	module := paymentspart.Writer(w).Module()

	// Acquirers share the writer's job queue, because Lambda bills for polling an empty one.
	worker := &module.Workers[0]
	maps.Copy(worker.Handlers, acquirerspart.Service(w).Handlers())
	worker.Needs.Secret = true
	return module
}
