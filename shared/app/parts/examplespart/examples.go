// Package examplespart gives the OpenAPI document its examples, which `make examples` records.
// It has no route, so only the document's Lambda links it.
package examplespart

import (
	_ "embed"

	"lunas/shared/app/wiring"
	"lunas/shared/platform"
)

//go:embed examples.json
var examples []byte

// Module is a wiring.Part.
func Module(*wiring.Wiring) platform.Module { return platform.Module{Examples: examples} }
