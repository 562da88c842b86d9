package payments

import (
	"net/http"

	"lunas/shared/platform/actor"
	"lunas/shared/platform/httpapi"
)

func (s *Service) routes() []httpapi.Route {
	var (
		admin   = []actor.Role{actor.Admin}
		server  = []actor.Role{actor.Server}
		readers = []actor.Role{actor.Server, actor.Viewer}
		anyone  = []actor.Role{actor.Anyone}
	)
	return []httpapi.Route{
		httpapi.NewRoute(httpapi.Operation{
			Name: "create-scope", Method: http.MethodPost, Path: "/api/scopes", Allow: admin,
			Summary: "Register a store with its static QRIS", Statuses: []int{201}, Refusals: []int{409},
		}, s.createScope),
		httpapi.NewRoute(httpapi.Operation{
			Name: "list-scopes", Method: http.MethodGet, Path: "/api/scopes", Allow: readers,
			Summary: "List the stores",
		}, s.listScopes),
		httpapi.NewRoute(httpapi.Operation{
			Name: "get-scope", Method: http.MethodGet, Path: "/api/scopes/{id}", Allow: readers,
			Summary: "Read a store and the health of its feed", Refusals: []int{404},
		}, s.getScope),
		httpapi.NewRoute(httpapi.Operation{
			Name: "update-scope", Method: http.MethodPatch, Path: "/api/scopes/{id}", Allow: admin,
			Summary: "Change a store's name, credentials, settings or provider", Refusals: []int{404},
			Description: "New credentials are tried at once, and the reply waits up to 3 s for the result.",
		}, s.updateScope),
		httpapi.NewRoute(httpapi.Operation{
			Name: "archive-scope", Method: http.MethodDelete, Path: "/api/scopes/{id}", Allow: admin,
			Summary: "Archive a store that has no live or resting total", Refusals: []int{404, 409},
		}, s.archiveScope),
		httpapi.NewRoute(httpapi.Operation{
			Name: "send-heartbeat", Method: http.MethodPost, Path: "/api/scopes/{id}/heartbeat", Allow: Pushers,
			Summary: "Say that a push scope's source is alive", Refusals: []int{404},
			Description: "Once it has been used, payments expire only after a heartbeat, and 5 silent minutes stop the store from selling.",
		}, s.heartbeat),

		httpapi.NewRoute(httpapi.Operation{
			Name: "create-payment", Method: http.MethodPost, Path: "/api/payments", Allow: server,
			Summary: "Ask a buyer for money", Statuses: []int{201, 200, 202}, Refusals: []int{404, 409},
			Description: "200 repeats an earlier reference. 202 means that the total is still being issued: read the payment, or repeat the request.",
		}, s.createPayment),
		httpapi.NewRoute(httpapi.Operation{
			Name: "list-payments", Method: http.MethodGet, Path: "/api/payments", Allow: readers,
			Summary: "List payments",
		}, s.listPayments),
		httpapi.NewRoute(httpapi.Operation{
			Name: "get-payment", Method: http.MethodGet, Path: "/api/payments/{id}", Allow: readers,
			Summary: "Read a payment", Refusals: []int{404},
		}, s.getPayment),
		httpapi.NewRoute(httpapi.Operation{
			Name: "cancel-payment", Method: http.MethodPost, Path: "/api/payments/{id}/cancel", Allow: server,
			Summary: "Cancel a payment that has not been paid", Statuses: []int{200, 202}, Refusals: []int{404, 409},
		}, s.cancelPayment),

		httpapi.NewRoute(httpapi.Operation{
			Name: "list-transactions", Method: http.MethodGet, Path: "/api/transactions", Allow: readers,
			Summary: "List the money that was seen, with what became of it",
		}, s.listTransactions),
		httpapi.NewRoute(httpapi.Operation{
			Name: "get-transaction", Method: http.MethodGet, Path: "/api/transactions/{id}", Allow: readers,
			Summary: "Read a transaction and, if it is in the inbox, the payments that it may be for", Refusals: []int{404},
		}, s.getTransaction),
		httpapi.NewRoute(httpapi.Operation{
			Name: "resolve-transaction", Method: http.MethodPost, Path: "/api/transactions/{id}/resolve", Allow: server,
			Summary: "Pay a payment with a row from the inbox, or dismiss the row", Statuses: []int{200, 202}, Refusals: []int{404, 409},
		}, s.resolveTransaction),

		httpapi.NewRoute(httpapi.Operation{
			Name: "get-checkout-status", Method: http.MethodGet, Path: "/pay/{id}/status", Allow: anyone,
			Summary: "Read what the buyer may know of a payment", Refusals: []int{404},
		}, s.getCheckout),
		httpapi.NewRoute(httpapi.Operation{
			Name: "get-checkout-qr", Method: http.MethodGet, Path: "/pay/{id}/qr.png", Allow: anyone,
			Summary: "Draw the QR, for as long as it may be paid", Produces: "image/png", Refusals: []int{404},
		}, s.getCheckoutQR),
	}
}
