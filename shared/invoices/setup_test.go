package invoices_test

import (
	"fmt"
	"net/url"
	"sync/atomic"
	"testing"
	"time"

	"lunas/shared/books"
	"lunas/shared/sandbox"
	"lunas/shared/sandbox/sandboxtest"
	"lunas/shared/sandbox/shoptest"
	"lunas/shared/wallet"
)

type (
	J        = sandboxtest.JSON
	Response = sandboxtest.Response
)

const (
	member = sandbox.DemoMember
	// Each test starts with these, and a point is worth Rp1,000.
	openingPoints  = 128.5
	openingBalance = 200_000
)

var serial atomic.Int64

func unique(prefix string) string { return fmt.Sprint(prefix, "-", serial.Add(1)) }

// shop is a Lunas with one store, a member and the account "sari".
type shop struct{ shoptest.Shop }

func open(t testing.TB) shop { return openOn(shoptest.Patient(t), "gopay") }

func openOn(l *sandboxtest.Lunas, provider string) shop {
	s := shop{shoptest.Open(l, provider)}
	s.Patch("/api/settings", J{"rupiahPerCp": 1000}).Want(200)
	s.openAccount("sari")
	return s
}

func (s shop) openAccount(id string) {
	s.Post("/api/accounts", J{"id": id}).Want(201)
	s.Post("/api/accounts/"+id+"/adjustments", J{"amount": openingBalance, "reference": "opening", "reason": "Carried over"}).Want(201)
}

func (s shop) token(accountID string) string {
	return s.Post("/api/accounts/"+accountID+"/token", nil).Text("token")
}

// wantFunds fails the test unless the member and the account have that much.
func (s shop) wantFunds(points float64, balance, held int64) {
	s.T.Helper()
	s.Drain()
	s.Get("/sandbox/members/" + member).Has(J{"cpBalance": points})
	s.Get("/api/accounts/sari").Has(J{"balance": balance, "held": held})
}

func (s shop) wantNothingTaken() {
	s.T.Helper()
	s.wantFunds(openingPoints, openingBalance, 0)
}

// wantBooks fails the test unless those accounts have those balances, debits being positive, and the books and the wallets tie out.
func (s shop) wantBooks(want map[string]int64) {
	s.T.Helper()
	var balances struct {
		Items []struct {
			Account string
			Balance int64
		}
	}
	s.Get("/api/books/balances").Want(200).Into(&balances)
	got := map[string]int64{}
	for _, item := range balances.Items {
		got[item.Account] = item.Balance
	}
	for account, balance := range want {
		if got[account] != balance {
			s.T.Fatalf("the books have %d in %s, want %d; all: %v", got[account], account, balance, got)
		}
	}
	found, err := books.Verify(func(cursor string) (page books.AuditPage, _ error) {
		s.Get(books.AuditPath + "?cursor=" + url.QueryEscape(cursor)).Want(200).Into(&page)
		return page, nil
	})
	if err != nil || len(found.Differences) > 0 {
		s.T.Fatalf("the books do not tie out: %v, %v", found.Differences, err)
	}
	s.Get(wallet.VerificationPath).Want(200).Has(J{"differences.#": 0})
}

func (s shop) breakFeed(fault string) {
	s.Post("/sandbox/faults", J{"target": "feed", "fault": fault, "scopeId": s.ID}).Want(200)
}

// pass lets time go by in steps, so that jobs and sweeps follow one another.
func (s shop) pass(d time.Duration) {
	for range 4 {
		s.After(d / 4)
	}
}

func (s shop) request(changes ...J) J {
	return shoptest.With(J{"amount": 100_000, "reference": unique("bill"), "scopeIds": []string{s.ID}}, changes...)
}

// bill is an invoice, and the client that acts on it.
type bill struct {
	sandboxtest.Client
	ID string
}

// invoice makes one of Rp100,000.
func (s shop) invoice(changes ...J) bill {
	s.T.Helper()
	return bill{s.Client, s.Post("/api/invoices", s.request(changes...)).Want(201).Text("id")}
}

// mostlyPaid makes an invoice, and tenders 20 points and Rp30,000 of balance.
func (s shop) mostlyPaid(changes ...J) bill {
	s.T.Helper()
	b := s.invoice(changes...)
	b.points(20).Want(201)
	b.wallet(30_000).Want(201).Has(J{"due": 50_000})
	return b
}

// paid is mostlyPaid, with the rest paid by QRIS.
func (s shop) paid(changes ...J) bill {
	s.T.Helper()
	b := s.mostlyPaid(changes...)
	s.pay(b.qris().Want(201))
	b.is("PAID")
	return b
}

// buyerPays pays the QR of an invoice as it was answered, and Lunas has yet to see it.
func (s shop) buyerPays(invoice Response) {
	s.T.Helper()
	s.Post("/sandbox/pay", J{"paymentId": invoice.Text("payment.id")}).Want(200)
}

func (s shop) pay(invoice Response) {
	s.T.Helper()
	s.buyerPays(invoice)
	s.Tick()
}

func (b bill) as(client sandboxtest.Client) bill { return bill{client, b.ID} }

func (b bill) path() string { return "/api/invoices/" + b.ID }

func (b bill) tender(request J, changes ...J) Response {
	return b.Post(b.path()+"/tenders", shoptest.With(request, changes...))
}

func (b bill) points(cp float64, changes ...J) Response {
	return b.tender(J{"type": "points", "memberId": member, "cp": cp, "reference": unique("points")}, changes...)
}

func (b bill) wallet(amount int64, changes ...J) Response {
	return b.tender(J{"type": "wallet", "accountId": "sari", "amount": amount, "reference": unique("wallet")}, changes...)
}

func (b bill) qris() Response { return b.tender(J{"type": "qris"}) }

func (b bill) buyerAsksForQR() Response { return b.As("").Post("/i/"+b.ID+"/qris", nil) }

func (b bill) cancel() Response { return b.Post(b.path()+"/cancel", nil) }

func (b bill) withdrawQR() Response { return b.Post(b.path()+"/withdraw-qr", nil) }

func (b bill) is(status string) Response {
	b.T.Helper()
	return b.Get(b.path()).Want(200).Has(J{"status": status})
}

func countStatuses(replies []Response) map[int]int {
	counts := map[int]int{}
	for _, reply := range replies {
		counts[reply.Status]++
	}
	return counts
}
