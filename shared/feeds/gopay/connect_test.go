package gopay_test

import (
	"maps"
	"slices"
	"strings"
	"testing"
	"time"

	"lunas/shared/sandbox/feedsim"
	"lunas/shared/sandbox/sandboxtest"
)

func TestSigningInForAStoreNeverAddsAnother(t *testing.T) {
	l := start(t)
	request := begin(l, feedsim.PhoneWithTwoOutlets)
	outlet := firstOutlet(l.Post(verifyPath, request).WantError(422, "OUTLET_NEEDED"))
	id := l.Post(verifyPath, with(request, "outletId", outlet)).Want(201).Text("id")
	stores := l.Get("/api/scopes").Int("items.#")

	l.Post(verifyPath, with(begin(l, owner), "scopeId", id)).WantError(409, "OTHER_MERCHANT")
	l.Post(verifyPath, with(request, "scopeId", id)).Want(200).Has(J{"id": id, "feed.state": "ok"})
	l.Get("/api/scopes").Has(J{"items.#": stores})
}

func TestAPushStoreIsConnectedToGoPayAndCountsNothingTwice(t *testing.T) {
	l := start(t)
	merchant := feedsim.MerchantOf("81200001111")
	id := l.Post("/api/scopes", J{"provider": "push", "merchantId": "ID1020", "staticQris": merchant.QRIS}).Want(201).Text("id")
	sale := func(reference string) string {
		return l.Post("/api/payments", J{"scopeId": id, "amount": 5000, "reference": reference}).Want(201).Text("id")
	}

	// The program that pushed this sale had an id of its own for it.
	before := sale("before")
	pushed := J{"transactions": []J{{"id": "till-1", "amount": 5001, "time": l.Now()}}}
	l.Post("/api/scopes/"+id+"/transactions", pushed)
	if _, err := l.Sandbox.Feeds.Add(t.Context(), feedsim.Sale{Provider: "gopay", MerchantID: merchant.ID, Amount: 5001, Status: "success"}); err != nil {
		t.Fatal(err)
	}
	l.Drain()
	l.Get("/api/payments/" + before).Has(J{"status": "PAID"})
	l.Advance(time.Hour)

	l.Post(verifyPath, with(begin(l, "0812-0000-2222"), "scopeId", id)).WantError(409, "OTHER_MERCHANT")
	l.Post(verifyPath, with(begin(l, owner), "scopeId", id)).Want(200).Has(J{"id": id, "provider": "gopay", "merchantId": merchant.ID, "feed.state": "ok"})
	after := sale("after")
	l.Post("/sandbox/pay", J{"paymentId": after}).Want(200)
	for range 3 {
		l.Tick()
		l.Advance(13 * time.Hour)
	}
	l.Get("/api/payments/" + after).Has(J{"status": "PAID"})
	l.Post(verifyPath, begin(l, owner)).Want(200).Has(J{"id": id})

	l.Patch("/api/scopes/"+id, J{"provider": "push"}).Want(200)
	l.Post("/api/scopes/"+id+"/transactions", pushed)
	l.Drain()
	l.Get("/api/transactions?scopeId=" + id).Has(J{"items.#": 2})
}

func firstOutlet(rejection sandboxtest.Response) string {
	var body struct{ Values map[string]string }
	rejection.Into(&body)
	return strings.TrimPrefix(slices.Min(slices.Collect(maps.Keys(body.Values))), "outlet.")
}
