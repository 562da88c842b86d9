package stored_test

import (
	"net/http"
	"net/http/httptest"
	"net/url"
	"testing"
	"time"

	"lunas/shared/sandbox/feedsim"
	"lunas/shared/sandbox/sandboxtest"
)

// basics is all that 0.1.0 could do, so every set has it.
var basics = story{
	trade: tradeBasics, leaveOpen: leaveBasicsOpen, repeat: repeatBasics, finish: finishBasics,
	paths: []string{
		"/api/keys", "/api/scopes", "/api/payments?limit=200", "/api/transactions", "/api/events?limit=200", "/api/webhooks", "/api/settings",
		"/api/accounts", "/api/accounts/ani/ledger", "/api/topups", "/api/holds/{hold}", "/api/orders",
		"/api/as400/ledger", "/api/as400/calls", "/api/as400/locks", "/api/as400/members/" + member, "/api/as400/reconciliation",
		"/api/reports/daily?from=2026-03-13",
	},
}

const member = "SH-100238"

func (l merchant) scan() sandboxtest.Response {
	return l.Get("/api/as400/member-info?token=" + url.QueryEscape(l.Post("/api/as400/member-token", J{"memberId": member}).Text("token")))
}

func (l merchant) order(name string) {
	l.names[name+" phone"] = l.create(name, "/api/orders", J{"accountId": "ani", "service": "wa", "country": 6, "reference": name}).Text("phone")
}

func (l merchant) deduct(ref string) sandboxtest.Response {
	return l.As(l.names["till"]).Post("/api/as400/deduct-cp", J{"memberId": member, "cp": 1.5, "ref": ref, "invoiceNo": ref})
}

// refusingReceiver returns the address of a webhook endpoint that never accepts.
func refusingReceiver(t testing.TB) string {
	server := httptest.NewServer(http.NotFoundHandler())
	t.Cleanup(server.Close)
	return server.URL
}

func tradeBasics(l merchant) {
	l.create("webhook", "/api/webhooks", J{"url": refusingReceiver(l.T), "events": []string{"wallet.credited"}})
	l.names["till"] = l.Post("/api/keys", J{"name": "till", "role": "pos", "outlet": "SUB"}).Want(201).Text("key")
	l.openStore("push", "1")
	l.Patch("/api/scopes/"+l.names["push"], J{"settings": J{"reuseAfterSeconds": 3600}}).Want(200)
	l.create("paid", "/api/payments", J{"scopeId": l.names["push"], "amount": 5000, "reference": "paid", "metadata": J{"cart": 1}})
	l.pay("paid")
	l.Advance(2 * time.Hour) // so that its total is issued again
	l.create("pushed", "/api/payments", J{"scopeId": l.names["push"], "amount": 5000, "reference": "pushed"})
	l.create("polled", "/api/payments", J{"scopeId": "scp_demo", "amount": 7000, "reference": "polled"})
	l.Post("/sandbox/feed", J{"scopeId": "scp_demo", "amount": 900}).Want(200)
	l.names["login"] = l.Post("/api/logins/gopay", J{"phone": "081200001111"}).Text("loginId")

	l.Patch("/api/settings", J{"markupPercent": 25}).Want(200)
	l.Post("/api/accounts", J{"id": "ani", "name": "Ani"}).Want(201)
	l.Post("/api/accounts/ani/adjustments", J{"amount": 1000, "reference": "gift", "reason": "welcome"}).Want(201)
	l.create("topped", "/api/topups", J{"accountId": "ani", "amount": 100_000, "reference": "first"})
	l.pay("topped")
	l.create("topping", "/api/topups", J{"accountId": "ani", "amount": 20_000, "reference": "second"})
	l.create("hold", "/api/holds", J{"accountId": "ani", "amount": 3000, "reference": "goods", "expiresInSeconds": 1200})
	l.order("completed")
	l.Post("/sandbox/sms", J{"phone": l.names["completed phone"], "code": "0042"}).Want(200)
	l.Get("/api/orders/" + l.names["completed"]).Want(200)
	l.Post("/api/orders/"+l.names["completed"]+"/complete", nil).Want(200)
	l.Fault("numbers", "unauthorized")
	l.order("failed")
	l.Fault("numbers", "none")

	l.scan().Want(200)
	for _, ref := range []string{"kept", "voided", "lost"} {
		l.deduct(ref).Want(200)
	}
	l.Post("/api/as400/void-cp", J{"memberId": member, "ref": "voided"}).Want(200)
	l.Delete("/sandbox/journal/lost")
	l.Advance(2 * time.Minute)
	l.Post("/api/as400/reconciliation", nil)
	l.Tick()

	l.Fault("as400", "down") // for one check, which is no outage yet
	l.Advance(time.Minute)
	l.RunSchedule()
	l.Fault("as400", "none")
}

func leaveBasicsOpen(l merchant) {
	l.Fault("as400", "drop-reply")
	l.deduct("unknown").Want(504)
	l.Fault("as400", "none")
	l.order("waiting")
	l.withMessagesLost(func() {
		l.Post("/api/scopes/"+l.names["push"]+"/transactions", J{"transactions": []J{{"id": "on its way", "amount": 5001}}}).Want(202)
	})
}

func repeatBasics(l merchant) {
	l.Post("/api/payments", J{"scopeId": l.names["push"], "amount": 5000, "reference": "paid", "metadata": J{"cart": 1}}).Want(200).Has(J{"id": l.names["paid"]})
	l.Post("/api/topups", J{"accountId": "ani", "amount": 100_000, "reference": "first"}).Want(200).Has(J{"status": "PAID"})
	l.Get("/api/accounts?search=NI").Has(J{"items.#": 1})
	l.Get("/api/accounts?search=nobody").Has(J{"items.#": 0})
	l.Post("/api/accounts/ani/adjustments", J{"amount": 1000, "reference": "gift", "reason": "welcome"}).Want(200)
	l.Post("/api/orders", J{"accountId": "ani", "service": "wa", "country": 6, "reference": "completed"}).Want(200).Has(J{"code": "0042"})
	l.As(l.names["till"]).Post("/api/as400/deduct-cp", J{"memberId": member, "cp": 1.5, "ref": "kept", "invoiceNo": "kept"}).Want(200).Has(J{"balance": 127})
	l.As(l.names["till"]).Post("/api/as400/deduct-cp", J{"memberId": member, "cp": 1.5, "ref": "voided", "invoiceNo": "voided"}).WantError(409, "VOIDED")
	l.Post("/api/scopes", J{"provider": "push", "merchantId": "1", "staticQris": feedsim.Sticker("push", "1", "WARUNG", "SOLO")}).WantError(409, "SCOPE_EXISTS")
}

// finishBasics also lets the two days pass in which every story's jobs fall due.
func finishBasics(l merchant) {
	l.Get("/api/orders/" + l.names["waiting"]).Has(J{"status": "waiting"})
	l.Fault("numbers", "drop-reply") // finding this purchase must not take an old order's number
	l.Post("/api/orders", J{"accountId": "ani", "service": "wa", "country": 6, "reference": "silent"}).Want(201)
	l.Fault("numbers", "none")
	l.Tick() // the pushed row is still on its way
	l.Advance(time.Minute)
	l.RunSchedule()
	l.Post("/api/logins/gopay/verify", J{"loginId": l.names["login"], "otp": "1234"}).Has(J{"provider": "gopay"})
	l.Post("/api/logins/gopay", J{"phone": "081200001111"})
	l.Post("/api/scopes/"+l.names["push"]+"/transactions", J{"transactions": []J{{"id": "twice", "amount": 5001, "time": sandboxtest.Friday}}}).Want(202)
	for _, name := range []string{"polled", "topping"} {
		l.Post("/sandbox/pay", J{"paymentId": l.names[name]}).Want(200)
	}
	l.Post("/sandbox/sms", J{"phone": l.names["waiting phone"], "code": "7"}).Want(200)
	for range 5 {
		l.Advance(7 * time.Minute)
		l.Tick()
	}
	l.Get("/api/orders/" + l.names["waiting"]).Has(J{"status": "completed", "code": "7"})
	l.Get("/api/holds/" + l.names["hold"]).Has(J{"status": "released"})
	l.Advance(30 * time.Minute) // to the hour at which the release planned its next comparison
	l.RunSchedule()

	for _, name := range []string{"polled", "pushed"} {
		l.Get("/api/payments/" + l.names[name]).Has(J{"status": "PAID"})
	}
	l.Get("/api/transactions?outcome=duplicate").Has(J{"items.#": 1, "items.0.paymentId": l.names["paid"]})
	l.Get("/api/as400/deduction?ref=unknown").Has(J{"status": "deducted"})
	l.Get("/api/as400/reconciliation").Has(J{"discrepancies.#": 1, "discrepancies.0.ref": "lost"})
	l.Get("/api/accounts/ani").Has(J{"held": 0, "balance": 121_000 - 2*l.Get("/api/orders/"+l.names["waiting"]).Int("price")})
	l.Advance(48 * time.Hour)
	l.Get("/api/catalog").Want(200)
}
