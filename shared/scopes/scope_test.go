package scopes_test

import (
	"strings"
	"testing"
	"time"

	"lunas/shared/qris"
	"lunas/shared/sandbox/feedsim"
	"lunas/shared/sandbox/shoptest"
)

func TestAScopeShowsItsStickerAndDefaultsButNoCredentials(t *testing.T) {
	t.Parallel()
	l := shoptest.Start(t)
	created := l.Post("/api/scopes", shoptest.With(shoptest.ScopeRequest("gopay", "G1"), J{"settings": J{"avoidRoundTotals": false, "clockSkewSeconds": 0}})).Want(201).Has(J{
		"name": "TOKO UJI", "merchantCity": "BANDUNG", "feed.state": "idle",
		"settings.expirySeconds": 300, "settings.clockSkewSeconds": 0, "settings.avoidRoundTotals": false, "settings.pollSeconds": 3,
	})
	l.Drain()
	listed := l.Get("/api/scopes").Has(J{"items.#": 2})
	l.Get("/api/scopes/" + created.Text("id")).Has(J{"feed.state": "ok"})
	if strings.Contains(string(created.Body)+string(listed.Body), "token-G1") {
		t.Error("the token is shown")
	}
}

func TestTwoScopesNeverSeeTheSameMoney(t *testing.T) {
	t.Parallel()
	l := shoptest.Start(t)
	first := shoptest.ScopeRequest("gopay", "G1")
	l.Post("/api/scopes", first).Want(201)
	account := func(tag uint8, pan string) string { return qris.Field(tag, qris.Field(0, "ID.UJI")+qris.Field(1, pan)) }
	twoAcquirers := qris.Seal("000201010211", account(26, "936009140000000007"), account(27, "936000140000000007"), "53033605802ID5903UJI6003UJI")
	dynamic, _ := qris.Code{Payload: feedsim.Sticker("gopay", "G2", "A", "B")}.WithAmount(5, false)

	other := shoptest.ScopeRequest("gopay", "G2")
	for _, tt := range []struct {
		request J
		status  int
		code    string
	}{
		{shoptest.With(other, J{"merchantId": "G1"}), 409, "SCOPE_EXISTS"},
		{shoptest.With(other, J{"merchantId": "g1", "accountId": "another"}), 409, "SCOPE_EXISTS"},
		{shoptest.With(shoptest.ScopeRequest("push", "elsewhere"), J{"staticQris": first["staticQris"]}), 409, "SCOPE_EXISTS"},
		{shoptest.With(other, J{"staticQris": feedsim.Sticker("shopee", "2", "A", "B")}), 422, "QRIS_UNUSABLE"},
		{shoptest.With(other, J{"staticQris": twoAcquirers}), 422, "QRIS_UNUSABLE"},
		{shoptest.With(other, J{"staticQris": dynamic}), 422, "QRIS_UNUSABLE"},
		{shoptest.With(other, J{"staticQris": "0002"}), 422, "QRIS_INVALID"},
		{shoptest.With(other, J{"provider": "ovo"}), 422, "INVALID"},
		{shoptest.With(other, J{"merchantId": "G2,G1"}), 422, "INVALID"},
		{shoptest.With(shoptest.ScopeRequest("shopee", "2"), J{"accountId": ""}), 422, "INVALID"},
	} {
		l.Post("/api/scopes", tt.request).WantError(tt.status, tt.code)
	}
	l.Post("/api/scopes", shoptest.With(shoptest.ScopeRequest("push", "any"), J{"staticQris": twoAcquirers})).Want(201)
}

func TestAScopeWithoutCredentialsSellsOnceItHasThem(t *testing.T) {
	t.Parallel()
	s := shoptest.Open(shoptest.Start(t), "gopay", J{"credentials": nil})
	s.FeedIs("unauthorized")
	s.Ask(1000).WantError(503, "FEED_DOWN")
	s.Change(J{"credentials": J{"token": "now"}, "name": "Cabang 2"}).Has(J{"feed.state": "ok", "name": "Cabang 2"})
	s.Charge(1000)
	s.Patch("/api/scopes/"+s.ID, J{"provider": "shopee"}).WantError(422, "INVALID")
}

func TestAScopeIsArchivedOnlyOnceNoTotalRestsAndItsOldRowsStaySpent(t *testing.T) {
	t.Parallel()
	s := shoptest.Open(shoptest.Start(t), "gopay", J{"settings": J{"reuseAfterSeconds": 180}})
	p := s.Charge(1000)
	s.Delete("/api/scopes/"+s.ID).WantError(409, "SCOPE_IN_USE")
	p.Pay()
	s.Tick()
	s.Advance(179 * time.Second)
	s.Delete("/api/scopes/"+s.ID).WantError(409, "SCOPE_IN_USE")
	s.Advance(time.Second)
	s.Delete("/api/scopes/" + s.ID).Want(204)
	s.Ask(1000).WantError(404, "NOT_FOUND")
	p.Is("PAID")

	s.Fault("feed", "down") // so that the old row is read only once a payment is waiting
	s.ID = s.Post("/api/scopes", shoptest.With(shoptest.ScopeRequest("gopay", s.MerchantID), J{"settings": J{"clockSkewSeconds": 600}})).Want(201).Text("id")
	again := s.Charge(1000).WantTotal(p.Total)
	s.Fault("feed", "none")
	s.Tick()
	again.Is("PENDING")
}
