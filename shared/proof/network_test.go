package proof

import (
	"bytes"
	"context"
	"io"
	"net/http"
	"net/http/httptest"
	"strings"
	"sync"

	standardwebhooks "github.com/standard-webhooks/standard-webhooks/libraries/go"

	"lunas/shared/app"
	"lunas/shared/platform/table"
	"lunas/shared/points/as400"
	"lunas/shared/sandbox/feedsim"
	"lunas/shared/sandbox/hostsim"
	"lunas/shared/sandbox/numbersim"
	"lunas/shared/sandbox/sim"
)

// The addresses only tell the upstreams apart. None is dialled.
const (
	gopayURL    = "http://127.0.0.1:1"
	shopeeURL   = "http://127.0.0.1:2"
	hostURL     = "http://127.0.0.1:3"
	numbersURL  = "http://127.0.0.1:4"
	merchantURL = "http://127.0.0.1:5"
	acquirerURL = "http://127.0.0.1:6"
)

func configuration() (config app.Config) {
	config.AdminKey = adminKey
	config.GoPay.FeedURL, config.GoPay.AccountURL, config.Shopee.FeedURL = gopayURL, gopayURL, shopeeURL
	config.AS400 = as400.Config{URL: hostURL + hostsim.Root, User: "LUNAS", Password: "simulation"}
	config.Numbers.URL, config.Numbers.Key = numbersURL, "simulation"
	config.Acquirers.MidtransURL = acquirerURL
	config.Webhooks.Loopback = true
	return config
}

// outside is the sandbox's simulators, the merchant's webhook endpoint, and the network that leads to them.
type outside struct {
	w       *world
	books   *providerBooks
	feeds   *feedsim.Providers
	host    *hostsim.Host
	numbers *numbersim.Provider
	faults  map[string]*sim.Faults  // by target
	servers map[string]http.Handler // by address

	mu        sync.Mutex
	verifier  *standardwebhooks.Webhook
	delivered map[string][]byte // by event id
	requests  []upstreamRequest
}

// upstreamRequest is a call that reached the AS/400 or the number provider.
type upstreamRequest struct {
	from   *invocation
	action string // the AS/400's service, or the provider's action
	body   string
}

func newOutside(w *world) *outside {
	o := &outside{w: w, books: newProviderBooks(), faults: map[string]*sim.Faults{}, delivered: map[string][]byte{}}
	books := table.New(o.books)
	for _, target := range targets {
		var err error
		o.faults[target], err = sim.OpenFaults(w.ctx, books, target)
		w.must(err)
	}
	o.feeds = feedsim.New(books, now, o.faults["feed"])
	o.host = hostsim.New(books, now, o.faults["as400"])
	o.numbers = numbersim.New(books, now, o.faults["numbers"])
	o.servers = map[string]http.Handler{
		gopayURL: o.feeds.GoPay(), shopeeURL: o.feeds.Shopee(), hostURL: o.host.Services(),
		numbersURL:  o.numbers.Handler(pick(w.dice, numbersim.HeroSMS, numbersim.Classic)),
		merchantURL: o.faults["merchant"].Wrap(http.HandlerFunc(o.receiveWebhook)),
	}
	return o
}

// RoundTrip carries a request to its simulator, which finishes it even if the caller has left.
func (o *outside) RoundTrip(r *http.Request) (*http.Response, error) {
	var body []byte
	if r.Body != nil {
		body, _ = io.ReadAll(r.Body) // it is in memory
	}
	ctx, address, action := r.Context(), "http://"+r.URL.Host, r.URL.Query().Get("action")
	if address != numbersURL {
		action = r.URL.Path[strings.LastIndex(r.URL.Path, "/")+1:]
	}
	changes := r.Method == http.MethodPost || action == "getNumberV2" || action == "setStatus"
	arrived, reply := r.Clone(context.WithoutCancel(ctx)), httptest.NewRecorder()
	arrived.Body = io.NopCloser(bytes.NewReader(body))

	err := makeCall(ctx, call{callUpstream, action, changes, r.URL.RawQuery + string(body)}, func(d dice) error {
		served := make(chan error, 1)
		o.w.running.Go(func() {
			err := serve(o.servers[address], reply, arrived)
			if address == hostURL || address == numbersURL {
				request := upstreamRequest{invocationOf(ctx), action, string(body)}
				o.w.history.note(request.from, "%s %s%s → %d %.400s", action, r.URL.RawQuery, bytes.TrimSpace(body), reply.Code, strings.TrimSpace(reply.Body.String()))
				o.mu.Lock()
				o.requests = append(o.requests, request)
				o.mu.Unlock()
			}
			served <- err
		})
		select {
		case err := <-served:
			return err
		case <-ctx.Done():
			d.awaitTurn(ctx)
			return ctx.Err()
		}
	})
	if err != nil {
		return nil, err
	}
	return reply.Result(), nil
}

func serve(server http.Handler, w http.ResponseWriter, r *http.Request) (err error) {
	defer func() {
		if cause := recover(); cause == http.ErrAbortHandler { //nolint:errorlint // it is never wrapped
			err = io.ErrUnexpectedEOF
		} else if cause != nil {
			panic(cause)
		}
	}()
	server.ServeHTTP(w, r)
	return nil
}

func (o *outside) receiveWebhook(w http.ResponseWriter, r *http.Request) {
	body, _ := io.ReadAll(r.Body) // it is in memory
	o.mu.Lock()
	defer o.mu.Unlock()
	if o.verifier.Verify(body, r.Header) != nil {
		w.WriteHeader(http.StatusUnauthorized)
		return
	}
	o.delivered[r.Header.Get(standardwebhooks.HeaderWebhookID)] = body
}

// received returns the body in which the merchant got an event, or nil.
func (o *outside) received(eventID string) []byte {
	o.mu.Lock()
	defer o.mu.Unlock()
	return o.delivered[eventID]
}

// served returns the calls of one action.
func (o *outside) served(action string) (found []upstreamRequest) {
	o.mu.Lock()
	defer o.mu.Unlock()
	for _, request := range o.requests {
		if request.action == action {
			found = append(found, request)
		}
	}
	return found
}

// listen registers the merchant's endpoint for every event.
func (w *world) listen() {
	endpoint := expect[struct{ Secret string }](w.actor(), http.MethodPost, "/api/webhooks", object{"url": merchantURL + "/webhooks"})
	verifier, err := standardwebhooks.NewWebhook(endpoint.Secret)
	w.must(err)
	w.outside.mu.Lock()
	defer w.outside.mu.Unlock()
	w.outside.verifier = verifier
}
