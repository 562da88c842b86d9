// Package bookspart wires the books. A domain that only records entries does not need it.
package bookspart

import (
	"lunas/shared/app/parts/scopespart"
	"lunas/shared/app/wiring"
	"lunas/shared/books"
	"lunas/shared/matching"
	"lunas/shared/orders"
	"lunas/shared/payments"
	"lunas/shared/platform"
	"lunas/shared/points/deductions"
	"lunas/shared/wallet"
)

// Subledgers are the domains' own records of money. Add to the end.
var Subledgers = []books.Subledger{wallet.Subledger, orders.Subledger, deductions.Subledger, matching.Subledger, payments.Subledger}

// Service returns the wiring's one service.
var Service = wiring.Shared(func(w *wiring.Wiring) *books.Service {
	return books.New(w.Platform, scopespart.Service(w).CheckKnown, Subledgers...)
})

// Module is a wiring.Part.
func Module(w *wiring.Wiring) platform.Module { return Service(w).Module() }
