package webhooks

import (
	"cmp"
	"context"
	"crypto/rand"
	"encoding/base64"
	"net/http"
	"slices"
	"time"

	"lunas/shared/platform/httpapi"
	"lunas/shared/platform/ids"
	"lunas/shared/platform/secret"
)

// WebhookRequest says where events go, and which.
type WebhookRequest struct {
	URL     string      `json:"url" minLength:"1" maxLength:"2048" doc:"A public HTTPS address."`
	Events  []EventType `json:"events,omitempty" maxItems:"100" doc:"The types to send. Without it, all are sent."`
	ScopeID string      `json:"scopeId,omitempty" maxLength:"64" doc:"Send only the events of this store."`
}

// WebhookView is an endpoint as the API shows it.
type WebhookView struct {
	ID         string      `json:"id"`
	URL        string      `json:"url"`
	Events     []EventType `json:"events" doc:"Empty for all types."`
	ScopeID    *string     `json:"scopeId"`
	CreatedAt  time.Time   `json:"createdAt"`
	DisabledAt *time.Time  `json:"disabledAt" doc:"When it answered 410 Gone. It gets nothing after that."`
}

// NewWebhook is an endpoint as it is shown once.
type NewWebhook struct {
	WebhookView
	Secret string `json:"secret" doc:"Verifies the deliveries' signatures."`
}

func (e endpoint) view() WebhookView {
	return WebhookView{
		ID: e.ID, URL: e.URL, Events: append([]EventType{}, e.Events...), ScopeID: httpapi.OrNull(e.ScopeID),
		CreatedAt: e.CreatedAt, DisabledAt: httpapi.OrNull(e.DisabledAt),
	}
}

func (s *Service) createWebhook(ctx context.Context, in *struct{ Body WebhookRequest }) (*httpapi.Reply[NewWebhook], error) {
	request := in.Body
	if err := s.checkRequest(ctx, request); err != nil {
		return nil, err
	}
	e := endpoint{
		ID: "whk_" + ids.Random(20), URL: request.URL, ScopeID: request.ScopeID, CreatedAt: s.Now(),
		Events: slices.Compact(slices.Sorted(slices.Values(request.Events))),
	}
	key := make([]byte, 32)
	_, _ = rand.Read(key) // it never fails
	var err error
	if e.Key, err = secret.Seal(s.Secret, e.ID, key); err != nil {
		return nil, err
	}
	err = s.changeRegistry(ctx, func(all *registry) error {
		if len(all.Endpoints) >= maxEndpoints {
			return httpapi.LimitReached("there can be %d webhooks at most; delete one first", maxEndpoints)
		}
		all.Endpoints = slices.Insert(all.Endpoints, 0, e)
		return nil
	})
	return httpapi.Answer(http.StatusCreated, NewWebhook{e.view(), "whsec_" + base64.StdEncoding.EncodeToString(key)}), err
}

func (s *Service) checkRequest(ctx context.Context, request WebhookRequest) error {
	if err := s.sender.guard.CheckURL(request.URL); err != nil {
		return httpapi.Invalid("url: %v", err)
	}
	if request.ScopeID == "" {
		return nil
	}
	for _, eventType := range request.Events {
		if !eventType.scoped() {
			return httpapi.Invalid("events: %s belongs to no store, so a webhook with a scopeId would never get it", eventType)
		}
	}
	return s.checkScope(ctx, request.ScopeID)
}

func (s *Service) listWebhooks(ctx context.Context, in *httpapi.ListQuery) (*httpapi.Reply[httpapi.Page[WebhookView]], error) {
	var all registry
	if err := s.Table.Load(ctx, &all); err != nil {
		return nil, err
	}
	after := all.index(in.Cursor)
	if after < 0 && in.Cursor != "" {
		return nil, httpapi.Invalid("cursor: it names no webhook; list from the start again")
	}
	rest := all.Endpoints[after+1:]
	count := min(cmp.Or(in.Limit, maxEndpoints), len(rest))
	page := httpapi.PageOf(rest[:count], endpoint.view)
	if count < len(rest) {
		page.NextCursor = &rest[count-1].ID
	}
	return httpapi.OK(page), nil
}

func (s *Service) deleteWebhook(ctx context.Context, in *httpapi.ByID) (*struct{}, error) {
	return nil, s.changeRegistry(ctx, func(all *registry) error {
		at := all.index(in.ID)
		if at < 0 {
			return httpapi.NotFound("webhook", in.ID)
		}
		all.Endpoints = slices.Delete(all.Endpoints, at, at+1)
		return nil
	}, resumeJob.At(in.ID, s.Now())) // which cancels what waits in its lane
}
