package webhooks

import (
	"context"
	"slices"
	"time"

	"lunas/shared/platform/clock"
	"lunas/shared/platform/outbox"
	"lunas/shared/platform/reject"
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
	// FailingSince is set from when a delivery has failed for failingAfter until one succeeds.
	FailingSince time.Time `json:"failingSince,omitzero"`
	// Misdated is set if the clock ran ahead when it was registered, so that CreatedAt says nothing of which events are older.
	Misdated bool `json:"misdated,omitzero"`
	// Reported is the kind of problem that is listed for it, if any.
	Reported string `json:"reported,omitempty"`
}

// listensTo reports whether the endpoint is in use and its filters pass the event. A test passes any filter.
func (e endpoint) listensTo(event outbox.Event) bool {
	if !e.DisabledAt.IsZero() || (event.WebhookID != "" && event.WebhookID != e.ID) {
		return false
	}
	wantsType := len(e.Events) == 0 || slices.Contains(e.Events, EventType(event.Type))
	wantsScope := e.ScopeID == "" || e.ScopeID == event.ScopeID
	return event.Type == testEvent || (wantsType && wantsScope)
}

// existedAt reports whether the endpoint had been registered by then. If that is not known, it had.
func (e endpoint) existedAt(then, now time.Time) bool {
	return !then.Before(e.CreatedAt) || e.Misdated || clock.IsFuture(e.CreatedAt, now)
}

// registry holds every endpoint, newest first. It is one item so that an event
// finds them consistently in the read that fetches it, and so that the limit holds.
type registry struct {
	table.Stored
	Endpoints []endpoint `json:"endpoints"`
}

func (*registry) Place() table.Place {
	return table.Place{Key: outbox.EndpointsKey}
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

// audience returns the endpoints that listen to the event and existed when it happened.
func (r *registry) audience(event outbox.Event, now time.Time) (audience []endpoint) {
	for _, e := range r.Endpoints {
		if e.listensTo(event) && (event.WebhookID == e.ID || e.existedAt(event.At, now)) {
			audience = append(audience, e)
		}
	}
	return audience
}

// changeRegistry commits a change to the registry as it stands, together with its problems and other writes.
func (s *Service) changeRegistry(ctx context.Context, change func(*registry) error, writes ...table.Write) error {
	defer s.Listeners.Forget()
	return table.Retry(ctx, func() error {
		var all registry
		if err := s.Table.Load(ctx, &all); err != nil {
			return err
		}
		before := slices.Clone(all.Endpoints)
		if err := change(&all); err != nil {
			return err
		}
		return s.Table.Commit(ctx, slices.Concat(writes, all.report(before), []table.Write{table.Put(&all)})...)
	})
}

// changeEndpoint is changeRegistry for one endpoint. It returns that as changed, or NOT_FOUND.
func (s *Service) changeEndpoint(ctx context.Context, id string, change func(*endpoint), writes ...table.Write) (changed endpoint, err error) {
	err = s.changeRegistry(ctx, func(all *registry) error {
		at := all.index(id)
		if at < 0 {
			return reject.Missing("webhook", id)
		}
		change(&all.Endpoints[at])
		changed = all.Endpoints[at]
		return nil
	}, writes...)
	return changed, err
}
