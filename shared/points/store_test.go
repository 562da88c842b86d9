package points_test

import (
	"bytes"
	"context"
	"errors"
	"io"
	"net/http"
	"net/http/httptest"
	"net/http/httputil"
	"net/url"
	"path"
	"runtime"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"testing"

	"lunas/shared/app"
	"lunas/shared/platform/problems"
	"lunas/shared/platform/table"
	"lunas/shared/sandbox"
	"lunas/shared/sandbox/hostsim"
	"lunas/shared/sandbox/sandboxtest"
)

type (
	J        = sandboxtest.JSON
	Response = sandboxtest.Response
)

// lia is the demo member, who starts with 128.5 points.
const lia = sandbox.DemoMember

// store is a Lunas with a till, and with hooks on its way to the table and to the host.
type store struct {
	*sandboxtest.Lunas
	till   sandboxtest.Client
	tamper *sandboxtest.Tamper
	line   *line
}

func open(t *testing.T, adjust ...func(*sandboxtest.Options)) store {
	t.Parallel()
	s := store{tamper: &sandboxtest.Tamper{}, line: &line{}}
	server := httptest.NewServer(s.line)
	t.Cleanup(server.Close)
	options := sandboxtest.Options{Storage: s.tamper.Wrap, Config: func(c *app.Config) {
		host, _ := url.Parse(c.AS400.URL)
		s.line.host.Store(httputil.NewSingleHostReverseProxy(host))
		c.AS400.URL = server.URL
	}}
	for _, change := range adjust {
		change(&options)
	}
	s.Lunas = sandboxtest.Start(t, options)
	s.till = s.KeyFor(J{"name": "till 1", "role": "pos", "outlet": "SUB"})
	s.scan(lia) // so that the key and the host's password are both known to be good
	return s
}

// direct leaves the line out, for tests of the simulator's own faults.
func direct(o *sandboxtest.Options) { o.Config = nil }

func (s store) scan(memberID string) Response {
	return s.till.Get("/api/as400/member-info?outlet=SUB&token=" + url.QueryEscape(s.token(memberID)))
}

func (s store) token(memberID string) string {
	return s.Post("/api/as400/member-token", J{"memberId": memberID}).Want(200).Text("token")
}

func (s store) deduct(ref string, points any) Response { return s.deductFrom(lia, ref, points) }

func (s store) deductFrom(memberID, ref string, points any) Response {
	return s.till.Post("/api/as400/deduct-cp", J{"memberId": memberID, "cp": points, "ref": ref, "invoiceNo": "SUB/2609/0042"})
}

func (s store) void(ref string) Response {
	return s.till.Post("/api/as400/void-cp", J{"memberId": lia, "ref": ref})
}

func (s store) giveBack(ref, returnRef string, points any) Response {
	return s.till.Post("/api/as400/return-cp", J{"memberId": lia, "ref": ref, "returnRef": returnRef, "cp": points})
}

// wantProblems checks the kinds of the problems that points have raised, in order of name.
func (s store) wantProblems(want ...string) []problems.Problem {
	s.T.Helper()
	all, err := s.App.Problems.All(s.T.Context())
	all = slices.DeleteFunc(all, func(p problems.Problem) bool {
		return !strings.HasPrefix(p.Kind, "as400_") && !strings.HasPrefix(p.Kind, "points_")
	})
	if err != nil || !slices.EqualFunc(all, want, func(p problems.Problem, kind string) bool { return p.Kind == kind }) {
		s.T.Fatalf("got the problems %+v, %v; want %q", all, err, want)
	}
	return all
}

func (s store) row(ref string) Response {
	s.T.Helper()
	return s.till.Get("/api/as400/deduction?ref=" + url.QueryEscape(ref)).Want(200)
}

func (s store) setMember(id string, balance any) {
	s.Do(http.MethodPut, "/sandbox/members/"+id, J{"name": "Budi", "tier": "GOLD", "cpBalance": balance}).Want(200)
}

func (s store) onHost(movements ...hostsim.Movement) {
	s.T.Helper()
	if err := s.Sandbox.Host.Record(s.T.Context(), movements...); err != nil {
		s.T.Fatal(err)
	}
}

// wantOnHost checks the demo member's real balance.
func (s store) wantOnHost(balance string) {
	s.T.Helper()
	s.Get("/sandbox/members/" + lia).Has(J{"cpBalance": balance})
}

func (s store) wantEvents(eventType string, want int) {
	s.T.Helper()
	if got := len(s.Events(eventType)); got != want {
		s.T.Fatalf("got %d %s events, want %d", got, eventType, want)
	}
}

func (s store) wantCalls(table, host int64, act func()) {
	s.T.Helper()
	if got := s.CallsDuring(act); got.Table != table || got.AS400 != host {
		s.T.Fatalf("got %d calls to the table and %d to the host, want %d and %d", got.Table, got.AS400, table, host)
	}
}

// compare runs a day's comparison now; the empty date is today.
func (s store) compare(date string) Response {
	s.T.Helper()
	s.Post("/api/as400/reconciliation?date="+date, nil).Want(202)
	s.Drain()
	return s.Get("/api/as400/reconciliation?date=" + date).Want(200)
}

// line is the network between Lunas and the host.
type line struct {
	host       atomic.Pointer[httputil.ReverseProxy]
	hooks      sync.Map // by service
	rejectOnce atomic.Bool
}

// A hook stands in for a call. deliver takes the call to the host; if the hook then returns true, its reply goes back.
type hook func(deliver func()) (reply bool)

func loseReply(deliver func()) bool { deliver(); return false }
func loseCall(func()) bool          { return false }

// once sets the hook for the next call of a service.
func (l *line) once(service string, h hook) { l.hooks.Store(service, h) }

func (l *line) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	if l.rejectOnce.Swap(false) {
		r.Header.Del("Authorization")
	}
	h, hooked := l.hooks.LoadAndDelete(path.Base(r.URL.Path))
	if !hooked {
		l.host.Load().ServeHTTP(w, r)
		return
	}
	// The call can be delivered after its caller has gone.
	body, _ := io.ReadAll(r.Body)
	r = r.Clone(context.WithoutCancel(r.Context()))
	r.Body = io.NopCloser(bytes.NewReader(body))
	reply := httptest.NewRecorder()
	if !h.(hook)(func() { l.host.Load().ServeHTTP(reply, r) }) {
		panic(http.ErrAbortHandler)
	}
	w.WriteHeader(reply.Code)
	_, _ = io.Copy(w, reply.Body)
}

// stall starts a request and holds its call to the service, before or after the host has acted.
// The function that it returns lets the call go on, and waits for the request's answer.
func (s store) stall(service string, afterActing bool, request func() Response) (finish func() Response) {
	arrived, release, answer := make(chan struct{}), make(chan struct{}), make(chan Response, 1)
	s.line.once(service, func(deliver func()) bool {
		if afterActing {
			deliver()
		}
		close(arrived)
		select {
		case <-release:
		case <-s.T.Context().Done():
		}
		if !afterActing {
			deliver()
		}
		return true
	})
	go func() { answer <- request() }()
	<-arrived
	return func() Response {
		close(release)
		return <-answer
	}
}

const before, after = false, true

// atWrite runs instead of the nth commit from now that holds a deduction.
func (s store) atWrite(n int64, instead func(apply func() error) error) {
	var writes atomic.Int64
	s.tamper.OnCommit(func(changes []table.Change, apply func() error) error {
		isDeduction := func(c table.Change) bool { return c.Item.SK == "deduction" }
		if slices.ContainsFunc(changes, isDeduction) && writes.Add(1) == n {
			return instead(apply)
		}
		return apply()
	})
}

// afterWrite runs something once the nth write has been applied. Its error is the commit's.
func (s store) afterWrite(n int64, then func() error) {
	s.atWrite(n, func(apply func() error) error { return errors.Join(apply(), then()) })
}

// dieAt ends the function just before or just after its nth write.
func (s store) dieAt(n int64, afterWriting bool) {
	s.atWrite(n, func(apply func() error) error {
		if afterWriting {
			_ = apply()
		}
		runtime.Goexit() // a panic would be recovered, and answered
		return nil
	})
}
