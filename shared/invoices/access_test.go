package invoices_test

import (
	"testing"

	"lunas/shared/sandbox/sandboxtest"
	"lunas/shared/sandbox/shoptest"
)

func (s shop) till(outlet string) sandboxtest.Client {
	return s.KeyFor(J{"name": "Till of " + outlet, "role": "pos", "outlet": outlet, "scopeId": s.ID})
}

func receiptOf(till sandboxtest.Client, changes ...J) bill {
	till.T.Helper()
	return bill{till, till.Post("/api/invoices", shoptest.With(J{"amount": 100_000, "reference": unique("receipt")}, changes...)).Want(201).Text("id")}
}

func TestATillDoesAWholeReceipt(t *testing.T) {
	s := open(t)
	b := receiptOf(s.till("Dago"), J{"cashier": "Ani"})
	b.points(20).Want(201)
	b.wallet(30_000, J{"accountId": "", "customerToken": s.token("sari")}).Want(201).Has(J{"tenders.1.accountId": "sari"})
	s.pay(b.qris().Want(201).Has(J{"payment.scopeId": s.ID, "payment.outlet": "Dago"}))
	b.is("PAID").Has(J{"outlet": "Dago", "scopeIds.0": s.ID})

	s.Get("/api/reports/daily?outlet=Dago&cashier=Ani").Has(J{"items.0.sales": 100_000, "items.0.points.0.cp": 20, "items.0.wallet.captured": 30_000})
	s.Get("/api/reports/daily?scopeId=" + s.ID).Has(J{"items.0.sales": 100_000})
}

func TestATillSpendsAWalletOnlyWithItsCustomersToken(t *testing.T) {
	s := open(t)
	s.openAccount("budi")
	b, token := receiptOf(s.till("Dago"), J{"accountId": "sari"}), s.token("sari")
	b.wallet(5).WantError(403, "FORBIDDEN")
	b.wallet(5, J{"customerToken": s.token("budi")}).WantError(404, "NOT_FOUND")
	for _, notAToken := range []string{s.Key, b.Key, token + "x"} {
		b.wallet(5, J{"customerToken": notAToken}).WantError(403, "FORBIDDEN")
	}
	s.wantNothingTaken()
}

func TestATillKeepsToItsOutletAndItsStore(t *testing.T) {
	s := open(t)
	other := shoptest.Open(s.Lunas, "push")
	dago, braga := s.till("Dago"), s.till("Braga")
	own := receiptOf(dago, J{"reference": "0042"})
	dago.Post("/api/invoices", s.request(J{"scopeIds": []string{s.ID, other.ID}})).WantError(403, "FORBIDDEN")
	braga.Post("/api/invoices", J{"amount": 100_000, "reference": "0042"}).WantError(422, "REFERENCE_REUSED")

	for _, foreign := range []bill{own.as(braga), s.invoice().as(dago), own.as(shop{other}.till("Dago"))} {
		for _, reply := range []Response{foreign.Get(foreign.path()), foreign.points(1), foreign.qris(), foreign.withdrawQR(), foreign.cancel()} {
			reply.WantError(404, "NOT_FOUND")
		}
	}
	dago.Get("/api/invoices").Has(J{"items.#": 1, "items.0.id": own.ID})
	for _, query := range []string{"", "?reference=0042", "?outlet=Dago"} {
		braga.Get("/api/invoices" + query).Has(J{"items.#": 0})
	}
	s.KeyFor(J{"name": "Head of Braga", "role": "viewer", "outlet": "Braga"}).Get("/api/invoices").Has(J{"items.#": 0})

	for _, path := range []string{"/api/payments", "/api/refunds", "/api/holds"} {
		dago.Post(path, J{}).Want(403)
	}
	for _, path := range []string{"/api/accounts/sari", "/api/transactions", "/api/reports/daily"} {
		dago.Get(path).Want(403)
	}
}

func TestACustomerPaysTheirOwnInvoiceFromTheirOwnBalance(t *testing.T) {
	s := open(t)
	s.openAccount("budi")
	sari, budi := s.As(s.token("sari")), s.As(s.token("budi"))
	b := s.invoice(J{"accountId": "sari", "metadata": J{"margin": 9}})
	b.points(20).Want(201)
	b.wallet(10_000, J{"accountId": "budi"}).Want(201)

	b.as(budi).wallet(5, J{"accountId": "budi"}).WantError(404, "NOT_FOUND")
	s.invoice().as(sari).wallet(5).WantError(404, "NOT_FOUND")
	budi.Get("/api/invoices").Has(J{"items.#": 0})
	own := b.as(sari)
	own.wallet(5, J{"accountId": "budi"}).WantError(404, "NOT_FOUND")
	own.points(1).WantError(403, "FORBIDDEN")
	own.cancel().WantError(403, "FORBIDDEN")

	own.qris().Want(201).Has(J{"payment.metadata": nil, "payment.keyId": nil})
	own.withdrawQR().Want(200)
	own.wallet(70_000, J{"accountId": ""}).Want(201).Has(J{
		"status": "PAID", "metadata": nil, "keyId": nil, "tenders.0.memberId": nil, "tenders.1.accountId": nil, "tenders.2.accountId": "sari",
	})
	sari.Get("/api/invoices").Has(J{"items.#": 1, "items.0.metadata": nil})
	s.wantFunds(108.5, 130_000, 0)
}

func TestATillWithoutAnOutletSeesOnlyItsOwnReceipts(t *testing.T) {
	s := open(t)
	till := s.KeyFor(J{"name": "Old till", "role": "pos"})
	s.invoice().as(till).cancel().WantError(404, "NOT_FOUND")
	own := receiptOf(till)
	till.Get("/api/invoices").Has(J{"items.#": 1, "items.0.id": own.ID})
	till.Get("/api/reports/end-of-day").WantError(403, "FORBIDDEN")
}

func TestAKeyThatIsConfinedToAStoreSpendsNoWalletByItself(t *testing.T) {
	s := open(t)
	b := receiptOf(s.KeyFor(J{"name": "Shop", "role": "server", "scopeId": s.ID}))
	b.wallet(5).WantError(403, "FORBIDDEN")
	b.wallet(5, J{"customerToken": s.token("sari")}).Want(201)
}

func TestEachOutletAndCashierHasAnEndOfDay(t *testing.T) {
	s := open(t)
	dago, braga, token := s.till("Dago"), s.till("Braga"), J{"customerToken": s.token("sari")}
	ani := receiptOf(dago, J{"cashier": "Ani"})
	ani.points(20).Want(201)
	ani.wallet(30_000, token).Want(201)
	s.pay(ani.qris().Want(201))
	receiptOf(dago, J{"cashier": "Budi", "amount": 7000}).points(7).Want(201)
	receiptOf(braga, J{"cashier": "Ani", "amount": 9000}).wallet(9000, token).Want(201)
	abandoned := receiptOf(dago, J{"cashier": "Citra"})
	abandoned.points(1).Want(201)
	abandoned.cancel().Want(200)
	ani.as(s.Client).refund(J{"amount": 60_000, "method": "cash"}).Want(201)

	dago.Get("/api/reports/end-of-day").Want(200).Has(J{
		"items.#": 2, "items.0.cashier": "Ani", "items.0.invoices.count": 1, "items.0.invoices.amount": 100_000,
		"items.0.qris": 50_000, "items.0.wallet": 30_000, "items.0.points": 20_000, "items.0.cp": 20, "items.0.suffixes": 1,
		"items.0.sales": 100_000, "items.0.refunds": 60_000, "items.0.cashRefunds": 10_000, "items.0.net": 40_000,
		"items.1.cashier": "Budi", "items.1.net": 7000,
	})
	dago.Get("/api/reports/end-of-day?cashier=Budi").Has(J{"items.#": 1})
	dago.Get("/api/reports/end-of-day?date=2026-03-12").Has(J{"items.#": 0})
	dago.Get("/api/reports/end-of-day?outlet=Braga").WantError(403, "FORBIDDEN")
	s.Get("/api/reports/end-of-day").Has(J{"items.#": 3, "items.0.outlet": "Braga", "items.0.wallet": 9000})
}
