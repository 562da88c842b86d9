package orders

import (
	"net/http"

	"lunas/shared/platform/actor"
	"lunas/shared/platform/httpapi"
	"lunas/shared/platform/needs"
)

func (s *Service) routes() []httpapi.Route {
	var (
		admin   = []actor.Role{actor.Admin}
		buyers  = []actor.Role{actor.Server, actor.Customer}
		readers = []actor.Role{actor.Server, actor.Viewer, actor.Customer}
	)
	return []httpapi.Route{
		httpapi.NewRoute(httpapi.Operation{
			Name: "list-catalog", Method: http.MethodGet, Path: "/api/catalog", Allow: readers,
			Summary: "List what can be ordered, with its price in rupiah",
			Needs:   needs.Needs{Table: needs.Write, Numbers: true},
		}, s.listCatalog),
		httpapi.NewRoute(httpapi.Operation{
			Name: "list-countries", Method: http.MethodGet, Path: "/api/catalog/countries", Allow: readers,
			Summary: "List the catalog's countries, all in one page",
			Needs:   needs.Needs{Table: needs.Write, Numbers: true},
		}, s.listCountries),

		httpapi.NewRoute(httpapi.Operation{
			Name: "create-order", Method: http.MethodPost, Path: "/api/orders", Allow: buyers,
			Summary: "Hold the price and rent a number", Statuses: []int{201, 200}, Refusals: []int{404, 409, 429},
			Description: "A purchase that the provider refuses is still 201, with the status failed. While isPreparing, read the order until it has its number.",
			Needs:       needs.Needs{Numbers: true},
		}, s.createOrder),
		httpapi.NewRoute(httpapi.Operation{
			Name: "list-orders", Method: http.MethodGet, Path: "/api/orders", Allow: readers,
			Summary: "List orders as they were last known", Refusals: []int{404},
		}, s.listOrders),
		httpapi.NewRoute(httpapi.Operation{
			Name: "get-order", Method: http.MethodGet, Path: "/api/orders/{id}", Allow: readers,
			Summary: "Read an order, and look for its SMS", Refusals: []int{404},
			Description: "Read it every 5 s while it is waiting. The provider is asked no more often than that.",
			Needs:       needs.Needs{Table: needs.Write, Numbers: true},
		}, s.getOrder),
		httpapi.NewRoute(httpapi.Operation{
			Name: "complete-order", Method: http.MethodPost, Path: "/api/orders/{id}/complete", Allow: buyers,
			Summary: "Pay for an order whose SMS has come", Refusals: []int{404, 409},
			Needs: needs.Needs{Numbers: true},
		}, s.completeOrder),
		httpapi.NewRoute(httpapi.Operation{
			Name: "cancel-order", Method: http.MethodPost, Path: "/api/orders/{id}/cancel", Allow: buyers,
			Summary: "Give back a number that got no SMS", Statuses: []int{200, 202}, Refusals: []int{404, 409, 429},
			Description: "If the SMS came first, the order is still waiting and has its code. 202 means that the provider has not confirmed: Lunas keeps asking, and the money stays held.",
			Needs:       needs.Needs{Numbers: true},
		}, s.cancelOrder),
		httpapi.NewRoute(httpapi.Operation{
			Name: "settle-order", Method: http.MethodPost, Path: "/api/orders/{id}/settle", Allow: admin,
			Summary: "Decide an order whose fate cannot be established", Refusals: []int{404, 409},
		}, s.settleOrder),
	}
}
