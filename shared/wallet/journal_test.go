package wallet_test

import "testing"

func TestAdjustmentsAndCapturesAreInTheJournalAndHoldsAreNot(t *testing.T) {
	s := start(t)
	s.open("sari", 10_000)
	s.adjust("sari", -500, "too much").Want(201)
	key := s.Post("/api/keys", JSON{"name": "shop", "role": "server", "outlet": "SUB"}).Want(201)
	shop := s.As(key.Text("key"))
	hold := shop.Post("/api/holds", JSON{"accountId": "sari", "amount": 4000, "reference": "cart", "cashier": "Ani"}).Want(201)
	hold.Has(JSON{"keyId": key.Text("id"), "outlet": "SUB", "cashier": "Ani"})
	s.Post(s.held("sari", 1000, "abandoned")+"/release", nil).Want(200)
	for range 2 {
		s.Post("/api/holds/"+hold.Text("id")+"/capture", JSON{"amount": 3000}).Want(200)
	}

	s.Get("/api/books/entries").Has(JSON{
		"items.#": 3, "items.0.kind": "capture", "items.0.sourceId": hold.Text("id"), "items.0.outlet": "SUB", "items.0.cashier": "Ani",
		"items.0.lines.0.account": "wallets", "items.0.lines.0.debit": 3000, "items.0.lines.1.account": "sales",
		"items.1.lines.0.account": "wallets", "items.1.lines.0.debit": 500, "items.1.lines.1.account": "adjustments",
		"items.2.lines.1.account": "wallets", "items.2.lines.1.credit": 10_000,
	})
	s.Get("/api/reports/daily?outlet=SUB").Has(JSON{"items.0.sales": 3000, "items.0.wallet.captured": 3000, "items.0.wallet.adjustments": 0})
}
