package payments

import (
	"context"
	"net/http"

	"lunas/shared/platform/actor"
	"lunas/shared/platform/httpapi"
	"lunas/shared/platform/reject"
)

func (s *Service) routes() []httpapi.Route {
	var (
		server  = []actor.Role{actor.Server}
		readers = []actor.Role{actor.Server, actor.Viewer}
		anyone  = []actor.Role{actor.Anyone}
	)
	return []httpapi.Route{
		httpapi.NewRoute(httpapi.Operation{
			Name: "create-payment", Method: http.MethodPost, Path: "/api/payments", Allow: server,
			Confines: httpapi.ToStore,
			Summary:  "Ask a buyer for money", Statuses: []int{201, 200, 202},
			Rejects:     httpapi.Rejects{reject.NotFound: 404, ErrNoFreeAmount: 409, ErrFeedDown: 503},
			Description: "200 repeats an earlier reference. 202 means that the total is still being issued: read the payment, or repeat the request.",
		}, s.createPayment),
		httpapi.NewRoute(httpapi.Operation{
			Name: "list-payments", Method: http.MethodGet, Path: "/api/payments", Allow: readers,
			Confines: httpapi.ToStore | httpapi.ToOutlet,
			Summary:  "List payments",
		}, s.listPayments),
		httpapi.NewRoute(httpapi.Operation{
			Name: "get-payment", Method: http.MethodGet, Path: "/api/payments/{id}", Allow: readers,
			Confines: httpapi.ToStore | httpapi.ToOutlet,
			Summary:  "Read a payment",
			Rejects:  httpapi.Rejects{reject.NotFound: 404},
		}, s.getPayment),
		httpapi.NewRoute(httpapi.Operation{
			Name: "cancel-payment", Method: http.MethodPost, Path: "/api/payments/{id}/cancel", Allow: server,
			Confines: httpapi.ToStore,
			Summary:  "Cancel a payment that has not been paid", Statuses: []int{200, 202},
			Rejects: httpapi.Rejects{reject.NotFound: 404, ErrAlreadyPaid: 409},
		}, s.cancelPayment),

		httpapi.NewRoute(httpapi.Operation{
			Name: "get-checkout-status", Method: http.MethodGet, Path: "/pay/{id}/status", Allow: anyone,
			Summary: "Read what the buyer may know of a payment",
			Rejects: httpapi.Rejects{reject.NotFound: 404},
		}, s.getCheckout),
		httpapi.NewRoute(httpapi.Operation{
			Name: "refresh-checkout", Method: http.MethodPost, Path: "/pay/{id}/refresh", Allow: anyone,
			Summary:     "Look for the buyer's money now",
			Description: "Call it when the buyer comes back from paying. It has a polled store's feed read, at most once a second, waits up to 2 s for the payment to end, and answers as the status does. Other calls for the payment in those 2 s answer at once.",
			Rejects:     httpapi.Rejects{reject.NotFound: 404},
		}, s.refreshCheckout),
		httpapi.NewRoute(httpapi.Operation{
			Name: "get-checkout-qr", Method: http.MethodGet, Path: "/pay/{id}/qr.png", Allow: anyone,
			Summary: "Draw the QR, for as long as it may be paid", Produces: "image/png",
			Rejects: httpapi.Rejects{reject.NotFound: 404},
		}, s.getCheckoutQR),
	}
}

func (s *Service) createPayment(ctx context.Context, in *struct{ Body PaymentRequest }) (*httpapi.Reply[PaymentView], error) {
	p, repeat, err := s.Create(ctx, httpapi.CallerOf(ctx), in.Body)
	return s.CreatedReply(ctx, p, repeat), err
}

// CreatedReply is how a route answers with what Create returned.
func (s *Service) CreatedReply(ctx context.Context, p Payment, repeat bool) *httpapi.Reply[PaymentView] {
	reply := httpapi.Created(s.View(ctx, p), repeat)
	if p.Status == Creating {
		reply.Status = http.StatusAccepted
	}
	return reply
}

func (s *Service) getPayment(ctx context.Context, in *httpapi.ByID) (*httpapi.Reply[PaymentView], error) {
	p, err := s.Sale(ctx, httpapi.CallerOf(ctx), in.ID)
	return httpapi.OK(s.View(ctx, p)), err
}

type paymentsQuery struct {
	httpapi.ExportQuery
	ScopeID   string         `query:"scopeId" maxLength:"64" doc:"Only this store's."`
	Status    Status         `query:"status" enum:"CREATING,PENDING,PAID,EXPIRED,FAILED,CANCELLED" doc:"Only those with this status."`
	Reference string         `query:"reference" maxLength:"128" doc:"Only the one with this reference."`
	Search    httpapi.Search `query:"search" maxLength:"128" doc:"The price or the total, or part of the description or the reference. A page looks through 1,000 rows, so it may be short and still have a nextCursor."`
	By        string         `query:"by" enum:"created,paid" doc:"paid lists only the paid ones, with their order, from and to going by paidAt."`
}

func (s *Service) listPayments(ctx context.Context, in *paymentsQuery) (*httpapi.Exported[PaymentView], error) {
	by := httpapi.CallerOf(ctx)
	scopeID, err := by.StoreFilter(in.ScopeID)
	if err != nil {
		return nil, err
	}
	listing := Sales(scopeID, statuses...)
	switch {
	case in.By == "paid" && in.Status != "" && in.Status != Paid:
		return nil, reject.Field("status", "by_paid_with_status", "a list by the day paid holds only PAID payments")
	case in.By == "paid":
		listing = SalesByDayPaid(scopeID)
	case in.Status != "":
		listing = Sales(scopeID, in.Status)
	}
	if by.OnlyOutlet() != "" {
		listing.Keep = func(p Payment) bool { return by.Sees(p.ScopeID, p.Outlet) }
	}
	if in.Search != "" {
		listing.Narrow(func(p Payment) bool { return p.FoundBy(in.Search) })
	}
	if in.Reference != "" {
		listing.Among, err = s.withReference(ctx, in.Reference)
		if err != nil {
			return nil, err
		}
	}
	return httpapi.Export(ctx, s.Table, in.ExportQuery, listing, func(p Payment) PaymentView { return s.View(ctx, p) })
}

func (s *Service) cancelPayment(ctx context.Context, in *httpapi.ByID) (*httpapi.Reply[PaymentView], error) {
	by := httpapi.CallerOf(ctx)
	p, err := s.Sale(ctx, by, in.ID)
	if err != nil {
		return nil, err
	}
	p, err = s.Cancel(ctx, by, p)
	return s.CancelledReply(ctx, p), err
}

// CancelledReply is how a route answers with what Cancel returned.
func (s *Service) CancelledReply(ctx context.Context, p Payment) *httpapi.Reply[PaymentView] {
	if p.Status.Live() {
		return httpapi.Answer(http.StatusAccepted, s.View(ctx, p))
	}
	return httpapi.OK(s.View(ctx, p))
}
