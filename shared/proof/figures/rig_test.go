package figures

import (
	"context"
	"encoding/base64"
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"regexp"
	"sync/atomic"
	"testing"
	"time"

	"github.com/aws/aws-lambda-go/events"
	"github.com/aws/aws-lambda-go/lambda"

	"lunas/shared/app"
	"lunas/shared/app/local"
	"lunas/shared/app/wiring"
	"lunas/shared/platform/httpapi"
	"lunas/shared/platform/table/bolt"
	"lunas/shared/sandbox/sandboxtest"
)

type J = sandboxtest.JSON

// rig is a Lunas whose functions run one at a time, each under a meter.
type rig struct {
	*sandboxtest.Lunas
	table  *meteredTable
	queues *heldQueues
	// observe is shown every invocation as it ends.
	observe func(*invocation)
	// examples, if set, collects a call of each route.
	examples examples
	// overHTTP sends requests through a server on loopback instead of as Lambda events.
	overHTTP bool

	elapsed  atomic.Int64
	serial   int
	routes   map[string]httpapi.Route
	handlers map[string]lambda.Handler
	client   sandboxtest.Client
	serving  atomic.Pointer[invocation]
}

func newRig(t testing.TB, configure func(*app.Config)) *rig {
	// A disk's pace is nothing that the rig reports, and syncing would make a long history take minutes.
	file, err := local.OpenFile(t.TempDir(), "table.db")
	must(t, err)
	file.NoSync, file.NoFreelistSync = true, true
	t.Cleanup(func() { must(t, file.Close()) })
	engine, err := bolt.New(file)
	must(t, err)

	r := &rig{table: &meteredTable{Engine: engine}, observe: func(*invocation) {}, routes: map[string]httpapi.Route{}, handlers: map[string]lambda.Handler{}}
	r.Lunas = sandboxtest.Start(t, sandboxtest.Options{Clock: r.now, Config: configure, Storage: func(s *local.Storage) {
		r.queues = &heldQueues{Engine: s.Queue, rig: r}
		s.Table, s.Queue = r.table, r.queues
	}})
	for _, route := range r.App.Routes() {
		r.routes[route.Name] = route
	}
	for _, f := range app.Functions() {
		r.handlers[f.Name], err = r.App.Function(f.Name)
		must(t, err)
	}

	all := r.App.Handler()
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, request *http.Request) {
		all.ServeHTTP(w, request.WithContext(r.serving.Load().metered(request.Context())))
	}))
	t.Cleanup(server.Close)
	r.client = sandboxtest.Client{T: t, URL: server.URL, Key: r.Key}
	r.queues.deliverDue()
	return r
}

// separate gives each function only what its Lambda has, and a memory of its own.
func (r *rig) separate() {
	r.T.Cleanup(func() {
		if r.T.Failed() {
			r.T.Log("a 503 or a failed job may mean that the function's Needs lack Secret or Tokens; LUNAS_TEST_LOG=1 shows the cause")
		}
	})
	must(r.T, r.App.Keys.PublishFirst(r.T.Context()))
	for name := range r.handlers {
		r.handlers[name] = r.Alone(name)
	}
}

func must(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func (r *rig) now() time.Time { return sandboxtest.Friday.Add(time.Duration(r.elapsed.Load())) }

// wait moves the clock and delivers what falls due. The schedule does not run.
func (r *rig) wait(d time.Duration) {
	r.elapsed.Add(int64(d))
	r.queues.deliverDue()
}

// skip moves the clock and then runs the schedule once.
func (r *rig) skip(d time.Duration) {
	r.wait(d)
	in := &invocation{function: wiring.ScheduleFunction}
	r.invoke(in, struct{}{}, new(json.RawMessage))
	r.observe(in)
	r.queues.deliverDue()
}

// unique returns a text that the rig has not returned before.
func (r *rig) unique() string {
	r.serial++
	return fmt.Sprintf("%07d", r.serial)
}

func (r *rig) invoke(in *invocation, event, answer any) {
	payload, err := json.Marshal(event)
	must(r.T, err)
	ctx, began := in.metered(context.Background()), time.Now()
	payload, err = r.handlers[in.function].Invoke(ctx, payload)
	in.took = time.Since(began)
	must(r.T, err)
	must(r.T, json.Unmarshal(payload, answer))
}

// request is a call of a route, which must succeed unless it names its status.
type request struct {
	route, id, query string
	body             any // a string or bytes as they are, and anything else as JSON
	status           int
	// header replaces the key, and has the request sent as an event.
	header map[string]string
	// variant lists it apart from the route's other calls.
	variant string
}

type reply struct {
	status int
	body   []byte
}

// fields are those of a reply that later requests need.
type fields struct {
	ID, Token, LoginID, Phone, Status string
	TransactionID                     string
	TotalAmount                       int64
	Items                             []fields
}

// fields is empty for a reply that is not JSON.
func (r reply) fields() (f fields) {
	_ = json.Unmarshal(r.body, &f)
	return f
}

var pathParameters = regexp.MustCompile(`\{.*\}`)

// call makes a request with an id in its path, or a body, or both.
func (r *rig) call(route, id string, body any) fields {
	r.T.Helper()
	return r.send(request{route: route, id: id, body: body}).fields()
}

// send makes a request, and then delivers the messages that it made due.
func (r *rig) send(call request) reply {
	r.T.Helper()
	route, known := r.routes[call.route]
	if call.route == wiring.PreflightFunction {
		route.Method, route.Path = http.MethodOptions, "/pay/{id}/status"
	} else if !known {
		r.T.Fatalf("there is no route %s", call.route)
	}
	path := pathParameters.ReplaceAllLiteralString(route.Path, call.id)
	in := &invocation{function: call.route, variant: call.variant, overHTTP: r.overHTTP}

	var got reply
	body := r.encode(call.body)
	if r.overHTTP && known && call.header == nil {
		r.serving.Store(in)
		began := time.Now()
		response := r.client.Do(route.Method, path+"?"+call.query, body)
		in.took, got = time.Since(began), reply{response.Status, response.Body}
	} else {
		in.overHTTP = false
		got = r.asEvent(in, route.Method, path, call.query, body, call.header)
	}
	if got.status != call.status && (call.status != 0 || got.status/100 != 2) {
		r.T.Fatalf("%s %s: got %d %.500s", call.route, call.query, got.status, got.body)
	}
	if r.examples != nil {
		r.examples.note(call, path, body, got)
	}
	in.replyBytes = len(got.body)
	r.observe(in)
	r.queues.deliverDue()
	return got
}

func (r *rig) encode(body any) []byte {
	switch body := body.(type) {
	case nil:
		return nil
	case string:
		return []byte(body)
	case []byte:
		return body
	}
	encoded, err := json.Marshal(body)
	must(r.T, err)
	return encoded
}

func (r *rig) asEvent(in *invocation, method, path, query string, body []byte, header map[string]string) reply {
	event := events.APIGatewayV2HTTPRequest{
		RawPath: path, RawQueryString: query, Body: base64.StdEncoding.EncodeToString(body), IsBase64Encoded: true,
		Headers: map[string]string{"authorization": "Bearer " + r.Key},
	}
	if header != nil {
		event.Headers = header
	}
	if method == http.MethodOptions {
		event.Headers = map[string]string{"origin": shopOrigin, "access-control-request-method": http.MethodGet}
	}
	event.RequestContext.DomainName, event.RequestContext.HTTP.Method = "abcdefghij.execute-api.us-east-1.amazonaws.com", method
	var answer events.APIGatewayV2HTTPResponse
	r.invoke(in, event, &answer)
	return reply{answer.StatusCode, []byte(answer.Body)}
}

// receiver takes every webhook.
func receiver(t testing.TB) (url string) {
	server := httptest.NewServer(http.HandlerFunc(func(_ http.ResponseWriter, delivery *http.Request) {
		_, _ = io.Copy(io.Discard, delivery.Body)
	}))
	t.Cleanup(server.Close)
	return server.URL
}

func (r *rig) listen() (url string) {
	url = receiver(r.T)
	r.call("create-webhook", "", J{"url": url})
	return url
}

const shopOrigin = "https://shop.example"

func allowShopOrigin(config *app.Config) { config.Origins = []string{shopOrigin} }
