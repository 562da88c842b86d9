package acquirers_test

import (
	"fmt"
	"slices"
	"sync/atomic"
	"testing"
	"time"

	"lunas/shared/acquirers/snap"
	"lunas/shared/app"
	"lunas/shared/books"
	"lunas/shared/platform/httpapi"
	"lunas/shared/sandbox/acquirersim"
	"lunas/shared/sandbox/sandboxtest"
	"lunas/shared/sandbox/shoptest"
)

type J = shoptest.J

var serial atomic.Int64

// shop is a store at the simulated acquirer.
type shop struct {
	shoptest.Shop
	acquirer    *acquirersim.Acquirer
	credentials J
}

func open(t *testing.T) shop {
	t.Parallel()
	return openIn(shoptest.Patient(t))
}

// openHasty is for tests in which a request's wait for the acquirer runs out.
func openHasty(t *testing.T) shop {
	t.Parallel()
	return openIn(sandboxtest.Start(t, sandboxtest.Options{App: func(a *app.App) { a.Writer.Wait = 0 }}))
}

func openIn(l *sandboxtest.Lunas) shop {
	s, credentials := shoptest.OpenAtAcquirer(l)
	return shop{s, l.Sandbox.Acquirer, credentials}
}

func (s shop) must(err error) {
	s.T.Helper()
	if err != nil {
		s.T.Fatal(err)
	}
}

// ask requests a payment, and returns it once its first job has run, however that ended.
func (s shop) ask(amount int64, changes ...J) shoptest.Payment {
	reference := fmt.Sprint("asked-", serial.Add(1))
	s.Ask(amount, append(changes, J{"reference": reference})...)
	s.Drain()
	return shoptest.Payment{Shop: s.Shop, ID: s.Get("/api/payments?reference=" + reference).Text("items.0.id"), Total: amount}
}

func (s shop) sell(amount int64) shoptest.Payment {
	p := s.ask(amount)
	p.Pay()
	s.Drain()
	p.Is("PAID")
	return p
}

func (s shop) codes() []acquirersim.Transaction {
	all, err := s.acquirer.Transactions(s.T.Context(), s.MerchantID)
	s.must(err)
	return all
}

// code is the acquirer's record of a payment.
func (s shop) code(p shoptest.Payment) *acquirersim.Transaction {
	s.T.Helper()
	all := s.codes()
	at := slices.IndexFunc(all, func(t acquirersim.Transaction) bool { return t.PartnerReference == snap.Reference(p.ID) })
	if at < 0 {
		s.T.Fatalf("the acquirer has no code for %s", p.ID)
	}
	return &all[at]
}

func (s shop) codeIs(p shoptest.Payment, status string) {
	s.T.Helper()
	if got := s.code(p).Status(s.Now()); got != status {
		s.T.Fatalf("the code's status is %s, want %s", got, status)
	}
}

// payQuietly pays a code, and returns the notification instead of sending it.
func (s shop) payQuietly(p shoptest.Payment) acquirersim.Notification {
	s.acquirer.TakeNotifications()
	s.must(s.acquirer.Pay(s.T.Context(), s.MerchantID, s.code(p).Reference))
	return s.acquirer.TakeNotifications()[0]
}

// claim is a notification that the acquirer has signed, whether or not it is true.
func (s shop) claim(p shoptest.Payment, status string, amount int64) acquirersim.Notification {
	code := s.code(p)
	n, err := s.acquirer.Sign(s.T.Context(), s.MerchantID, acquirersim.Reply{
		Originals: acquirersim.Originals{Reference: code.Reference, PartnerReference: code.PartnerReference}, Status: status, Amount: acquirersim.Rupiah(amount),
	})
	s.must(err)
	return n
}

func (s shop) notify(n acquirersim.Notification, want int) {
	s.T.Helper()
	if got := n.SendTo(s.T.Context(), s.App.Handler()); got != want {
		s.T.Fatalf("the notification got %d, want %d", got, want)
	}
	s.Drain()
}

// editing has the acquirer change its replies to one call.
func (s shop) editing(call string, edit func(*acquirersim.Reply)) {
	s.acquirer.SetQuirks(acquirersim.Quirks{Edit: func(made string, reply *acquirersim.Reply) {
		if made == call {
			edit(reply)
		}
	}})
}

// answering has the acquirer answer one call with a code, and do nothing.
func (s shop) answering(call, code string) {
	s.acquirer.SetQuirks(acquirersim.Quirks{Intercept: func(made string) string { return map[string]string{call: code}[made] }})
}

func (s shop) behave() {
	s.acquirer.SetQuirks(acquirersim.Quirks{})
	s.Fault("acquirer", "none")
}

// pass moves the clock, and runs the schedule as AWS would. Unlike a tick, it hurries nothing and sends no notification.
func (s shop) pass(d time.Duration) {
	s.Advance(d)
	s.RunSchedule()
}

func (s shop) wantProblems(want ...string) {
	s.T.Helper()
	all, err := s.App.Problems.All(s.T.Context())
	s.must(err)
	var got []string
	for _, p := range all {
		if p.Kind != "inbox_waiting" {
			got = append(got, p.Kind)
		}
	}
	if !slices.Equal(got, want) {
		s.T.Fatalf("got the problems %v, want %v", got, want)
	}
}

func (s shop) wantCalls(call string, want int) {
	s.T.Helper()
	if got := s.acquirer.Calls(call); got != want {
		s.T.Fatalf("got %d %s calls, want %d", got, call, want)
	}
}

func (s shop) wantBalance(account books.Account, want int64) {
	s.T.Helper()
	var page httpapi.Page[struct {
		Account books.Account
		Balance float64
	}]
	s.Get("/api/books/balances").Want(200).Into(&page)
	var got float64
	for _, item := range page.Items {
		if item.Account == account {
			got = item.Balance
		}
	}
	if got != float64(want) {
		s.T.Fatalf("%s is %v, want %d", account, got, want)
	}
}

func (s shop) refund(p shoptest.Payment, amount int64) string {
	s.T.Helper()
	request := J{"paymentId": p.ID, "amount": amount, "method": "provider", "reference": fmt.Sprint("refund-", serial.Add(1))}
	id := s.Post("/api/refunds", request).Want(201).Text("id")
	s.Drain()
	return "/api/refunds/" + id
}
