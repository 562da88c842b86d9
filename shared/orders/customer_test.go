package orders_test

import (
	"bytes"
	"log/slog"
	"net/http"
	"regexp"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"lunas/shared/platform/actor"
)

func TestACustomersTokenReachesNothingOfAnothersOnAnyRoute(t *testing.T) {
	s := start(t)
	s.open("eve", opening)
	answered, silent := s.order(), s.cancellable()
	s.sms(answered, "1234")
	s.read(answered)
	topUp := s.Post("/api/topups", JSON{"accountId": "ani", "amount": 50_000, "reference": "hers"}).Want(201)
	hold := s.Post("/api/holds", JSON{"accountId": "ani", "amount": 100, "reference": "hers"}).Want(201)
	hers := []string{"ani", answered.Text("id"), silent.Text("id"), topUp.Text("id"), hold.Text("id")}

	// A route that takes a body and admits customers must be given a valid one here.
	bodies := map[string][]any{
		"create-topup":        {JSON{"accountId": "ani", "amount": 50_000, "reference": "hers"}, JSON{"accountId": "ani", "amount": 50_000, "reference": "new"}},
		"create-order":        {request(JSON{"reference": answered.Text("reference")}), request(nil)},
		"complete-order":      {nil},
		"cancel-order":        {nil},
		"cancel-topup":        {nil},
		"create-tender":       {JSON{"type": "qris"}},
		"withdraw-invoice-qr": {nil},
	}
	nobodys := []string{"list-catalog", "list-countries"}

	snapshot := func() (all []byte) {
		for _, list := range []string{"/api/accounts/ani/ledger", "/api/orders", "/api/topups", "/sandbox/activations"} {
			all = append(all, s.Get(list).Want(200).Body...)
		}
		return all
	}
	before, eve, parameter := snapshot(), s.customer("eve"), regexp.MustCompile(`\{[^}]+\}`)
	for _, route := range s.App.Routes(s.Sandbox.Routes(s.App)...) {
		tried, admitted := []any{nil}, slices.Contains(route.Allow, actor.Customer)
		if slices.Contains(route.Allow, actor.Anyone) {
			continue
		}
		if admitted && route.Method != http.MethodGet {
			if tried = bodies[route.Name]; tried == nil {
				t.Fatalf("%s admits customers, and this test has no body for it", route.Name)
			}
		}
		var query string
		if route.Name == "list-orders" || route.Name == "list-topups" || route.Name == "list-invoices" {
			query = "?accountId=ani"
		}
		for _, id := range hers {
			for _, body := range tried {
				reply := eve.Do(route.Method, parameter.ReplaceAllString(route.Path, id)+query, body)
				switch {
				case !admitted:
					reply.WantError(403, "FORBIDDEN")
				case slices.Contains(nobodys, route.Name):
					reply.Want(200)
				default:
					reply.WantError(404, "NOT_FOUND")
				}
			}
		}
	}
	eve.Get("/api/orders").Want(200).Has(JSON{"items.#": 0})
	eve.Get("/api/topups").Want(200).Has(JSON{"items.#": 0})
	if after := snapshot(); !bytes.Equal(before, after) {
		t.Errorf("another's token changed\n%s\ninto\n%s", before, after)
	}
	s.wantCalls("getStatusV2", 1)
}

// transcript collects what is logged.
type transcript struct {
	sync.Mutex
	strings.Builder
}

func (t *transcript) Write(line []byte) (int, error) {
	t.Lock()
	defer t.Unlock()
	return t.Builder.Write(line)
}

func TestTheProvidersKeyReachesNoOneAndItsCostNoCustomer(t *testing.T) {
	var seen transcript
	defer slog.SetDefault(slog.Default())
	slog.SetDefault(slog.New(slog.NewTextHandler(&seen, nil)))

	s := start(t)
	ani, server := s.customer("ani"), s.KeyFor(JSON{"name": "shop", "role": "server"})
	o := s.cancellable().Has(JSON{"backOffice.cost": cost})
	echo := func(w http.ResponseWriter, r *http.Request, _ http.Handler) { says(200, r.URL.String())(w, r, nil) }
	for _, action := range []string{"getNumberV2", "getStatusV2", "getPrices"} {
		s.tap(action, echo)
	}
	s.Fault("numbers", "drop-reply")
	s.Advance(5 * time.Minute)

	outside := slices.Concat(
		ani.Post("/api/orders", request(nil)).Want(201).Body, ani.Post(path(o)+"/cancel", nil).Want(202).Body, ani.Get(path(o)).Body,
		ani.Get("/api/orders").Body, ani.Get("/api/orders?format=csv").Body, ani.Get("/api/catalog?country=6").Body,
		server.Get(path(o)).Body, s.Events("order.active")[0].Data,
	)
	if leak := regexp.MustCompile(`\b4250\b|0\.25|(?i:cost)|backOffice|400000001`).Find(outside); leak != nil {
		t.Errorf("%s is in %s", leak, outside)
	}
	s.pass(time.Minute)
	_, _ = seen.Write(slices.Concat(outside, s.Get("/api/orders?unresolved=true").Has(JSON{"items.#": 2}).Body))
	if text := seen.String(); strings.Contains(text, providerKey) || !strings.Contains(text, "the provider gave no answer") {
		t.Errorf("the key is in the replies or the log, or nothing was logged: %s", text)
	}
}
