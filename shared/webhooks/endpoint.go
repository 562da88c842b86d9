package webhooks

import (
	"context"
	"slices"
	"time"

	"lunas/shared/platform/outbox"
	"lunas/shared/platform/secret"
	"lunas/shared/platform/table"
)

// maxEndpoints is well under the batches that a local worker handles at once, so all may hang and leave it room.
const maxEndpoints = 20

// endpoint is a URL that listens.
type endpoint struct {
	ID         string                `json:"id"`
	URL        string                `json:"url"`
	Events     []EventType           `json:"events,omitempty"` // all, if empty
	ScopeID    string                `json:"scopeId,omitempty"`
	Key        secret.Sealed[[]byte] `json:"key"`
	CreatedAt  time.Time             `json:"createdAt"`
	DisabledAt time.Time             `json:"disabledAt,omitzero"`
}

// listensTo reports whether the endpoint is in use and its filters pass the event.
func (e endpoint) listensTo(event outbox.Event) bool {
	return e.DisabledAt.IsZero() &&
		(len(e.Events) == 0 || slices.Contains(e.Events, EventType(event.Type))) &&
		(e.ScopeID == "" || e.ScopeID == event.ScopeID)
}

// registry holds every endpoint, newest first. It is one item so that an event
// finds them consistently in the read that fetches it, and so that the limit holds.
type registry struct {
	table.Stored
	Endpoints []endpoint `json:"endpoints"`
}

func (*registry) Place() table.Place {
	return table.Place{Key: table.Key{PK: "webhooks", SK: "endpoints"}}
}

// index returns the endpoint's position, or -1.
func (r *registry) index(id string) int {
	return slices.IndexFunc(r.Endpoints, func(e endpoint) bool { return e.ID == id })
}

// inUse returns the endpoint, unless it was deleted or disabled.
func (r *registry) inUse(id string) (endpoint, bool) {
	at := r.index(id)
	if at < 0 {
		return endpoint{}, false
	}
	return r.Endpoints[at], r.Endpoints[at].DisabledAt.IsZero()
}

// audience returns the ids of the endpoints that listen to the event and existed when it happened.
func (r *registry) audience(event outbox.Event) (endpointIDs []string) {
	for _, e := range r.Endpoints {
		if e.listensTo(event) && !event.At.Before(e.CreatedAt) {
			endpointIDs = append(endpointIDs, e.ID)
		}
	}
	return endpointIDs
}

// changeRegistry commits a change to the registry as it stands, together with other writes.
func (s *Service) changeRegistry(ctx context.Context, change func(*registry) error, writes ...table.Write) error {
	defer s.listeners.forget()
	return table.Retry(ctx, func() error {
		var all registry
		if err := s.Table.Load(ctx, &all); err != nil {
			return err
		}
		if err := change(&all); err != nil {
			return err
		}
		return s.Table.Commit(ctx, append(writes, table.Put(&all))...)
	})
}

// disable stops deliveries to an endpoint that has said it wants no more.
func (s *Service) disable(ctx context.Context, endpointID string) error {
	return s.changeRegistry(ctx, func(all *registry) error {
		if _, inUse := all.inUse(endpointID); inUse {
			all.Endpoints[all.index(endpointID)].DisabledAt = s.Now()
		}
		return nil
	})
}
