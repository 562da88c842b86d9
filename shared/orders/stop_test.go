package orders_test

import (
	"fmt"
	"testing"
	"time"

	"lunas/shared/sandbox/numbersim"
	"lunas/shared/sandbox/sandboxtest"
)

func (s *shop) conditions(conditions numbersim.Conditions) {
	s.T.Helper()
	s.must(s.Sandbox.Numbers.SetConditions(s.T.Context(), conditions))
}

func TestNothingIsBoughtWhileTheProviderSaysToStop(t *testing.T) {
	for control, token := range map[string]string{"bannedForSeconds": "BANNED", "rateLimitedForSeconds": "RATE_LIMIT"} {
		t.Run(token, func(t *testing.T) {
			inBothDialects(t, func(_ *testing.T, s *shop) {
				s.open("budi", opening)
				s.Post("/sandbox/numbers", JSON{control: 200}).Want(200)
				s.order().Has(JSON{"status": "failed", "backOffice.refusal": token})
				instance := s.clients()
				s.wantAtOnce(30, func(i int) Response {
					return instance(i).Post("/api/orders", request(JSON{"accountId": "budi", "service": "tg"}))
				}, map[int]int{503: 30})

				s.pass(199 * time.Second)
				kept := request(nil)
				s.Post("/api/orders", kept).WantError(503, "UNAVAILABLE").Has(JSON{"values.seconds": "1"})
				s.wantCalls("getNumberV2", 1)
				s.wantMoney(0, 0)
				s.pass(time.Second)
				s.Post("/api/orders", kept).Want(201).Has(JSON{"status": "waiting"})
			})
		})
	}
}

func TestABanOnOneOfferLeavesTheOthersOnSale(t *testing.T) {
	s := start(t)
	s.conditions(numbersim.Conditions{BannedUntil: s.Now().Add(30 * time.Minute), BannedOffer: "6/wa"})
	s.order().Has(JSON{"status": "failed"})
	s.Post("/api/orders", request(JSON{"service": "tg"})).Want(201).Has(JSON{"status": "waiting"})
	s.Post("/api/orders", request(nil)).WantError(503, "UNAVAILABLE")
	s.wantCalls("getNumberV2", 2)
}

func TestASoldOutOfferIsTriedOnceInThirtySeconds(t *testing.T) {
	for dialect, token := range map[numbersim.Dialect]string{numbersim.HeroSMS: "NO_NUMBERS", numbersim.Classic: "NO_NUMBERS", numbersim.Tiger: "NO_PROVIDERS"} {
		s := startWith(t, dialect, sandboxtest.Options{})
		s.Fault("numbers", "sold-out")
		s.order().Has(JSON{"status": "failed", "backOffice.refusal": token})
		s.Advance(29 * time.Second)
		s.Post("/api/orders", request(nil)).WantError(409, "SOLD_OUT")
		s.wantCalls("getNumberV2", 1)
		s.Post("/api/orders", request(JSON{"country": 7})).Want(201)
		s.Advance(time.Second)
		s.order()
		s.wantCalls("getNumberV2", 3)
		s.wantMoney(0, 0)
	}
}

func TestTheCatalogShowsNoStockThatTheProviderDoesNotHold(t *testing.T) {
	s := start(t)
	s.Fault("numbers", "sold-out")
	s.Get("/api/catalog?country=6&search=wa").Want(200).Has(JSON{"items.0.stock": 0})
}

func TestACustomerWhoseOrdersKeepBeingRefusedIsHeldBack(t *testing.T) {
	s := startWith(t, numbersim.Tiger, sandboxtest.Options{})
	s.open("budi", opening)
	for i := range int64(20) { // a price that has risen stops nobody else's purchases
		s.Get("/api/catalog?country=6").Want(200)
		s.must(s.Sandbox.Numbers.SetPrice(t.Context(), "6", "wa", 2501+i))
		s.Post("/api/orders", request(JSON{"reference": fmt.Sprint(i)})).Want(201).Has(JSON{"backOffice.refusal": "BAD_MAX_PRICE"})
	}
	s.Post("/api/orders", request(nil)).WantError(429, "LIMIT_REACHED")
	s.Post("/api/orders", request(JSON{"reference": "0"})).Want(200)
	s.wantCalls("getNumberV2", 20)
	s.Post("/api/orders", request(JSON{"accountId": "budi"})).Want(201).Has(JSON{"status": "waiting"})
	s.Advance(10 * time.Minute)
	s.order().Has(JSON{"status": "waiting"})
}
