package books_test

import (
	"encoding/json"
	"testing"

	"lunas/shared/books"
	"lunas/shared/sandbox/sandboxtest"
	"lunas/shared/sandbox/shoptest"
)

func TestAPayoutMovesClearingToTheBankOnce(t *testing.T) {
	k := start(t)
	k.record(sale(100_000, friday.Add(-day)))
	request := J{"scopeId": store, "amount": 80_000.25, "deductions": 5000, "reference": "PO-1", "at": "2026-03-12T22:00:00+07:00"}

	created := 0
	for _, reply := range sandboxtest.AtOnce(8, func(int) sandboxtest.Response { return k.Post("/api/payouts", request) }) {
		reply.Has(J{"amount": "80000.25", "at": "2026-03-12T15:00:00Z"})
		if reply.Status == 201 {
			created++
		}
	}
	if created != 1 {
		t.Errorf("%d requests made the payout", created)
	}
	k.Post("/api/payouts", shoptest.With(request, J{"amount": 80_000})).WantError(422, "REFERENCE_REUSED")
	k.wantBalance("date=2026-03-12", clearing, "14999.75")
	k.wantBalance("", books.Bank, "80000.25")
	k.wantBalance("", books.Withheld, "5000")
	k.Get("/api/payouts?from=2026-03-12&to=2026-03-12&scopeId=" + store).Has(J{"items.#": 1, "items.0.reference": "PO-1"})
	k.Get("/api/payouts?from=2026-03-13").Has(J{"items.#": 0})
}

func TestAMistypedPayoutIsUndoneByANewEntry(t *testing.T) {
	k := start(t)
	id := k.Post("/api/payouts", J{"scopeId": store, "amount": 9_000_000, "reference": "typo"}).Want(201).Text("id")
	k.Advance(day)
	k.close("2026-03-13")
	for range 2 {
		k.Post("/api/payouts/"+id+"/reverse", nil).Want(200).Has(J{"reversedAt": "2026-03-14T03:00:00Z"})
	}

	k.wantBalance("date=2026-03-13", books.Bank, "9000000")
	k.Get("/api/books/balances").Has(J{"items.0.account": clearing, "items.0.balance": 0, "items.1.account": "bank", "items.1.balance": 0})
	k.Post("/api/payouts/pyo_none/reverse", nil).WantError(404, "NOT_FOUND")
}

func TestABadPayoutIsRejectedAndMovesNothing(t *testing.T) {
	k := start(t)
	request := J{"scopeId": store, "amount": 1000, "reference": "PO-1"}
	for _, change := range []J{
		{"amount": 0}, {"amount": -5}, {"amount": 0.125}, {"amount": "1000"}, {"amount": 2e12}, {"deductions": -1}, {"deductions": 0.001},
		{"deductions": json.Number("1e-999999999")}, {"at": "2026-03-14T00:00:00+07:00"}, {"at": "0226-03-13T00:00:00Z"}, {"at": "kemarin"}, {"reference": ""},
	} {
		if reply := k.Post("/api/payouts", shoptest.With(request, change)); reply.Text("code") != "INVALID" {
			t.Errorf("%v: got %d %s", change, reply.Status, reply.Body)
		}
	}
	k.Post("/api/payouts", shoptest.With(request, J{"scopeId": "scp_none"})).WantError(404, "NOT_FOUND")
	k.Get("/api/books/entries").Has(J{"items.#": 0})
}

func TestAnArchivedStoreIsStillPaidOutAndStillHasItsBooks(t *testing.T) {
	k := start(t)
	s := shoptest.Open(k.Lunas, "push")
	s.Stray(5000)
	k.Delete("/api/scopes/" + s.ID).Want(204)

	backOffice := k.KeyFor(J{"name": "back office", "role": "server", "outlet": "SUB"})
	backOffice.Post("/api/payouts", J{"scopeId": s.ID, "amount": 4000, "reference": "last"}).Want(201)
	k.wantBalance("scopeId="+s.ID, books.Clearing(s.ID), "1000")
}
