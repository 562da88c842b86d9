package wiring

import (
	"context"
	"fmt"
	"maps"
	"net/http"
	"slices"
	"strings"
	"time"

	"github.com/aws/aws-lambda-go/lambda"

	"lunas/shared/platform/actor"
	"lunas/shared/platform/httpapi"
	"lunas/shared/platform/needs"
	"lunas/shared/platform/queue"
)

// The functions that are neither a route nor a consumer.
const (
	ScheduleFunction  = "schedule"
	PreflightFunction = "preflight"
)

// Function describes one Lambda. It has a Route or a Queue, unless it is the schedule.
type Function struct {
	Name  string
	Route *httpapi.Operation
	Queue queue.Name
	// JobKinds are the kinds that a worker runs.
	JobKinds []string
	// Needs has its defaults filled in.
	Needs needs.Needs
	// Parts are all that it links.
	Parts []Part
}

// Functions describes every Lambda, in the order of their names.
func (w *Wiring) Functions() []Function {
	var (
		functions                   []Function
		all, scheduled, forBrowsers []Part
	)
	for _, m := range w.modules {
		own := []Part{m.part}
		for _, route := range m.Routes {
			functions = append(functions, routeFunction(route.Operation, own))
		}
		for _, c := range m.Consumers {
			functions = append(functions, Function{Name: c.Function(), Queue: c.Queue, Needs: withDefaults(c.Needs, needs.Write), Parts: own})
		}
		all = append(all, m.part)
		if len(m.Workers) > 0 || len(m.EveryMinute) > 0 {
			scheduled = append(scheduled, m.part)
		}
		if slices.ContainsFunc(m.Routes, httpapi.Route.ForBrowsers) {
			forBrowsers = append(forBrowsers, m.part)
		}
	}
	for _, one := range w.workers() {
		functions = append(functions, Function{
			Name: w.Jobs.Consumer(one.Worker).Function(), Queue: one.Queue, JobKinds: slices.Sorted(maps.Keys(one.Handlers)),
			Needs: withDefaults(one.Needs, needs.Write), Parts: one.parts,
		})
	}
	functions = append(functions,
		routeFunction(getHealth, nil), routeFunction(getOpenAPI, all), routeFunction(preflight, forBrowsers),
		Function{Name: ScheduleFunction, Needs: needs.Needs{Table: needs.Write, Secret: true, Tokens: true}, Parts: scheduled},
	)
	slices.SortFunc(functions, func(a, b Function) int { return strings.Compare(a.Name, b.Name) })
	return functions
}

func routeFunction(op httpapi.Operation, parts []Part) Function {
	usual := needs.Write
	if op.Method == http.MethodGet {
		usual = needs.Read
	}
	needed := withDefaults(op.Needs, usual)
	needed.Tokens = needed.Tokens || slices.Contains(op.Allow, actor.Customer)
	return Function{Name: op.Name, Route: &op, Needs: needed, Parts: parts}
}

func withDefaults(declared needs.Needs, usual needs.Access) needs.Needs {
	if declared.Table == 0 {
		declared.Table = usual
	}
	declared.Tokens = declared.Tokens || declared.AS400
	return declared
}

// Timeout is how long Lambda lets the function run.
func (f Function) Timeout() time.Duration {
	switch {
	case f.Route != nil:
		return 25 * time.Second // the gateway gives up at 30
	case f.Name == ScheduleFunction:
		return 55 * time.Second // so that runs do not overlap
	case f.JobKinds != nil:
		return 60 * time.Second // more than jobs.MaxRunTime, and less than a job's claim
	case f.Queue.FIFO():
		return 30 * time.Second // a run that is killed blocks its group for six times as long
	default:
		return 45 * time.Second
	}
}

// Function returns the handler of the function with that name.
func (w *Wiring) Function(name string) (lambda.Handler, error) {
	switch name {
	case ScheduleFunction:
		return punctual{lambda.NewHandler(w.Schedule)}, nil
	case PreflightFunction:
		return punctual{lambda.NewHandler(httpapi.Lambda(w.api.Preflight(w.Routes()...)))}, nil
	}
	for _, route := range w.Routes() {
		if route.Name == name {
			return punctual{lambda.NewHandler(httpapi.Lambda(w.api.Handler(route)))}, nil
		}
	}
	for _, consumer := range w.Consumers() {
		if consumer.Function() == name {
			return punctual{lambda.NewHandler(w.Queues.Lambda(consumer))}, nil
		}
	}
	return nil, fmt.Errorf("there is no function %q", name)
}

// windDown is how long before its timeout a function stops working, so that it can still answer.
const windDown = 2 * time.Second

// punctual answers before Lambda would kill it. Killed, a route would get the gateway's own
// error, and the writer would leave its stores' commands hidden for the whole visibility timeout.
type punctual struct{ lambda.Handler }

func (p punctual) Invoke(ctx context.Context, event []byte) ([]byte, error) {
	if timeout, limited := ctx.Deadline(); limited {
		var cancel context.CancelFunc
		ctx, cancel = context.WithDeadline(ctx, timeout.Add(-windDown))
		defer cancel()
	}
	return p.Handler.Invoke(ctx, event)
}
