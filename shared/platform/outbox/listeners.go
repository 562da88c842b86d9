package outbox

import (
	"context"
	"slices"
	"sync/atomic"
	"time"

	"lunas/shared/platform/clock"
	"lunas/shared/platform/table"
)

// nobodyFor is how long a process goes by having read that nobody listens. If that has
// changed, the first endpoint's first events wait for the schedule; none is lost.
const nobodyFor = 90 * time.Second

// EndpointsKey is the item in which package webhooks keeps its endpoints.
var EndpointsKey = table.Key{PK: "webhooks", SK: "endpoints"}

// Endpoints reads no more of that item than their ids.
type Endpoints struct {
	table.Stored
	Endpoints []endpoint `json:"endpoints"`
}

type endpoint struct {
	ID string `json:"id"`
}

// Place implements table.Record.
func (*Endpoints) Place() table.Place { return table.Place{Key: EndpointsKey} }

// Has reports whether there is an endpoint with that id.
func (e *Endpoints) Has(id string) bool { return slices.Contains(e.Endpoints, endpoint{id}) }

// Listeners remembers whether any endpoint exists. While none does, an event costs no message.
type Listeners struct {
	table *table.Table
	now   clock.Clock
	last  atomic.Pointer[reading]
}

type reading struct {
	exist bool
	at    time.Time
}

// NewListeners returns those that the table lists. It reads nothing yet.
func NewListeners(t *table.Table, now clock.Clock) *Listeners { return &Listeners{table: t, now: now} }

// Exist reports whether an event may be wanted. In doubt, it may.
func (l *Listeners) Exist(ctx context.Context) bool {
	last := l.last.Load()
	if last != nil && (last.exist || clock.IsRecent(last.at, l.now(), nobodyFor)) {
		return last.exist
	}
	exist, err := l.Read(ctx)
	return exist || err != nil
}

// Read asks the table, and remembers the answer unless Forget was called meanwhile.
func (l *Listeners) Read(ctx context.Context) (exist bool, err error) {
	before := l.last.Load()
	var stored Endpoints
	if err := l.table.Load(ctx, &stored); err != nil {
		return false, err
	}
	exist = len(stored.Endpoints) > 0
	l.last.CompareAndSwap(before, &reading{exist, l.now()})
	return exist, nil
}

// Forget is for when an endpoint has been added or removed.
func (l *Listeners) Forget() { l.last.Store(&reading{}) }
