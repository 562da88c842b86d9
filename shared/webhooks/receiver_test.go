package webhooks_test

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

	standardwebhooks "github.com/standard-webhooks/standard-webhooks/libraries/go"

	"lunas/shared/platform/outbox"
	"lunas/shared/platform/table"
	"lunas/shared/sandbox"
	"lunas/shared/sandbox/feedsim"
	"lunas/shared/sandbox/sandboxtest"
)

type (
	J     = sandboxtest.JSON
	Lunas = sandboxtest.Lunas
)

var serial atomic.Int64

func start(t testing.TB) *Lunas { return sandboxtest.Start(t, sandboxtest.Options{}) }

// request is a delivery whose signature the Standard Webhooks library has accepted.
type request struct {
	ID        string
	Type      string
	Timestamp time.Time
	Data      struct{ ID, Status string }
	body      string
	at        time.Time
}

// receiver is a merchant's endpoint on loopback. A request that it cannot verify fails the test.
type receiver struct {
	t               testing.TB
	id, url, secret string
	arrived         chan request

	mu       sync.Mutex
	answer   http.HandlerFunc
	requests []request
}

// listen registers a new receiver, which answers 204.
func listen(l *Lunas, filters ...J) *receiver {
	l.T.Helper()
	r := &receiver{t: l.T, arrived: make(chan request, 10_000)}
	r.answerWith(http.StatusNoContent)
	server := httptest.NewServer(r)
	l.T.Cleanup(server.Close)
	body := J{"url": server.URL + "/hooks"}
	for _, filter := range filters {
		maps.Copy(body, filter)
	}
	r.mu.Lock()
	defer r.mu.Unlock()
	created := l.Post("/api/webhooks", body).Want(201)
	r.id, r.url, r.secret = created.Text("id"), server.URL, created.Text("secret")
	return r
}

func (r *receiver) ServeHTTP(w http.ResponseWriter, in *http.Request) {
	body, _ := io.ReadAll(in.Body)
	got := request{ID: in.Header.Get("webhook-id"), body: string(body), at: time.Now()}
	r.mu.Lock()
	verifier, err := standardwebhooks.NewWebhook(r.secret)
	if err == nil {
		err = verifier.Verify(body, in.Header)
	}
	if err == nil {
		err = json.Unmarshal(body, &got)
	}
	if err != nil || in.Method != http.MethodPost || in.Header.Get("Content-Type") != "application/json" {
		r.t.Errorf("a bad delivery: %v in %s %v %s", err, in.Method, in.Header, body)
	}
	r.requests = append(r.requests, got)
	answer := r.answer
	r.mu.Unlock()
	r.arrived <- got
	answer(w, in)
}

func (r *receiver) answerBy(answer http.HandlerFunc) {
	r.mu.Lock()
	defer r.mu.Unlock()
	r.answer = answer
}

func (r *receiver) answerWith(status int) {
	r.answerBy(func(w http.ResponseWriter, _ *http.Request) { w.WriteHeader(status) })
}

// hang answers nothing until it is released, and 204 from then on.
func (r *receiver) hang() (release func()) {
	released := make(chan struct{})
	r.answerBy(func(w http.ResponseWriter, in *http.Request) {
		select {
		case <-released:
			w.WriteHeader(http.StatusNoContent)
		case <-in.Context().Done():
		}
	})
	release = sync.OnceFunc(func() { close(released) })
	r.t.Cleanup(release)
	return release
}

func (r *receiver) all() []request {
	r.mu.Lock()
	defer r.mu.Unlock()
	return slices.Clone(r.requests)
}

// got ends the test unless that many requests have come.
func (r *receiver) got(count int) []request {
	r.t.Helper()
	requests := r.all()
	if len(requests) != count {
		r.t.Fatalf("got %d requests, want %d: %.1000s", len(requests), count, fmt.Sprint(requests))
	}
	return requests
}

// gotTypes ends the test unless the requests were of those types, in any order.
func (r *receiver) gotTypes(want ...string) {
	r.t.Helper()
	var got []string
	for _, request := range r.all() {
		got = append(got, request.Type)
	}
	if slices.Sort(got); !slices.Equal(got, slices.Sorted(slices.Values(want))) {
		r.t.Fatalf("got %v, want %v", got, want)
	}
}

// next waits for a request, for less time than a hanging one takes to time out.
func (r *receiver) next() request {
	r.t.Helper()
	select {
	case got := <-r.arrived:
		return got
	case <-time.After(12 * time.Second):
		r.t.Fatal("no delivery came")
		return request{}
	}
}

func charge(l *Lunas, scopeID string, amount int64) (id string, total int64) {
	l.T.Helper()
	created := l.Post("/api/payments", J{
		"scopeId": scopeID, "amount": amount, "reference": fmt.Sprint("order-", serial.Add(1)),
		"metadata": J{"note": "<kopi & “roti”>\u2028"},
	}).Want(201)
	return created.Text("id"), created.Int("totalAmount")
}

// cancelOne causes a payment.cancelled in the demo store.
func cancelOne(l *Lunas) {
	l.T.Helper()
	id, _ := charge(l, sandbox.DemoScope, 10_000)
	l.Post("/api/payments/"+id+"/cancel", nil).Want(200)
	l.Drain()
}

func openPushScope(l *Lunas) string {
	l.T.Helper()
	merchantID := fmt.Sprint(5_100_000 + serial.Add(1))
	sticker := feedsim.Sticker("push", merchantID, "TOKO UJI", "BANDUNG")
	return l.Post("/api/scopes", J{"provider": "push", "merchantId": merchantID, "staticQris": sticker}).Want(201).Text("id")
}

// announce commits events as a domain would, without waiting for them.
func announce(l *Lunas, eventType string, count int) {
	l.T.Helper()
	var writes []table.Write
	for range count {
		writes = append(writes, outbox.Announce(eventType, "", l.Now(), J{"id": fmt.Sprint(serial.Add(1))})...)
	}
	for commit := range slices.Chunk(writes, table.MaxCommitItems) {
		if err := l.App.Table.Commit(l.T.Context(), commit...); err != nil {
			l.T.Fatal(err)
		}
	}
}

func event(l *Lunas, id string) sandboxtest.Response {
	l.T.Helper()
	return l.Get("/api/events/" + id).Want(200)
}

// later moves the clock, and runs that minute's schedule.
func later(l *Lunas, by time.Duration) {
	l.T.Helper()
	l.Advance(by)
	l.RunSchedule()
}
