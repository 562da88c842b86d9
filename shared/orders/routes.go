package orders

import (
	"context"
	"net/http"

	"lunas/shared/platform/actor"
	"lunas/shared/platform/httpapi"
	"lunas/shared/platform/needs"
	"lunas/shared/platform/reject"
	"lunas/shared/wallet"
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
			Summary: "Hold the price and rent a number", Statuses: []int{201, 200},
			Rejects:     httpapi.Rejects{reject.NotFound: 404, ErrPriceChanged: 409, ErrSoldOut: 409, wallet.ErrInsufficient: 409, reject.LimitReached: 429},
			Description: "A purchase that the provider refuses is still 201, with the status failed. While isPreparing, read the order until it has its number.",
			Needs:       needs.Needs{Numbers: true},
		}, s.createOrder),
		httpapi.NewRoute(httpapi.Operation{
			Name: "list-orders", Method: http.MethodGet, Path: "/api/orders", Allow: readers, AdmitsExpired: true,
			Summary: "List orders as they were last known",
			Rejects: httpapi.Rejects{reject.NotFound: 404},
		}, s.listOrders),
		httpapi.NewRoute(httpapi.Operation{
			Name: "get-order", Method: http.MethodGet, Path: "/api/orders/{id}", Allow: readers, AdmitsExpired: true,
			Summary:     "Read an order, and look for its SMS",
			Rejects:     httpapi.Rejects{reject.NotFound: 404},
			Description: "Read it every 5 s while it is waiting. The provider is asked no more often than that.",
			Needs:       needs.Needs{Table: needs.Write, Numbers: true},
		}, s.getOrder),
		httpapi.NewRoute(httpapi.Operation{
			Name: "complete-order", Method: http.MethodPost, Path: "/api/orders/{id}/complete", Allow: buyers,
			Summary: "Pay for an order whose SMS has come",
			Rejects: httpapi.Rejects{reject.NotFound: 404, ErrNotCompletable: 409},
			Needs:   needs.Needs{Numbers: true},
		}, s.completeOrder),
		httpapi.NewRoute(httpapi.Operation{
			Name: "cancel-order", Method: http.MethodPost, Path: "/api/orders/{id}/cancel", Allow: buyers,
			Summary: "Give back a number that got no SMS", Statuses: []int{200, 202},
			Rejects:     httpapi.Rejects{reject.NotFound: 404, ErrNotCancellable: 409, reject.LimitReached: 429},
			Description: "If the SMS came first, the order is still waiting and has its code. 202 means that the provider has not confirmed: Lunas keeps asking, and the money stays held.",
			Needs:       needs.Needs{Numbers: true},
		}, s.cancelOrder),
		httpapi.NewRoute(httpapi.Operation{
			Name: "settle-order", Method: http.MethodPost, Path: "/api/orders/{id}/settle", Allow: admin,
			Summary: "Decide an order whose fate cannot be established",
			Rejects: httpapi.Rejects{reject.NotFound: 404, ErrNotResolvable: 409, ErrAlreadyEnded: 409},
		}, s.resolveOrder),
	}
}

type orderReply = httpapi.Reply[OrderView]

func (s *Service) createOrder(ctx context.Context, in *struct{ Body OrderRequest }) (*orderReply, error) {
	view, repeat, err := s.Create(ctx, httpapi.CallerOf(ctx), in.Body)
	return httpapi.Created(view, repeat), err
}

func (s *Service) getOrder(ctx context.Context, in *httpapi.ByID) (*orderReply, error) {
	view, err := s.Get(ctx, httpapi.CallerOf(ctx), in.ID)
	return httpapi.OK(view), err
}

func (s *Service) completeOrder(ctx context.Context, in *httpapi.ByID) (*orderReply, error) {
	view, err := s.Complete(ctx, httpapi.CallerOf(ctx), in.ID)
	return httpapi.OK(view), err
}

func (s *Service) cancelOrder(ctx context.Context, in *httpapi.ByID) (*orderReply, error) {
	view, pending, err := s.Cancel(ctx, httpapi.CallerOf(ctx), in.ID)
	if pending {
		return httpapi.Answer(http.StatusAccepted, view), err
	}
	return httpapi.OK(view), err
}

type resolveInput struct {
	httpapi.ByID
	Body OrderSettlement
}

func (s *Service) resolveOrder(ctx context.Context, in *resolveInput) (*orderReply, error) {
	view, err := s.Resolve(ctx, httpapi.CallerOf(ctx), in.ID, in.Body)
	return httpapi.OK(view), err
}
