package acquirers_test

import (
	"testing"
	"time"

	"lunas/shared/sandbox/acquirersim"
	"lunas/shared/sandbox/shoptest"
)

// attempt opens an invoice, asks for its QR, and returns the invoice's path and the payment.
func (s shop) attempt(invoice J) (string, shoptest.Payment) {
	path := "/api/invoices/" + s.Post("/api/invoices", shoptest.With(J{"amount": 25000, "reference": "bill"}, invoice)).Want(201).Text("id")
	offered := s.Post(path+"/tenders", J{"type": "qris"}).Want(201)
	s.Drain()
	return path, shoptest.Payment{Shop: s.Shop, ID: offered.Text("payment.id"), Total: offered.Int("payment.totalAmount")}
}

func TestAnInvoiceWhoseFirstStoreIsBlindIsPaidThroughTheAcquirer(t *testing.T) {
	s := open(t)
	free := shoptest.Open(s.Lunas, "gopay")
	s.Post("/sandbox/faults", J{"target": "feed", "fault": "unauthorized", "scopeId": free.ID}).Want(200)
	s.After(time.Hour)
	free.FeedIs("unauthorized")

	invoice, p := s.attempt(J{"scopeIds": []string{free.ID, s.ID}})
	p.WantTotal(25000).Pay()
	s.Drain()
	s.Get(invoice).Has(J{"status": "PAID", "payment.scopeId": s.ID})
}

func TestAnInvoiceFallsBackFromAnAcquirerThatMakesNoCode(t *testing.T) {
	s := open(t)
	s.answering("generate", "4034701")
	invoice, _ := s.attempt(J{"scopeIds": []string{s.ID, "scp_demo"}})
	s.Get(invoice).Has(J{"payment.scopeId": "scp_demo", "payment.status": "PENDING"})
}

func TestAnInvoicesCodeEndsWithIt(t *testing.T) {
	s := open(t)
	invoice, p := s.attempt(J{"scopeIds": []string{s.ID}, "expiresInSeconds": 120})
	s.pass(121 * time.Second)
	s.codeIs(p, acquirersim.Expired)
	s.pass(2 * time.Minute)
	s.pass(time.Minute)
	s.Get(invoice).Has(J{"status": "EXPIRED"})
}
