// Package notification takes the notifications that a merchant's phone forwards.
// Anyone can make a phone show words, so only a known app in a known wording settles a payment.
package notification

import (
	"context"
	"net/http"
	"strings"

	"lunas/shared/feeds/internal/listing"
	"lunas/shared/matching"
	"lunas/shared/platform"
	"lunas/shared/platform/httpapi"
	"lunas/shared/platform/reject"
	"lunas/shared/platform/upstream"
	"lunas/shared/scopes"
)

// Module returns the source's routes.
func Module(service *matching.Service) platform.Module {
	s, unknownScope := source{service}, httpapi.Rejects{reject.NotFound: http.StatusNotFound}
	return platform.Module{Routes: []httpapi.Route{
		httpapi.NewRoute(httpapi.Operation{
			Name: "push-notification", Method: http.MethodPost, Path: "/api/scopes/{id}/notifications", Allow: scopes.Pushers,
			Confines: httpapi.ToStore,
			Summary:  "Forward a phone's notification to a push scope", Statuses: []int{202}, Rejects: unknownScope,
			Description: "The body is JSON, or a form with the same fields.", TakesForm: true,
		}, s.takeJSON),
		httpapi.NewRoute(httpapi.Operation{
			Name: "push-plain-notification", Method: http.MethodPost, Path: "/api/scopes/{id}/notifications/plain", Allow: scopes.Pushers,
			Confines: httpapi.ToStore,
			Summary:  "Forward a notification as plain text", Statuses: []int{202}, Rejects: unknownScope,
			Description: "For a forwarder that cannot escape JSON. The body's first line is the title, and the rest is the text.",
		}, s.takePlain),
	}}
}

// Notification is what a phone showed.
type Notification struct {
	ID    listing.Scalar `json:"id,omitempty" doc:"The forwarder's own, new for each notification. Without a time, equal words under one id are one transaction for good."`
	App   string         `json:"app" minLength:"1" maxLength:"255" doc:"The Android package."`
	Title string         `json:"title,omitempty" doc:"The notification's title."`
	Text  string         `json:"text" doc:"The notification's text."`
	Time  listing.Scalar `json:"time,omitempty" doc:"The notification's own: RFC 3339, 2026-03-14 10:15:30 in Jakarta, or Unix time. With a time that cannot be read, the notification waits in the inbox."`
}

// NotificationResult says what was done with a notification.
type NotificationResult struct {
	Result  string `json:"result" enum:"accepted,inbox,ignored" doc:"What became of the notification."`
	Message string `json:"message" doc:"What was made of it, in English."`
}

type source struct{ matching *matching.Service }

func (s source) takeJSON(ctx context.Context, in *struct {
	httpapi.ByID
	Body Notification
}) (*httpapi.Reply[NotificationResult], error) {
	return s.take(ctx, in.ID, in.Body)
}

func (s source) takePlain(ctx context.Context, in *struct {
	httpapi.ByID
	App     string `query:"app" required:"true" maxLength:"255" doc:"The Android package."`
	Time    string `query:"time" doc:"The notification's own, such as Unix time in milliseconds."`
	RawBody []byte `contentType:"text/plain"`
}) (*httpapi.Reply[NotificationResult], error) {
	title, text, _ := strings.Cut(string(in.RawBody), "\n")
	return s.take(ctx, in.ID, Notification{App: in.App, Title: title, Text: text, Time: listing.Scalar{Text: upstream.Text(in.Time)}})
}

func (s source) take(ctx context.Context, scopeID string, n Notification) (*httpapi.Reply[NotificationResult], error) {
	scope, err := s.matching.Scopes.PushScope(ctx, httpapi.CallerOf(ctx), scopeID)
	if err != nil {
		return nil, err
	}
	at, err := storeOf(scope)
	if err != nil {
		return nil, err
	}
	rows, result := n.read(at, s.matching.Now())
	return httpapi.Answer(http.StatusAccepted, result), s.matching.Accept(ctx, scope, "notification", rows)
}
