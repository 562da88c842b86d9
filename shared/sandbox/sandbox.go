// Package sandbox simulates every upstream, and gives `lunas dev` its controls. No Lambda links it.
package sandbox

import (
	"context"
	"errors"
	"net/http"
	"net/http/httptest"

	"go.etcd.io/bbolt"

	"lunas/shared/app"
	"lunas/shared/app/local"
	"lunas/shared/platform/actor"
	"lunas/shared/platform/clock"
	"lunas/shared/platform/httpapi"
	"lunas/shared/platform/table"
	"lunas/shared/platform/table/bolt"
	"lunas/shared/sandbox/acquirersim"
	"lunas/shared/sandbox/feedsim"
	"lunas/shared/sandbox/hostsim"
	"lunas/shared/sandbox/numbersim"
	"lunas/shared/sandbox/sim"
	"lunas/shared/sandbox/telegramsim"
)

// Sandbox is the world outside Lunas. It keeps its own books, apart from Lunas's table.
type Sandbox struct {
	Clock    *Clock
	Feeds    *feedsim.Providers
	Acquirer *acquirersim.Acquirer
	Numbers  *numbersim.Provider
	Host     *hostsim.Host
	Telegram *telegramsim.Server

	file     *bbolt.DB
	books    *table.Table
	faults   map[string]*sim.Faults // by target
	parts    []part
	servers  []*httptest.Server
	notified func() http.Handler // where the acquirer's notifications go
	ticking  chan struct{}       // held by the tick in progress
}

var faultTargets = []string{"feed", "as400", "numbers", "acquirer"}

// part is one upstream's share of the sandbox.
type part struct {
	// configure points Lunas at the simulator.
	configure func(*app.Config)
	// seed adds the demo data that is missing. It runs at every start.
	seed   func(context.Context, *app.App) error
	routes func(*app.App) []httpapi.Route
}

// Open resumes the sandbox kept in a directory, and starts its simulators on loopback.
func Open(ctx context.Context, dir string, base clock.Clock) (*Sandbox, error) {
	file, err := local.OpenFile(dir, local.SimulatorsFile)
	if err != nil {
		return nil, err
	}
	s := &Sandbox{file: file, faults: map[string]*sim.Faults{}, ticking: make(chan struct{}, 1)}
	if err := s.start(ctx, base); err != nil {
		return nil, errors.Join(err, s.Close())
	}
	return s, nil
}

func (s *Sandbox) start(ctx context.Context, base clock.Clock) error {
	engine, err := bolt.New(s.file)
	if err != nil {
		return err
	}
	s.books = table.New(engine)
	s.Clock, err = openClock(ctx, s.books, base)
	if err != nil {
		return err
	}
	for _, target := range faultTargets {
		if s.faults[target], err = sim.OpenFaults(ctx, s.books, target); err != nil {
			return err
		}
	}
	s.parts = []part{s.startFeeds(), s.startAcquirer(), s.startHost(), s.startNumbers(), walletPart(), localWebhooks(), s.startTelegram()}
	return nil
}

// serve starts a simulator and returns its address.
func (s *Sandbox) serve(simulator http.Handler) string {
	server := httptest.NewServer(simulator)
	s.servers = append(s.servers, server)
	return server.URL
}

// Configure points every upstream of the configuration at its simulator.
func (s *Sandbox) Configure(config *app.Config) {
	config.SaySandbox = true
	for _, part := range s.parts {
		part.configure(config)
	}
}

// Seed adds the demo data.
func (s *Sandbox) Seed(ctx context.Context, a *app.App) error {
	for _, part := range s.parts {
		if err := part.seed(ctx, a); err != nil {
			return err
		}
	}
	return nil
}

// Routes returns the sandbox's routes, which act on a.
func (s *Sandbox) Routes(a *app.App) []httpapi.Route {
	routes := controls{s, a}.routes()
	for _, part := range s.parts {
		routes = append(routes, part.routes(a)...)
	}
	return routes
}

// File is where the simulators keep their books, for a backup.
func (s *Sandbox) File() *bbolt.DB { return s.file }

// Close stops the simulators.
func (s *Sandbox) Close() error {
	if s.Host != nil {
		s.Host.ReleaseRecords() // a server waits for its calls
	}
	for _, server := range s.servers {
		server.Close()
	}
	return s.file.Close()
}

// control describes a sandbox route.
func control(name, method, path, summary string) httpapi.Operation {
	return httpapi.Operation{Name: "sandbox-" + name, Method: method, Path: "/sandbox" + path, Summary: summary, Allow: []actor.Role{actor.Admin}}
}
