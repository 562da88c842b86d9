package invoices_test

import (
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"
	"time"

	"lunas/shared/sandbox/sandboxtest"
	"lunas/shared/sandbox/shoptest"
)

func TestAnInvoiceKeepsWhatItWasGiven(t *testing.T) {
	s := open(t)
	created := s.Post("/api/invoices", s.request(J{
		"reference": "1042", "description": "Makan siang", "accountId": "sari", "returnUrl": "https://shop.example/1042", "metadata": J{"table": 4},
		"customer": J{"name": "Sari", "phone": "0812"}, "cashier": "Ani",
		"items": []J{{"name": "Nasi goreng", "quantity": 3, "price": 35_000}, {"name": "Diskon", "price": -5000}},
	})).Want(201)
	created.Has(J{
		"status": "OPEN", "due": 100_000, "refundedAmount": 0, "url": s.URL + "/i/" + created.Text("id"), "payment": nil, "paidAt": nil, "tenders.#": 0,
		"expiresAt": "2026-03-14T03:00:00Z", "items.1.quantity": 1, "customer.phone": "0812", "metadata.table": 4, "cashier": "Ani",
	})
	s.Get("/api/invoices?reference=1042").Has(J{"items.#": 1, "items.0.id": created.Text("id")})
	s.Get("/api/invoices?reference=1042&status=PAID").Has(J{"items.#": 0})
	s.Get("/api/invoices?reference=1043").Has(J{"items.#": 0})
	if file := string(s.Get("/api/invoices?format=csv").Want(200).Body); !strings.Contains(file, "1042,OPEN,100000,100000") {
		t.Errorf("the file lacks the invoice: %s", file)
	}
}

func TestAReferenceMakesOneInvoice(t *testing.T) {
	s := open(t)
	request := s.request()
	replies := sandboxtest.AtOnce(8, func(int) Response { return s.Post("/api/invoices", request) })
	if got := countStatuses(replies); got[201] != 1 || got[200] != 7 {
		t.Fatalf("got the statuses %v", got)
	}
	s.Get("/api/invoices").Has(J{"items.#": 1, "items.0.id": replies[3].Text("id")})
	s.Post("/api/invoices", shoptest.With(request, J{"amount": 5})).WantError(422, "REFERENCE_REUSED")
}

func TestABadInvoiceIsRejectedWithItsCause(t *testing.T) {
	s := open(t)
	tests := []struct {
		change J
		status int
		says   string
	}{
		{J{"items": []J{{"name": "Teh", "quantity": 2, "price": 4000}}}, 422, "add up to 8000"},
		{J{"scopeIds": []string{s.ID, "scp_none"}}, 404, "scp_none"},
		{J{"scopeIds": []string{s.ID, s.ID}}, 422, "scopeIds"},
		{J{"accountId": "nobody"}, 404, "accountId"},
		{J{"webhookId": "whk_none"}, 404, "webhookId"},
		{J{"returnUrl": "javascript:alert(1)"}, 422, "returnUrl"},
		{J{"metadata": strings.Repeat("x", 5000)}, 422, "metadata"},
		{J{"expiresInSeconds": 31 * 86400}, 422, "expiresInSeconds"},
		{J{"amount": 0}, 422, "amount"},
	}
	for _, tt := range tests {
		if message := s.Post("/api/invoices", s.request(tt.change)).Want(tt.status).Text("message"); !strings.Contains(message, tt.says) {
			t.Errorf("%v: %q does not name %q", tt.change, message, tt.says)
		}
	}
	s.Get("/api/invoices").Has(J{"items.#": 0})
}

func TestOnlyTheNamedWebhookGetsAnInvoicesEvents(t *testing.T) {
	s := open(t)
	receiver := httptest.NewServer(http.HandlerFunc(func(http.ResponseWriter, *http.Request) {}))
	defer receiver.Close()
	s.Post("/api/webhooks", J{"url": receiver.URL + "/other"}).Want(201)
	own := s.Post("/api/webhooks", J{"url": receiver.URL + "/own", "events": []string{"invoice.paid"}}).Want(201).Text("id")

	s.invoice(J{"webhookId": own}).wallet(100_000).Want(201)
	s.Drain()
	s.Get("/api/events/" + s.Events("invoice.paid")[0].ID).Has(J{"data.status": "PAID", "deliveries.#": 1, "deliveries.0.webhookId": own})
}

func TestAnInvoiceTakesFewCalls(t *testing.T) {
	s := open(t)
	var b bill
	if calls := s.CallsDuring(func() { b = s.invoice(J{"accountId": "sari"}) }); calls.Table != 2 || calls.Queue != 0 {
		t.Errorf("creating took %+v, want 2 table calls and no message", calls)
	}
	s.invoice().wallet(100_000).Want(201) // so that this process knows whether any webhook listens
	b.wallet(30_000).Want(201)
	if calls := s.CallsDuring(func() { b.wallet(70_000).Want(201).Has(J{"status": "PAID"}) }); calls.Table > 3 {
		t.Errorf("the tender that completed it took %+v, want at most 3 table calls", calls)
	}
}

func TestAnOpenInvoiceCostsNothingUntilItExpires(t *testing.T) {
	anHour := func(invoices int) (table, queue int64) {
		s := open(t)
		for range invoices {
			s.invoice().wallet(1000).Want(201)
		}
		calls := s.CallsDuring(func() {
			for range 6 {
				s.Advance(10 * time.Minute)
				s.RunSchedule()
			}
		})
		return calls.Table, calls.Queue
	}
	table, queue := anHour(0)
	if busyTable, busyQueue := anHour(10); busyTable > table+5 || busyQueue > queue+5 { // the pollers' calls vary a little
		t.Errorf("an hour took %d and %d calls with ten open invoices, and %d and %d with none", busyTable, busyQueue, table, queue)
	}
}
