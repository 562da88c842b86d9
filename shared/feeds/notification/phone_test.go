package notification_test

import (
	"fmt"
	"net/http"
	"strings"
	"testing"

	"lunas/shared/sandbox/feedsim"
	"lunas/shared/sandbox/sandboxtest"
)

type J = sandboxtest.JSON

const (
	gopay       = "com.gojek.gopaymerchant"
	gobiz       = "com.gojek.resto"
	dana        = "id.dana"
	shopee      = "com.shopeepay.merchant.id"
	bca         = "com.bca.msb"
	bri         = "id.co.bri.merchant"
	bni         = "id.co.bni.merchant"
	interactive = "com.interactive.qrisid"
	livin       = "id.bmri.livinmerchant"
)

// shop is a push scope, and the phone that holds its feed key.
type shop struct {
	*sandboxtest.Lunas
	id    string
	phone sandboxtest.Client
}

func start(t *testing.T) shop { return open(t, sandboxtest.Start(t, sandboxtest.Options{}), "1") }

// open adds a shop to a Lunas that subtests may share. Its QRIS lists every app's acquirer.
func open(t *testing.T, shared *sandboxtest.Lunas, merchantID string) shop {
	return openWith(t, shared, merchantID, feedsim.Sticker("gopay dana shopee bca bri bni", merchantID, "KEDAI CONTOH", "BOGOR"))
}

func openWith(t *testing.T, shared *sandboxtest.Lunas, merchantID, sticker string) shop {
	l := *shared
	l.T = t
	id := l.Post("/api/scopes", J{"provider": "push", "merchantId": merchantID, "staticQris": sticker}).Want(201).Text("id")
	return shop{&l, id, l.KeyFor(J{"name": "phone", "role": "feed", "scopeId": id})}
}

// charge returns the path of a pending payment of Rp72.001.
func (s shop) charge() string { return s.chargeFor(72_000) }

// chargeFor returns the path of a pending payment of one rupiah more than the price.
func (s shop) chargeFor(price int) string {
	s.T.Helper()
	created := s.Post("/api/payments", J{"scopeId": s.id, "amount": price, "reference": fmt.Sprint(price, s.Now())})
	return "/api/payments/" + created.Want(201).Has(J{"totalAmount": price + 1}).Text("id")
}

func (s shop) post(path string, body any) sandboxtest.Response {
	defer s.Drain()
	return s.phone.Do(http.MethodPost, "/api/scopes/"+s.id+path, body)
}

func (s shop) forward(notification J) sandboxtest.Response {
	s.T.Helper()
	return s.post("/notifications", notification).Want(202)
}

func (s shop) rows() sandboxtest.Response { return s.Get("/api/transactions?scopeId=" + s.id) }

// received is DANA's notification of Rp72.001, with more fields as names and values.
func received(fields ...any) J {
	notification := J{"app": dana, "title": "Pembayaran Masuk", "text": "Rp72.001 diterima DANA Bisnis."}
	for i := 0; i < len(fields); i += 2 {
		notification[fields[i].(string)] = fields[i+1]
	}
	return notification
}

type shown struct{ app, title, text string }

// eachShown forwards each notification to a shop of its own that waits for Rp72.001.
func eachShown(t *testing.T, all []shown, check func(s shop, payment, answer sandboxtest.Response)) {
	l := sandboxtest.Start(t, sandboxtest.Options{})
	for i, n := range all {
		t.Run(fmt.Sprintf("%s %.50s", n.app, strings.ReplaceAll(n.text, "/", " ")), func(t *testing.T) {
			s := open(t, l, fmt.Sprint(i))
			payment := s.charge()
			answer := s.forward(J{"app": n.app, "title": n.title, "text": n.text})
			check(s, s.Get(payment), answer)
		})
	}
}
