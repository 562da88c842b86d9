package proof

import (
	"context"
	"encoding/json"
	"fmt"
	"net/http"
	"net/http/httptest"
	"strings"
	"sync"
	"sync/atomic"
	"time"

	"github.com/aws/aws-lambda-go/events"
	"github.com/aws/aws-lambda-go/lambda"

	"lunas/shared/app"
	"lunas/shared/app/wiring"
	"lunas/shared/platform"
	"lunas/shared/platform/secret"
	"lunas/shared/platform/upstream"
)

const (
	// maxSkew is how far an instance's clock may be from the true time, either way.
	maxSkew = 3 * time.Second

	requestTimeout = 25 * time.Second
	workerTimeout  = 60 * time.Second
	adminKey       = "the-admin-key-of-the-simulation"
)

// lambdas runs Lunas as AWS does: an instance serves one function, one invocation
// at a time, and keeps its memory until it crashes.
type lambdas struct {
	w      *world
	secret secret.Secret
	config app.Config
	// lull is set while little happens, and the schedule fires seldom.
	lull atomic.Bool

	mu   sync.Mutex
	warm map[string][]lambda.Handler // by function
}

func newLambdas(w *world) *lambdas {
	s, err := secret.New(strings.Repeat("simulation", 6))
	w.must(err)
	return &lambdas{w: w, secret: s, config: configuration(), warm: map[string][]lambda.Handler{}}
}

// invocation is one run of a function.
type invocation struct {
	w        *world
	function string
	subject  string // the request or the message
	deadline time.Time
	dead     atomic.Bool
	stop     context.CancelFunc
	luck     uint64
}

// diceFor gives a call its luck by what it is and by its tick, so that it makes no difference which of several goroutines
// calls first. The writer's rehearsals often make the very same read at once, and then share its luck.
func (inv *invocation) diceFor(c call) dice {
	return inv.w.dice.seeded(inv.luck ^ hashOf(c.verb, c.object, c.detail) + uint64(now().UnixNano()))
}

type invocationKey struct{}

func invocationOf(ctx context.Context) *invocation { return ctx.Value(invocationKey{}).(*invocation) }

// crash ends the invocation. Its code runs on, but no call of it has an effect and no answer of it is heard.
func (inv *invocation) crash() error {
	inv.dead.Store(true)
	inv.stop()
	return errCrashed
}

func (inv *invocation) alive() bool { return !inv.dead.Load() && time.Now().Before(inv.deadline) }

// routine reports whether the invocation is work that goes on whatever else happens.
func (inv *invocation) routine() bool {
	return inv.function == wiring.ScheduleFunction || strings.Contains(inv.subject, `"sync-journal"`) || strings.Contains(inv.subject, `"compare-day"`)
}

// invoke runs a function on an event, and reports whether it answered.
func (l *lambdas) invoke(d dice, function, subject string, timeout time.Duration, event, answer any) bool {
	inv := &invocation{w: l.w, luck: d.Uint64(), function: function, subject: subject, deadline: time.Now().Add(timeout)}
	ctx := upstream.Through(context.WithValue(l.w.ctx, invocationKey{}, inv), l.w.outside)
	ctx, inv.stop = context.WithDeadline(ctx, inv.deadline)
	defer inv.crash() //nolint:errcheck // a process is frozen once it has answered

	payload, err := json.Marshal(event)
	l.w.must(err)
	instance := l.take(function, d.fork())
	output, err := instance.Invoke(ctx, payload)
	if !inv.alive() {
		return false
	}
	l.mu.Lock()
	l.warm[function] = append(l.warm[function], instance)
	l.mu.Unlock()
	return err == nil && (answer == nil || json.Unmarshal(output, answer) == nil)
}

// take returns the instance that has been idle longest, or starts one.
func (l *lambdas) take(function string, d dice) lambda.Handler {
	l.mu.Lock()
	defer l.mu.Unlock()
	if idle := l.warm[function]; len(idle) > 0 {
		l.warm[function] = idle[1:]
		return idle[0]
	}
	skew := d.between(-maxSkew, maxSkew).Truncate(time.Millisecond)
	p := platform.New(l.w.table, l.w.queues, func() time.Time { return now().Add(skew) }, l.secret)
	instance, err := app.Alone(p, l.config, function)
	l.w.must(err)
	return instance
}

// lull is how long the schedule rests in a quiet time, which makes days cheap.
const lull = 20 * time.Minute

// keepSchedule fires anywhere within each minute, as EventBridge does. In bad weather it may fire twice, or not at all.
func (l *lambdas) keepSchedule(d dice) {
	var fired time.Time
	for minute := d.sleep(l.w.ctx, 0); minute; minute = d.sleep(l.w.ctx, time.Minute) {
		if l.lull.Load() && time.Since(fired) < lull {
			continue
		}
		fired = now()
		for range l.w.faults.copies(d) {
			l.w.spawn(d, func(d dice) {
				if d.sleep(l.w.ctx, d.between(0, time.Minute)) {
					l.invoke(d, wiring.ScheduleFunction, "", workerTimeout, struct{}{}, nil)
				}
			})
		}
	}
}

// gateway finds a request's function, whose name is its pattern's handler.
var gateway = func() *http.ServeMux {
	mux := http.NewServeMux()
	for _, route := range app.Unconnected().Routes() {
		mux.Handle(route.Method+" "+route.Path, functionName(route.Name))
	}
	return mux
}()

type functionName string

func (functionName) ServeHTTP(http.ResponseWriter, *http.Request) {}

// request sends one request through the HTTP API. The status is 0 if the function died.
func (l *lambdas) request(d dice, key, method, target string, body []byte) (status int, content string) {
	r := httptest.NewRequest(method, target, nil)
	function, pattern := gateway.Handler(r)
	event := events.APIGatewayV2HTTPRequest{
		Version: "2.0", RouteKey: pattern, RawPath: r.URL.Path, RawQueryString: r.URL.RawQuery, Body: string(body),
		Headers: map[string]string{"authorization": "Bearer " + key, "host": "lunas.example"},
	}
	event.RequestContext.DomainName = "lunas.example"
	event.RequestContext.HTTP.Method, event.RequestContext.HTTP.Path = method, r.URL.Path

	var answer events.APIGatewayV2HTTPResponse
	l.invoke(d, string(function.(functionName)), fmt.Sprintf("%s %s %s", method, target, body), requestTimeout, event, &answer)
	return answer.StatusCode, answer.Body
}
