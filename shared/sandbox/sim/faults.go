// Package sim holds what the simulated upstreams share.
package sim

import (
	"bytes"
	"context"
	"io"
	"net/http"
	"net/http/httptest"
	"sync"
	"sync/atomic"
	"time"

	"lunas/shared/platform/table"
)

// Fault is a way for an upstream to misbehave.
type Fault string

// The faults. Unauthorized and SoldOut are spelled differently by each provider, so each simulator acts them out itself.
const (
	None         Fault = "none"
	Down         Fault = "down"
	Forbidden    Fault = "forbidden"
	Garbage      Fault = "garbage"
	Unauthorized Fault = "unauthorized"
	DropReply    Fault = "drop-reply"
	Slow         Fault = "slow"
	SoldOut      Fault = "sold-out"
)

// Faults stands in front of one target's simulators, counts their calls and makes them misbehave.
type Faults struct {
	books *table.Table
	calls atomic.Int64

	mu      sync.Mutex
	setting setting
}

type setting struct {
	table.Stored
	Target string
	Fault  Fault
	Delay  time.Duration
}

func (s *setting) Place() table.Place { return table.Place{Key: table.Key{PK: "faults", SK: s.Target}} }

// OpenFaults resumes the fault that was last set for the target.
func OpenFaults(ctx context.Context, books *table.Table, target string) (*Faults, error) {
	f := &Faults{books: books, setting: setting{Target: target, Fault: None}}
	return f, books.Load(ctx, &f.setting)
}

// Set applies a fault until the next is set. The delay is for Slow.
func (f *Faults) Set(ctx context.Context, fault Fault, delay time.Duration) error {
	f.mu.Lock()
	defer f.mu.Unlock()
	f.setting.Fault, f.setting.Delay = fault, delay
	return f.books.Commit(ctx, table.Put(&f.setting).Regardless())
}

// Is reports whether the fault is the one in force.
func (f *Faults) Is(fault Fault) bool { return f.current().Fault == fault }

// InForce returns what was last Set.
func (f *Faults) InForce() (Fault, time.Duration) {
	current := f.current()
	return current.Fault, current.Delay
}

// Calls counts the requests received so far.
func (f *Faults) Calls() int64 { return f.calls.Load() }

func (f *Faults) current() setting {
	f.mu.Lock()
	defer f.mu.Unlock()
	return f.setting
}

// Wrap puts the faults in front of a simulator.
func (f *Faults) Wrap(simulator http.Handler) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		f.calls.Add(1)
		// A real upstream finishes what it was asked even if the caller has left.
		body, err := io.ReadAll(r.Body)
		if err != nil {
			return
		}
		r = r.WithContext(context.WithoutCancel(r.Context()))
		r.Body = io.NopCloser(bytes.NewReader(body))

		switch setting := f.current(); setting.Fault {
		case Down:
			http.Error(w, "Service Unavailable", http.StatusServiceUnavailable)
		case Forbidden:
			http.Error(w, "Forbidden", http.StatusForbidden)
		case Garbage:
			w.Header().Set("Content-Type", "text/html")
			_, _ = io.WriteString(w, "<!doctype html><title>Maintenance</title><h1>We will be right back</h1>")
		case DropReply:
			simulator.ServeHTTP(httptest.NewRecorder(), r)
			panic(http.ErrAbortHandler)
		case Slow:
			time.Sleep(setting.Delay)
			simulator.ServeHTTP(w, r)
		default:
			simulator.ServeHTTP(w, r)
		}
	})
}
