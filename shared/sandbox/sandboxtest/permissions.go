package sandboxtest

import (
	"context"
	"net/http"
	"net/http/httptrace"
	"strings"
	"sync"
	"testing"

	"lunas/shared/app"
	"lunas/shared/platform/httpapi"
	"lunas/shared/platform/needs"
	"lunas/shared/platform/queue"
	"lunas/shared/platform/table"
	"lunas/shared/sandbox"
)

// No emulator enforces IAM, so every test does: it fails if a function calls the table,
// a queue or an upstream without the Needs from which its role is generated.
type permissions struct {
	t              testing.TB
	declared       map[string]needs.Needs // by function
	as400, numbers string                 // the simulators' URLs
	reported       sync.Map
}

func newPermissions(t testing.TB, s *sandbox.Sandbox) *permissions {
	var config app.Config
	s.Configure(&config)
	p := &permissions{t: t, declared: map[string]needs.Needs{}, as400: config.AS400.URL, numbers: config.Numbers.URL}
	for _, f := range app.Functions() {
		p.declared[f.Name] = f.Needs
	}
	return p
}

type functionKey struct{}

// InFunction marks the work done under ctx as that of one Lambda.
func (l *Lunas) InFunction(ctx context.Context, name string) context.Context {
	ctx, p := context.WithValue(ctx, functionKey{}, name), l.permissions
	return httptrace.WithClientTrace(ctx, &httptrace.ClientTrace{GetConn: func(hostPort string) {
		switch called := "http://" + hostPort + "/"; {
		case strings.HasPrefix(p.as400+"/", called) && !p.declared[name].AS400:
			p.report(name, "calls the AS/400", "AS400: true")
		case strings.HasPrefix(p.numbers+"/", called) && !p.declared[name].Numbers:
			p.report(name, "calls the number provider", "Numbers: true")
		}
	}})
}

// byFunction marks each request as the work of its route's Lambda.
func (l *Lunas) byFunction(routes []httpapi.Route, next http.Handler) http.Handler {
	mux := http.NewServeMux()
	mux.Handle("/", next)
	for _, route := range routes {
		mux.HandleFunc(route.Method+" "+route.Path, func(w http.ResponseWriter, r *http.Request) {
			next.ServeHTTP(w, r.WithContext(l.InFunction(r.Context(), route.Name)))
		})
	}
	return mux
}

func (p *permissions) need(ctx context.Context, access needs.Access, act string) {
	name, inFunction := ctx.Value(functionKey{}).(string)
	switch {
	case !inFunction || p.declared[name].Table >= access:
	case access == needs.Read:
		p.report(name, act, "Table: needs.Read")
	default:
		p.report(name, act, "Table: needs.Write")
	}
}

func (p *permissions) report(function, act, missing string) {
	if _, again := p.reported.LoadOrStore(function+missing, true); !again {
		p.t.Errorf("%s %s, which it could not on AWS: declare it with Needs: needs.Needs{%s}, then run make generate", function, act, missing)
	}
}

type permittedTable struct {
	table.Engine
	*permissions
}

func (e permittedTable) Get(ctx context.Context, keys []table.Key) (map[table.Key]table.Item, error) {
	e.need(ctx, needs.Read, "reads the table")
	return e.Engine.Get(ctx, keys)
}

func (e permittedTable) Query(ctx context.Context, r table.Range) ([]table.Item, error) {
	e.need(ctx, needs.Read, "reads the table")
	return e.Engine.Query(ctx, r)
}

func (e permittedTable) Commit(ctx context.Context, changes []table.Change) error {
	e.need(ctx, needs.Write, "commits to the table")
	return e.Engine.Commit(ctx, changes)
}

type permittedQueue struct {
	queue.Engine
	*permissions
}

func (e permittedQueue) Send(ctx context.Context, to queue.Name, messages []queue.Message) error {
	e.need(ctx, needs.Write, "sends to "+string(to))
	return e.Engine.Send(ctx, to, messages)
}
