package orders_test

import (
	"bytes"
	"net/http/httptest"
	"strings"
	"testing"
	"time"

	"lunas/shared/app"
	"lunas/shared/platform/table"
	"lunas/shared/sandbox/numbersim"
	"lunas/shared/sandbox/sandboxtest"
)

func TestOneReferenceBuysOneNumber(t *testing.T) {
	s := start(t)
	s.open("budi", price) // a twin must not be refused for the money that the first one holds
	body, instance := request(JSON{"accountId": "budi", "reference": "same"}), s.clients()
	s.wantAtOnce(12, func(i int) Response { return instance(i).Post("/api/orders", body) }, map[int]int{201: 1, 200: 11})
	s.wantSold("waiting")

	s.Fault("numbers", "down")
	s.Advance(6 * time.Minute)
	body["country"] = "6"
	if again := s.Post("/api/orders", body).Want(200); again.Header.Get("Idempotent-Replayed") != "true" {
		t.Error("the repeat is not marked")
	}
	for field, value := range (JSON{"service": "tg", "country": 7, "maxPrice": 9000}) {
		s.Post("/api/orders", request(JSON{"accountId": "budi", "reference": "same", field: value})).WantError(422, "REFERENCE_REUSED")
	}
	s.wantCalls("getNumberV2", 1)
	s.Fault("numbers", "none")
	s.Post("/api/orders", request(JSON{"reference": "same"})).Want(201)
}

func TestARequestThatItsRepeatOvertakesBuysNoSecondNumber(t *testing.T) {
	s := start(t)
	body, twin := request(nil), s.Another()
	s.tamper.OnCommit(func(changes []table.Change, apply func() error) error {
		if bytes.Contains(changes[0].Item.Data, []byte(`"state":"PURCHASING"`)) {
			s.tamper.OnCommit(nil)
			twin.Post("/api/orders", body)
		}
		return apply()
	})
	s.Post("/api/orders", body).Want(201).Has(JSON{"phone": "628125550001"})
	s.wantCalls("getNumberV2", 1)
}

func TestARefusedRequestChangesNothingAndKeepsItsReference(t *testing.T) {
	s := start(t)
	s.open("poor", price-1)
	for _, tt := range []struct {
		change JSON
		status int
		code   string
	}{
		{JSON{"accountId": "poor"}, 409, "INSUFFICIENT"},
		{JSON{"accountId": "nobody"}, 404, "NOT_FOUND"},
		{JSON{"maxPrice": price - 1}, 409, "PRICE_CHANGED"},
		{JSON{"maxPrice": 0}, 422, "INVALID"},
		{JSON{"service": "wa&action=x"}, 422, "INVALID"},
		{JSON{"country": 999}, 422, "INVALID"},
		{JSON{"country": -1}, 422, "INVALID"},
		{JSON{"country": 6.5}, 422, "INVALID"},
		{JSON{"country": "ID"}, 422, "INVALID"},
		{JSON{"country": nil}, 422, "INVALID"},
	} {
		tt.change["reference"] = "kept"
		s.Post("/api/orders", request(tt.change)).WantError(tt.status, tt.code)
	}
	s.wantMoney(0, 0)
	s.wantSold()
	s.Post("/api/orders", request(JSON{"reference": "kept", "maxPrice": price})).Want(201)
}

func TestTheLimitOnOpenOrdersHoldsUnderConcurrentRequests(t *testing.T) {
	s := start(t)
	s.Patch("/api/settings", JSON{"maxOpenOrders": 4}).Want(200)
	instance := s.clients()
	s.wantAtOnce(30, func(i int) Response { return instance(i).Post("/api/orders", request(nil)) }, map[int]int{201: 4, 429: 26})
	s.wantMoney(0, 4*price)
	s.pass(18 * time.Minute)
	s.wantAtOnce(5, func(i int) Response { return instance(i).Post("/api/orders", request(nil)) }, map[int]int{201: 4, 429: 1})
}

func TestSoldOutReleases(t *testing.T) {
	inBothDialects(t, func(_ *testing.T, s *shop) {
		s.orderDuring("sold-out").Has(JSON{"status": "failed", "backOffice.refusal": "NO_NUMBERS"})
		s.Get("/api/accounts/ani/ledger").Has(JSON{"items.1.type": "hold", "items.0.type": "release"})
		s.wantMoney(0, 0)
		s.wantEvents("provider.failing", 0)
	})
}

func TestAPurchaseThatNeverLeftFailsAtOnce(t *testing.T) {
	gone := httptest.NewServer(nil)
	gone.Close()
	var moved bool
	s := startWith(t, numbersim.HeroSMS, sandboxtest.Options{Config: func(c *app.Config) {
		if moved {
			c.Numbers.URL = gone.URL
		}
	}})
	s.Get("/api/catalog").Want(200)
	moved = true
	s.Restart()
	s.order().Has(JSON{"status": "failed", "backOffice.refusal": "NO_CONNECTION"})
	s.wantMoney(0, 0)
}

func TestTheProviderIsNeverPaidMoreThanTheQuoteAllows(t *testing.T) {
	inBothDialects(t, func(t *testing.T, s *shop) {
		s.Get("/api/catalog").Want(200)
		s.must(s.Sandbox.Numbers.SetPrice(t.Context(), "6", "wa", 2501))
		refused := s.customer("ani").Post("/api/orders", request(nil)).Want(201).Has(JSON{"status": "failed"})
		if bytes.Contains(refused.Body, []byte("0.25")) {
			t.Errorf("the provider's price reached the customer: %s", refused.Body)
		}
		s.wantSold()
		s.Post("/api/orders", request(JSON{"maxPrice": price})).WantError(409, "PRICE_CHANGED")
		s.order().Has(JSON{"status": "waiting", "price": 5528})

		s.must(s.Sandbox.Numbers.SetPrice(t.Context(), "6", "wa", 2000))
		s.order().Has(JSON{"price": 5528, "backOffice.cost": 3400})
	})
}

func TestAnEmptyOrRefusedProviderAccountIsAnnouncedOnce(t *testing.T) {
	inBothDialects(t, func(t *testing.T, s *shop) {
		s.must(s.Sandbox.Numbers.SetFunds(t.Context(), 0))
		for range 3 {
			s.customer("ani").Post("/api/orders", request(nil)).Want(201).Has(JSON{
				"status": "failed", "message": "Numbers cannot be ordered at the moment. You were not charged.",
			})
			s.Advance(30 * time.Second)
		}
		s.wantEvents("provider.failing", 1)
		s.Advance(time.Hour)
		s.order()
		s.wantEvents("provider.failing", 2)

		s.must(s.Sandbox.Numbers.SetFunds(t.Context(), 2500))
		s.Advance(30 * time.Second)
		s.order().Has(JSON{"status": "waiting"})
		s.order().Has(JSON{"status": "failed"})
		s.wantEvents("provider.failing", 3)

		s.Advance(30 * time.Second)
		s.orderDuring("unauthorized").Has(JSON{"status": "failed"})
		if newest := s.Events("provider.failing")[0]; !bytes.Contains(newest.Data, []byte(`"reason":"BAD_KEY"`)) {
			t.Errorf("the event says %s", newest.Data)
		}
		s.wantMoney(0, price)
	})
}

func TestWithoutAProviderNothingIsSold(t *testing.T) {
	for _, unset := range []func(*app.Config){
		func(c *app.Config) { c.Numbers.Key = "" },
		func(c *app.Config) { c.Numbers.URL = "" },
		func(c *app.Config) { c.Numbers.URL = strings.TrimPrefix(c.Numbers.URL, "http://") },
	} {
		s := startWith(t, numbersim.HeroSMS, sandboxtest.Options{Config: unset})
		for _, reply := range []Response{s.Get("/api/catalog"), s.Get("/api/catalog/countries"), s.Post("/api/orders", request(nil))} {
			if reply.WantError(503, "UNAVAILABLE"); !bytes.Contains(reply.Body, []byte("not configured")) {
				t.Errorf("got %s", reply.Body)
			}
		}
		s.Get("/api/orders").Want(200)
		s.wantMoney(0, 0)
	}
}

func TestTheJobBuysForARequestThatDied(t *testing.T) {
	for wait, want := range map[time.Duration]JSON{
		time.Minute: {"status": "waiting", "phone": "628125550001"},
		time.Hour:   {"status": "failed", "phone": nil},
	} {
		s := start(t)
		s.dieBefore("PURCHASING")
		o := s.order()
		s.wantCalls("getNumberV2", 0)
		s.tamper.OnCommit(nil)
		s.Advance(wait)
		s.RunSchedule()
		s.stored(o).Has(want)
		s.wantVerified()
	}
}

func TestAnOrdersHoldIsOutOfTheHoldRoutesReach(t *testing.T) {
	s := start(t)
	o := s.order()
	for _, act := range []string{"/capture", "/release"} {
		s.Post("/api/holds/"+o.Text("id")+act, nil).Want(404)
	}
	s.wantMoney(0, price)
}

func TestAnOrdersCaptureAndRefundCountAtTheOutletOfTheKeyThatPlacedIt(t *testing.T) {
	t.Parallel()
	s := start(t)
	key := s.Post("/api/keys", JSON{"name": "kiosk", "role": "server", "outlet": "BDG-1"}).Want(201)
	o := s.As(key.Text("key")).Post("/api/orders", request(nil)).Want(201)
	s.sms(o, "004210")
	s.Post(path(o)+"/complete", nil).Want(200)
	s.Post("/api/refunds", JSON{"orderId": o.Text("id"), "reference": "back"}).Want(201)

	entries := s.Get("/api/books/entries").Want(200)
	var page struct {
		Items []struct{ Kind, KeyID, Outlet string }
	}
	entries.Into(&page)
	outlets := map[string]string{}
	for _, e := range page.Items {
		outlets[e.Kind] = e.Outlet
		if e.Kind == "capture" && e.KeyID != key.Text("id") {
			t.Errorf("the capture's key is %q", e.KeyID)
		}
	}
	if outlets["capture"] != "BDG-1" || outlets["refund"] != "BDG-1" {
		t.Errorf("the outlets are %v", outlets)
	}
}
