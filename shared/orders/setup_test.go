package orders_test

import (
	"encoding/json"
	"fmt"
	"io"
	"maps"
	"net/http"
	"net/http/httptest"
	"slices"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"lunas/shared/app"
	"lunas/shared/platform/ids"
	"lunas/shared/sandbox/numbersim"
	"lunas/shared/sandbox/sandboxtest"
	"lunas/shared/wallet"
)

type (
	JSON     = sandboxtest.JSON
	Response = sandboxtest.Response
)

const (
	opening = 1_000_000
	// WhatsApp in Indonesia costs $0.25: Rp4,250 at the default rate, and 30% more to the customer.
	cost, price = 4250, 5525
	providerKey = "key-of-the-merchant"
)

// shop is a Lunas in which "ani" has money, and whose line to the simulated provider a test can tap.
type shop struct {
	*sandboxtest.Lunas
	tamper *sandboxtest.Tamper
	taps   *sync.Map // of tap, by action
	calls  *sync.Map // of *atomic.Int64, by action
}

// tap answers one action instead of the provider, to which it may pass the request.
type tap func(w http.ResponseWriter, r *http.Request, provider http.Handler)

func start(t testing.TB) *shop { return startWith(t, numbersim.HeroSMS, sandboxtest.Options{}) }

func startWith(t testing.TB, dialect numbersim.Dialect, options sandboxtest.Options) *shop {
	s := &shop{tamper: new(sandboxtest.Tamper), taps: new(sync.Map), calls: new(sync.Map)}
	line := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		action, provider := r.URL.Query().Get("action"), s.Sandbox.Numbers.Handler(dialect)
		s.counter(action).Add(1)
		if tapped, ok := s.taps.Load(action); ok {
			tapped.(tap)(w, r, provider)
		} else {
			provider.ServeHTTP(w, r)
		}
	}))
	configure := options.Config
	options.Storage, options.Config = s.tamper.Wrap, func(c *app.Config) {
		c.Numbers.URL, c.Numbers.Key = line.URL, providerKey
		if configure != nil {
			configure(c)
		}
	}
	s.Lunas = sandboxtest.Start(t, options)
	t.Cleanup(line.Close)
	s.open("ani", opening)
	return s
}

func inBothDialects(t *testing.T, test func(*testing.T, *shop)) {
	for name, dialect := range map[string]numbersim.Dialect{"HeroSMS": numbersim.HeroSMS, "classic": numbersim.Classic} {
		t.Run(name, func(t *testing.T) { test(t, startWith(t, dialect, sandboxtest.Options{})) })
	}
}

func (s *shop) counter(action string) *atomic.Int64 {
	count, _ := s.calls.LoadOrStore(action, new(atomic.Int64))
	return count.(*atomic.Int64)
}

func (s *shop) wantCalls(action string, want int64) {
	s.T.Helper()
	if got := s.counter(action).Load(); got != want {
		s.T.Fatalf("the provider got %d calls of %s, want %d", got, action, want)
	}
}

func (s *shop) tap(action string, t tap) { s.taps.Store(action, t) }
func (s *shop) untap(action string)      { s.taps.Delete(action) }

// says is a provider that gives this answer and does nothing.
func says(status int, body string) tap {
	return func(w http.ResponseWriter, _ *http.Request, _ http.Handler) {
		w.WriteHeader(status)
		_, _ = io.WriteString(w, body)
	}
}

// holdReply has the provider act on the next call, and keeps its reply back until release is called.
func (s *shop) holdReply(action string) (arrived <-chan struct{}, release func()) {
	acted, gate := make(chan struct{}), make(chan struct{})
	s.tap(action, func(w http.ResponseWriter, r *http.Request, provider http.Handler) {
		s.untap(action)
		reply := httptest.NewRecorder()
		provider.ServeHTTP(reply, r)
		close(acted)
		<-gate
		maps.Copy(w.Header(), reply.Header())
		says(reply.Code, reply.Body.String())(w, r, nil)
	})
	release = sync.OnceFunc(func() { close(gate) })
	s.T.Cleanup(release)
	return acted, release
}

func (s *shop) open(id string, balance int64) {
	s.T.Helper()
	s.Post("/api/accounts", JSON{"id": id}).Want(201)
	s.Post("/api/accounts/"+id+"/adjustments", JSON{"amount": balance, "reference": "opening", "reason": "for the test"}).Want(201)
}

func (s *shop) customer(id string) sandboxtest.Client {
	s.T.Helper()
	return s.As(s.Post("/api/accounts/"+id+"/token", nil).Want(200).Text("token"))
}

// request asks for WhatsApp in Indonesia for ani under a new reference, unless the changes say otherwise.
func request(changes JSON) JSON {
	body := JSON{"accountId": "ani", "service": "wa", "country": 6, "reference": ids.Random(10)}
	maps.Copy(body, changes)
	return body
}

func (s *shop) order() Response {
	s.T.Helper()
	return s.Post("/api/orders", request(nil)).Want(201)
}

// orderDuring places an order while the provider has a fault. The catalog is read before it.
func (s *shop) orderDuring(fault string) Response {
	s.T.Helper()
	s.Get("/api/catalog?country=6").Want(200)
	s.Fault("numbers", fault)
	defer s.Fault("numbers", "none")
	return s.order()
}

func path(order Response) string { return "/api/orders/" + order.Text("id") }

func (s *shop) read(order Response) Response {
	s.T.Helper()
	return s.Get(path(order)).Want(200)
}

// stored shows an order without the provider being asked.
func (s *shop) stored(order Response) Response {
	s.T.Helper()
	list := s.Get("/api/orders?limit=200").Want(200)
	var page struct{ Items []json.RawMessage }
	list.Into(&page)
	for i, item := range page.Items {
		if list.Text(fmt.Sprintf("items.%d.id", i)) == order.Text("id") {
			order.Body = item
			return order
		}
	}
	s.T.Fatalf("%s is not listed", order.Text("id"))
	return order
}

func (s *shop) sms(order Response, code string) {
	s.T.Helper()
	s.Post("/sandbox/sms", JSON{"phone": order.Text("phone"), "code": code}).Want(200)
}

// pass lets time go by, and then runs all that is due.
func (s *shop) pass(d time.Duration) {
	s.T.Helper()
	s.Advance(d)
	s.Tick()
}

// wantMoney checks what ani has spent and has held, and that the wallet verifies.
func (s *shop) wantMoney(spent, held int64) {
	s.T.Helper()
	s.Get("/api/accounts/ani").Want(200).Has(JSON{"balance": opening - spent, "held": held})
	s.wantVerified()
}

func (s *shop) wantVerified() {
	s.T.Helper()
	s.Get(wallet.VerificationPath).Want(200).Has(JSON{"differences.#": 0, "nextCursor": nil})
}

// wantSold compares the states in the provider's own books, oldest first.
func (s *shop) wantSold(want ...string) {
	s.T.Helper()
	var sold struct{ Items []struct{ State string } }
	s.Get("/sandbox/activations").Want(200).Into(&sold)
	var got []string
	for _, activation := range slices.Backward(sold.Items) {
		got = append(got, activation.State)
	}
	if !slices.Equal(got, want) {
		s.T.Fatalf("the provider's books say %q, want %q", got, want)
	}
}

func (s *shop) wantEvents(eventType string, want int) {
	s.T.Helper()
	if got := len(s.Events(eventType)); got != want {
		s.T.Fatalf("%s was raised %d times, want %d", eventType, got, want)
	}
}

func (s *shop) must(err error) {
	s.T.Helper()
	if err != nil {
		s.T.Fatal(err)
	}
}

// atOnce makes n requests side by side, and counts their statuses.
func atOnce(n int, request func(i int) Response) ([]Response, map[int]int) {
	replies := sandboxtest.AtOnce(n, request)
	statuses := map[int]int{}
	for _, reply := range replies {
		statuses[reply.Status]++
	}
	return replies, statuses
}

func (s *shop) wantAtOnce(n int, request func(i int) Response, want map[int]int) []Response {
	s.T.Helper()
	replies, got := atOnce(n, request)
	if !maps.Equal(got, want) {
		s.T.Fatalf("got the statuses %v, want %v", got, want)
	}
	return replies
}

// inBackground makes a request whose reply is collected later.
func inBackground(request func() Response) <-chan Response {
	reply := make(chan Response, 1)
	go func() { reply <- request() }()
	return reply
}

// clients returns two instances of Lunas, which share only their storage, to take turns.
func (s *shop) clients() func(i int) sandboxtest.Client {
	both := []sandboxtest.Client{s.Client, s.Another().Client}
	return func(i int) sandboxtest.Client { return both[i%2] }
}
