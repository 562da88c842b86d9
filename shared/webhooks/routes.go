package webhooks

import (
	"net/http"

	"lunas/shared/platform/actor"
	"lunas/shared/platform/httpapi"
	"lunas/shared/platform/needs"
	"lunas/shared/platform/reject"
)

func (s *Service) routes() []httpapi.Route {
	var (
		admin   = []actor.Role{actor.Admin}
		readers = []actor.Role{actor.Server, actor.Viewer}

		missing = httpapi.Rejects{reject.NotFound: 404}
		unheard = httpapi.Rejects{reject.NotFound: 404, ErrNoWebhook: 409}
	)
	return []httpapi.Route{
		httpapi.NewRoute(httpapi.Operation{
			Name: "create-webhook", Method: http.MethodPost, Path: "/api/webhooks", Allow: admin,
			Summary: "Register an endpoint, whose secret is shown once", Statuses: []int{201}, Rejects: httpapi.Rejects{reject.NotFound: 404, reject.LimitReached: 429},
			Needs: needs.Needs{Secret: true},
		}, s.createWebhook),
		httpapi.NewRoute(httpapi.Operation{
			Name: "list-webhooks", Method: http.MethodGet, Path: "/api/webhooks", Allow: readers,
			Confines: httpapi.ToStore | httpapi.ToOutlet,
			Summary:  "List the endpoints",
		}, s.listWebhooks),
		httpapi.NewRoute(httpapi.Operation{
			Name: "delete-webhook", Method: http.MethodDelete, Path: "/api/webhooks/{id}", Allow: admin,
			Summary: "Remove an endpoint, and cancel what waits for it", Rejects: missing,
		}, s.deleteWebhook),
		httpapi.NewRoute(httpapi.Operation{
			Name: "enable-webhook", Method: http.MethodPost, Path: "/api/webhooks/{id}/enable", Allow: admin,
			Summary: "Send new events again to an endpoint that answered 410", Rejects: missing,
		}, s.enableWebhook),
		httpapi.NewRoute(httpapi.Operation{
			Name: "test-webhook", Method: http.MethodPost, Path: "/api/webhooks/{id}/test", Allow: admin,
			Summary: "Send the event webhook.test to one endpoint", Statuses: []int{202}, Rejects: unheard,
			Description: "It is signed and retried like any other. Read the event to see how the endpoint answered.",
		}, s.testWebhook),

		httpapi.NewRoute(httpapi.Operation{
			Name: "list-events", Method: http.MethodGet, Path: "/api/events", Allow: readers,
			Confines: httpapi.ToStore | httpapi.ToOutlet,
			Summary:  "List the last 30 days' events, with their delivery attempts",
		}, s.listEvents),
		httpapi.NewRoute(httpapi.Operation{
			Name: "get-event", Method: http.MethodGet, Path: "/api/events/{id}", Allow: readers,
			Confines: httpapi.ToStore | httpapi.ToOutlet,
			Summary:  "Read an event, with its delivery attempts", Rejects: missing,
		}, s.getEvent),
		httpapi.NewRoute(httpapi.Operation{
			Name: "redeliver-event", Method: http.MethodPost, Path: "/api/events/{id}/redeliver", Allow: admin,
			Summary: "Send an event again", Statuses: []int{202}, Rejects: unheard,
			Description: "It goes with the same webhook-id and body, and is retried for another three days.",
		}, s.redeliver),
	}
}
