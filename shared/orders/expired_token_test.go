package orders_test

import (
	"testing"
	"time"

	"lunas/shared/sandbox/sandboxtest"
)

func TestAnExpiredTokenReadsOnlyTheOrdersThatWereWaitingAndOnlyForAnHour(t *testing.T) {
	l := sandboxtest.Start(t, sandboxtest.Options{})
	order := func(account, reference string) sandboxtest.Response {
		return l.Post("/api/orders", JSON{"accountId": account, "service": "wa", "country": 6, "reference": reference}).Want(201)
	}
	for _, account := range []string{"sari", "budi"} {
		l.Post("/api/accounts", JSON{"id": account}).Want(201)
		l.Post("/api/accounts/"+account+"/adjustments", JSON{"amount": 200_000, "reference": "gift", "reason": "gift"}).Want(201)
	}
	customer := l.As(l.Post("/api/accounts/sari/token", nil).Text("token"))
	ended := order("sari", "ended")
	l.Advance(3 * time.Minute)
	l.Post("/api/orders/"+ended.Text("id")+"/cancel", nil).Want(200)
	l.Advance(56 * time.Minute)
	waiting, strangers := order("sari", "waiting"), order("budi", "waiting")
	l.Advance(2 * time.Minute)
	later, path := order("sari", "later"), "/api/orders/"+waiting.Text("id")

	l.Post("/sandbox/sms", JSON{"phone": waiting.Text("phone"), "code": "4217"}).Want(200)
	customer.Get(path).Has(JSON{"code": "4217"})
	customer.Get("/api/orders").Has(JSON{"items.#": 1, "items.0.id": waiting.Text("id")})
	customer.Get("/api/orders/" + strangers.Text("id")).Want(404)
	for _, closed := range []string{"/api/orders/" + ended.Text("id"), "/api/orders/" + later.Text("id"), "/api/accounts/sari", "/api/topups", "/api/catalog/countries"} {
		customer.Get(closed).WantError(401, "UNAUTHORIZED")
	}
	customer.Post(path+"/complete", nil).WantError(401, "UNAUTHORIZED")
	customer.Post("/api/orders", JSON{"accountId": "sari", "service": "wa", "country": 6, "reference": "new"}).WantError(401, "UNAUTHORIZED")

	l.Advance(30 * time.Minute)
	l.Tick()
	customer.Get(path).Has(JSON{"status": "completed", "code": "4217"})
	l.Advance(30 * time.Minute)
	customer.Get(path).WantError(401, "UNAUTHORIZED")
}
