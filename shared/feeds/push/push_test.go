package push_test

import (
	"fmt"
	"net/http"
	"os"
	"strings"
	"testing"

	"lunas/shared/sandbox/feedsim"
	"lunas/shared/sandbox/sandboxtest"
)

type J = sandboxtest.JSON

// shop is a push scope that waits for Rp25.001.
type shop struct {
	*sandboxtest.Lunas
	id, payment string
}

func open(t *testing.T, shared *sandboxtest.Lunas, merchantID string) shop {
	l := *shared
	l.T = t
	id := l.Post("/api/scopes", J{"provider": "push", "merchantId": merchantID, "staticQris": feedsim.Sticker("bca", merchantID, "KEDAI", "BOGOR")}).Want(201).Text("id")
	payment := l.Post("/api/payments", J{"scopeId": id, "amount": 25_000, "reference": merchantID}).Want(201).Has(J{"totalAmount": 25_001})
	return shop{&l, id, "/api/payments/" + payment.Text("id")}
}

func (s shop) push(body any) sandboxtest.Response {
	defer s.Drain()
	return s.Do(http.MethodPost, "/api/scopes/"+s.id+"/transactions", body)
}

func (s shop) rows() sandboxtest.Response { return s.Get("/api/transactions?scopeId=" + s.id) }

func sample(t *testing.T, name string) string {
	body, err := os.ReadFile("testdata/" + name)
	if err != nil {
		t.Fatal(err)
	}
	return string(body)
}

func TestOnlyAStatusThatMeansPaidOrNoneSettles(t *testing.T) {
	l := sandboxtest.Start(t, sandboxtest.Options{})
	for i, tt := range []struct {
		status  any
		outcome string
	}{
		{nil, "settled"}, {"", "settled"}, {"IN", "settled"}, {"Pembayaran Berhasil", "settled"},
		{"Transaksi Gagal", "ignored"}, {"Menunggu Pembayaran", "ignored"}, {"tidak berhasil", "ignored"}, {"belum dibayar", "ignored"},
		{"payment_failed", "ignored"}, {"error", "ignored"}, {"OUT", "ignored"},
		{"NEWLY_INVENTED", "unmatched"}, {2, "unmatched"},
	} {
		t.Run(fmt.Sprint(tt.status), func(t *testing.T) {
			s := open(t, l, fmt.Sprint(i))
			s.push(J{"transactions": []J{{"id": 1, "amount": 25_001, "status": tt.status}}}).Want(202)
			s.rows().Has(J{"items.#": 1, "items.0.outcome": tt.outcome})
			if paid := s.Get(s.payment).Text("status") == "PAID"; paid != (tt.outcome == "settled") {
				t.Errorf("paid is %t", paid)
			}
		})
	}
}

func TestAnUnknownStatusSaysWhyItWaitsAndSettlesOnceItIsKnown(t *testing.T) {
	s := open(t, sandboxtest.Start(t, sandboxtest.Options{}), "1")
	s.push(J{"transactions": []J{{"id": "a", "amount": 25_001, "status": "CREATED"}}}).Want(202)
	if text := s.rows().Text("items.0.text"); !strings.Contains(text, `status "CREATED"`) {
		t.Errorf("the row says %q", text)
	}
	s.push(J{"transactions": []J{{"id": "a", "amount": 25_001, "status": "PAID"}}}).Want(202)
	s.Get(s.payment).Has(J{"status": "PAID"})
	s.rows().Has(J{"items.#": 1})
}

func TestMoneyThatWentOutPaysNothing(t *testing.T) {
	s := open(t, sandboxtest.Start(t, sandboxtest.Options{}), "1")
	s.push(sample(t, "push-status-out-a.json")).Want(202)
	s.Get(s.payment).Has(J{"status": "PENDING"})
}

func TestATimeThatCannotBeReadRejectsTheBatch(t *testing.T) {
	s := open(t, sandboxtest.Start(t, sandboxtest.Options{}), "1")
	s.push(sample(t, "push-day-first-time-a.json")).WantError(422, "INVALID")
	for _, at := range []any{"03/04/2026 10:00", "kemarin", "2026-03-13", 0, 20260313} {
		batch := J{"transactions": []J{{"id": "good", "amount": 7}, {"id": "bad", "amount": 25_001, "time": at}}}
		if message := s.push(batch).WantError(422, "INVALID").Text("message"); !strings.HasPrefix(message, "transactions[1].time: ") {
			t.Errorf("%v: got %q", at, message)
		}
	}
	s.rows().Has(J{"items.#": 0})

	s.push(J{"transactions": []J{{"amount": 25_001, "time": "2026-03-13 11:00:00 WITA"}}}).Want(202)
	s.Get(s.payment).Has(J{"status": "PAID"})
}
