// Package feedsim simulates GoPay's and ShopeePay's servers. It follows the
// providers' protocols, and shares no types with the clients that it tests.
package feedsim

import (
	"context"
	"encoding/json"
	"net/http"
	"sync"
	"sync/atomic"
	"time"

	"lunas/shared/platform/clock"
	"lunas/shared/platform/ids"
	"lunas/shared/platform/table"
	"lunas/shared/sandbox/sim"
)

const (
	gopay  = "gopay"
	shopee = "shopee"
)

// Providers is both simulated providers. They accept any token that is neither empty nor revoked.
type Providers struct {
	books     *table.Table
	now       clock.Clock
	faults    *sim.Faults
	refreshes atomic.Int64
	withheld  atomic.Pointer[[2]time.Time]
	directory atomic.Pointer[Directory]

	mu          sync.Mutex // held to add rows, and for the maps
	paging      map[string]window
	storeFaults map[string]*sim.Faults
}

// New returns the providers whose rows the table holds.
func New(books *table.Table, now clock.Clock, faults *sim.Faults) *Providers {
	return &Providers{books: books, now: now, faults: faults, paging: map[string]window{}, storeFaults: map[string]*sim.Faults{}}
}

// RevokeToken makes an access or refresh token rejected from now on.
func (p *Providers) RevokeToken(ctx context.Context, token string) error {
	return p.books.Commit(ctx, table.Put(revocationOf(token)).Regardless())
}

// Withhold has both providers refuse any list that reaches into a stretch of time, as they may for
// what they no longer keep. How they really answer is not known. It replaces the stretch given before.
func (p *Providers) Withhold(from, to time.Time) { p.withheld.Store(&[2]time.Time{from, to}) }

func (p *Providers) withholds(from, to time.Time) bool {
	withheld := p.withheld.Load()
	return withheld != nil && from.Before(withheld[1]) && to.After(withheld[0])
}

// Refreshes counts the refresh tokens exchanged since New.
func (p *Providers) Refreshes() int64 { return p.refreshes.Load() }

type revocation struct {
	table.Stored
	Digest string
}

func revocationOf(token string) *revocation { return &revocation{Digest: ids.Derived(token)} }

func (r *revocation) Place() table.Place {
	return table.Place{Key: table.Key{PK: "feedsim#revoked", SK: r.Digest}}
}

func (p *Providers) accepts(ctx context.Context, token string) (bool, error) {
	if token == "" || p.faults.Is(sim.Unauthorized) {
		return false, nil
	}
	revoked := revocationOf(token)
	err := p.books.Load(ctx, revoked)
	return !revoked.Exists(), err
}

// endpoint answers with a status and a JSON body. Its error is the simulator's own failure.
type endpoint func(*http.Request) (status int, body any, err error)

func (e endpoint) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	status, body, err := e(r)
	if err != nil {
		http.Error(w, err.Error(), http.StatusInternalServerError)
		return
	}
	w.Header().Set("Content-Type", "application/json")
	w.WriteHeader(status)
	_ = json.NewEncoder(w).Encode(body)
}
