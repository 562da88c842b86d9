package web_test

import (
	"fmt"
	"net/http"
	"net/http/httptest"
	"net/http/httputil"
	"net/url"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"github.com/chromedp/chromedp"

	"lunas/shared/sandbox/sandboxtest"
)

const customerID = "Budi é"

// customerLink opens an account with a balance, and returns the path of its page in English.
func customerLink(l *sandboxtest.Lunas, balance int) string {
	l.T.Helper()
	l.Post("/api/accounts", J{"id": customerID, "name": "Budi Santoso"}).Want(201)
	account := "/api/accounts/" + url.PathEscape(customerID)
	if balance > 0 {
		l.Post(account+"/adjustments", J{"amount": balance, "reference": "gift", "reason": "test"}).Want(201)
	}
	return "/app?lang=en#token=" + l.Post(account+"/token", nil).Text("token")
}

// hurried makes the page's timers run ten times as fast.
func (b tab) hurried() {
	b.untilTrue(`((real) => (window.setTimeout = (act, ms) => real(act, ms / 10)))(setTimeout)`)
}

func (b tab) rent() {
	b.t.Helper()
	b.press("Rent")
	twice := b.find("button", "Rent this number")
	b.untilTrue("((button) => (button.click(), button.click(), true))(" + twice + ")")
}

func TestACustomerTopsUpOrdersAndCompletes(t *testing.T) {
	t.Parallel()
	l := sandboxtest.Start(t, sandboxtest.Options{})
	b := newTab(t).likeChrome80().open(l.URL + strings.Replace(customerLink(l, 0), "/app", "/app/", 1))
	b.sees("Budi Santoso", "Balance Rp0", "Stock")
	b.untilTrue(`location.hash === ""`)
	b.hurried()
	b.looksWhole("app-empty")
	b.rent()
	b.sees("The balance is too low.")
	b.press("×")

	b.press("Top up")
	b.fill("Amount", "500")
	b.press("Show the QR")
	b.sees("A top-up is from Rp10.000 to Rp2.000.000.")
	b.fill("Amount", "Rp 150.000")
	b.press("Show the QR")
	b.sees("Rp150.001", "Your balance gets Rp150.000. The unique code of Rp1 is not added to it.")
	b.untilTrue(`document.images[0].naturalWidth`)
	b.looksWhole("app-topup")
	l.Post("/sandbox/pay", J{"paymentId": l.Get("/api/topups").Text("items.0.id")}).Want(200)
	l.Tick()
	b.sees("The money is in your balance.", "Balance Rp150.000")
	b.press("Close")

	b.rent()
	b.sees("Waiting for SMS", "can be cancelled from 10.02.00")
	order := l.Get("/api/orders").Has(J{"items.#": 1})
	l.Post("/sandbox/sms", J{"phone": order.Text("items.0.phone"), "code": "004217", "text": markup}).Want(200)
	l.Advance(6 * time.Second)
	b.sees("004217", markup)
	b.looksWhole("app-code")
	b.press("Complete")
	b.sees("Completed", "Held Rp0")
	l.Get("/api/orders").Has(J{"items.#": 1, "items.0.status": "completed"})
	b.press("Ledger")
	b.sees("Purchase: "+order.Text("items.0.name"), "−Rp", "+Rp150.000")
	b.untilTrue(`[...document.querySelectorAll("tbody tr")].filter((row) => row.checkVisibility()).length === 2`)
	b.looksWhole("app-ledger")
}

func TestCancelFollowsTheServerAndALapsedLinkSaysSo(t *testing.T) {
	t.Parallel()
	l := sandboxtest.Start(t, sandboxtest.Options{})
	b := newTab(t).open(l.URL + customerLink(l, 200_000))
	b.hurried()
	b.rent()
	b.sees("Waiting for SMS")
	b.untilTrue(`document.querySelector("button.danger").disabled`)
	l.Advance(121 * time.Second)
	b.press("Cancel order")
	b.press("Yes, cancel")
	b.sees("You were not charged.", "Balance Rp200.000 · Held Rp0")

	l.Fault("numbers", "sold-out")
	b.rent()
	b.sees("Failed")
	b.looksWhole("app-failed")
	l.Advance(time.Hour)
	b.untilTrue(`dispatchEvent(new Event("online"))`)
	b.sees("Sign in from the store")
}

func TestAnOrderIsReadOneRequestAtATimeAndNotWhileHiddenOrEnded(t *testing.T) {
	t.Parallel()
	l := sandboxtest.Start(t, sandboxtest.Options{})
	var reads, inFlight, overlaps atomic.Int64
	lunas, _ := url.Parse(l.URL)
	proxy := httputil.NewSingleHostReverseProxy(lunas)
	slow := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if r.Method == http.MethodGet && strings.HasPrefix(r.URL.Path, "/api/orders/") {
			if inFlight.Add(1) > 1 {
				overlaps.Add(1)
			}
			reads.Add(1)
			time.Sleep(700 * time.Millisecond) // longer than the hurried page's interval
			inFlight.Add(-1)
		}
		proxy.ServeHTTP(w, r)
	}))
	t.Cleanup(slow.Close)
	b := newTab(t).open(slow.URL + customerLink(l, 200_000))
	b.hurried()
	b.rent()
	b.until("three reads", func() bool { return reads.Load() >= 3 })

	// Time must really pass for the page to show that it does nothing. Reads are counted as they leave, however late they arrive.
	b.untilTrue(`((real) => (window.sent = 0, window.fetch = (path, how) => (sent += path.startsWith("/api/orders/"), real(path, how))))(fetch)`)
	staysQuiet := func(when string) {
		t.Helper()
		before := run(b, chromedp.Evaluate[int]("sent"))
		time.Sleep(1500 * time.Millisecond)
		if run(b, chromedp.Evaluate[int]("sent")) != before {
			t.Errorf("the order was read %s", when)
		}
	}
	const pretend = `(Object.defineProperty(%s, {value: %t, configurable: true}), document.dispatchEvent(new Event("visibilitychange")))`
	b.untilTrue(fmt.Sprintf(pretend, `document, "hidden"`, true))
	staysQuiet("in a hidden tab")
	b.untilTrue(fmt.Sprintf(pretend, `navigator, "onLine"`, false))
	b.untilTrue(fmt.Sprintf(pretend, `document, "hidden"`, false))
	b.sees("No connection.")
	staysQuiet("offline")

	l.Advance(19 * time.Minute)
	l.Tick()
	b.sees("Waiting for SMS") // the page's own clock ends nothing
	b.untilTrue(fmt.Sprintf(pretend, `navigator, "onLine"`, true))
	b.sees("No SMS came in time.", "Held Rp0")
	staysQuiet("after it had ended")
	if overlaps.Load() > 0 {
		t.Errorf("%d reads overlapped", overlaps.Load())
	}
}
