package wallet_test

import (
	"testing"

	"lunas/shared/sandbox"
	"lunas/shared/sandbox/sandboxtest"
)

func TestAccountsAndTopUpsAreFoundByPartOfWhatNamesThem(t *testing.T) {
	l := sandboxtest.Start(t, sandboxtest.Options{})
	for id, name := range map[string]string{"budi": "", "budi-2": "Pak Harto", "c-17": "Ibu Budiman", "c-18": "Sari"} {
		l.Post("/api/accounts", JSON{"id": id, "name": name}).Want(201)
	}
	l.Get("/api/accounts?search=budi").Has(JSON{"items.#": 3, "items.0.id": "budi"})
	l.Get("/api/accounts?search=HARTO").Has(JSON{"items.#": 1, "items.0.id": "budi-2"})
	first := l.Get("/api/accounts?search=budi&limit=1").Has(JSON{"items.#": 2})
	l.Get("/api/accounts?search=budi&cursor=" + first.Text("nextCursor")).Has(JSON{"items.#": 1})
	l.Get("/api/accounts?search=nobody").Has(JSON{"items.#": 0})

	l.Post("/api/topups", JSON{"accountId": "c-17", "amount": 50_000, "reference": "r", "scopeId": sandbox.DemoScope}).Want(201)
	for query, want := range map[string]int{"search=Rp50.001": 1, "search=50000": 1, "search=C-1": 1, "search=5000": 0, "scopeId=" + sandbox.DemoScope: 1, "scopeId=other": 0} {
		l.Get("/api/topups?" + query).Has(JSON{"items.#": want})
	}
}

func TestALedgerOfChangesHasOneSignedEntryForAPurchase(t *testing.T) {
	l := sandboxtest.Start(t, sandboxtest.Options{})
	l.Post("/api/accounts", JSON{"id": "sari"}).Want(201)
	l.Post("/api/accounts/sari/adjustments", JSON{"amount": 9000, "reference": "gift", "reason": "gift"}).Want(201)
	hold := l.Post("/api/holds", JSON{"accountId": "sari", "amount": 5000, "reference": "kopi"}).Want(201)
	l.Post("/api/holds/"+hold.Text("id")+"/capture", JSON{"amount": 3000}).Want(200)
	l.Get("/api/accounts/sari/ledger").Has(JSON{"items.#": 4, "items.0.type": "release", "items.0.change": 0})
	l.Get("/api/accounts/sari/ledger?only=changes").Has(JSON{"items.#": 2, "items.0.change": -3000, "items.1.change": 9000})
}
