package webhooks

import (
	"cmp"
	"context"
	"net/http"
	"slices"

	"lunas/shared/platform/httpapi"
	"lunas/shared/platform/reject"
)

func (s *Service) createWebhook(ctx context.Context, in *struct{ Body WebhookRequest }) (*httpapi.Reply[NewWebhook], error) {
	created, err := s.Register(ctx, httpapi.CallerOf(ctx), in.Body)
	return httpapi.Answer(http.StatusCreated, created), err
}

func (s *Service) listWebhooks(ctx context.Context, in *httpapi.ListQuery) (*httpapi.Reply[httpapi.Page[WebhookView]], error) {
	var all registry
	if err := s.Table.Load(ctx, &all); err != nil {
		return nil, err
	}
	by := httpapi.CallerOf(ctx)
	all.Endpoints = slices.DeleteFunc(all.Endpoints, func(e endpoint) bool { return !by.Sees(e.ScopeID, "") })
	after := all.index(in.Cursor)
	if after < 0 && in.Cursor != "" {
		return nil, reject.Field("cursor", "bad_cursor", "it names no webhook; list from the start again")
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
	return nil, s.Delete(ctx, httpapi.CallerOf(ctx), in.ID)
}

func (s *Service) enableWebhook(ctx context.Context, in *httpapi.ByID) (*httpapi.Reply[WebhookView], error) {
	view, err := s.Enable(ctx, httpapi.CallerOf(ctx), in.ID)
	return httpapi.OK(view), err
}

func (s *Service) testWebhook(ctx context.Context, in *httpapi.ByID) (*httpapi.Reply[EventView], error) {
	view, err := s.SendTest(ctx, httpapi.CallerOf(ctx), in.ID)
	return httpapi.Answer(http.StatusAccepted, view), err
}

type redeliverInput struct {
	ID        string `path:"id" doc:"The id of what the path names."`
	WebhookID string `query:"webhookId" maxLength:"64" doc:"Send it to this webhook alone, even if that was registered after the event."`
}

func (s *Service) redeliver(ctx context.Context, in *redeliverInput) (*httpapi.Reply[EventView], error) {
	view, err := s.Redeliver(ctx, httpapi.CallerOf(ctx), in.ID, in.WebhookID)
	return httpapi.Answer(http.StatusAccepted, view), err
}
