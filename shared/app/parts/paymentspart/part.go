// Package paymentspart wires payments and their methods.
package paymentspart

import (
	"lunas/shared/acquirers/charge"
	"lunas/shared/app/parts/scopespart"
	"lunas/shared/app/wiring"
	"lunas/shared/payments"
	"lunas/shared/platform"
	"lunas/shared/uniqueamount"
	"lunas/shared/writer"
)

// Writer returns what sends commands to the writer. Package writerpart has what carries them out.
var Writer = wiring.Shared(func(w *wiring.Wiring) *writer.Writer { return writer.New(w.Platform) })

var withoutMethods = wiring.Shared(func(w *wiring.Wiring) *payments.Service {
	return payments.New(w.Platform, scopespart.Service(w), Writer(w))
})

// UniqueAmount returns the method that tells payments apart by their totals.
var UniqueAmount = wiring.Shared(func(w *wiring.Wiring) *uniqueamount.Method {
	return uniqueamount.New(w.Platform, withoutMethods(w), Writer(w))
})

// Service returns the wiring's one service.
var Service = wiring.Shared(func(w *wiring.Wiring) *payments.Service {
	service := withoutMethods(w)
	service.AddMethod(UniqueAmount(w))
	service.AddMethod(charge.Method{Platform: w.Platform})
	return service
})

// Module is a wiring.Part.
func Module(w *wiring.Wiring) platform.Module { return Service(w).Module() }
