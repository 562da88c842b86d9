package wallet_test

import "testing"

func TestACustomerCancelsOnlyTheirOwnUnpaidTopUp(t *testing.T) {
	t.Parallel()
	s := start(t)
	s.open("sari", 0)
	s.open("budi", 0)
	s.Patch("/api/settings", JSON{"maxOpenTopups": 1}).Want(200)
	cancel := func(customer string, topUp Response) Response {
		return s.customer(customer).Post("/api/topups/"+topUp.Text("id")+"/cancel", nil)
	}
	unwanted := s.topUp("sari", 50_000, "first").Want(201)
	cancel("budi", unwanted).Want(404)
	s.topUp("sari", 20_000, "second").WantError(429, "LIMIT_REACHED")
	for range 2 {
		cancel("sari", unwanted).Want(200).Has(JSON{"status": "CANCELLED"})
	}

	paid := s.topUp("sari", 20_000, "second").Want(201)
	s.pay(paid)
	cancel("sari", paid).WantError(409, "ALREADY_PAID")
	s.wantMoney("sari", 20_000, 0)
}
