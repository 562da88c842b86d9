// Package statementpart wires statements.
package statementpart

import (
	"lunas/shared/app/parts/matchingpart"
	"lunas/shared/app/parts/pollerpart"
	"lunas/shared/app/wiring"
	"lunas/shared/feeds/statement"
	"lunas/shared/platform"
)

// Module is a wiring.Part.
func Module(w *wiring.Wiring) platform.Module {
	return statement.Module(matchingpart.Service(w), pollerpart.Service(w))
}
