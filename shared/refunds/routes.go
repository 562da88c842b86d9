package refunds

import (
	"context"
	"net/http"

	"lunas/shared/platform/actor"
	"lunas/shared/platform/httpapi"
	"lunas/shared/platform/needs"
	"lunas/shared/platform/reject"
	"lunas/shared/refunds/refund"
	"lunas/shared/scopes"
)

func (s *Service) routes() []httpapi.Route {
	var (
		readers = []actor.Role{actor.Server, actor.Viewer}
		missing = httpapi.Rejects{reject.NotFound: 404}
	)
	return []httpapi.Route{
		httpapi.NewRoute(httpapi.Operation{
			Name: "create-refund", Method: http.MethodPost, Path: "/api/refunds", Allow: []actor.Role{actor.Server},
			Confines: httpapi.ToStore,
			Summary:  "Give money back, or record that a person has", Statuses: []int{201, 200},
			Description: "200 repeats an earlier reference. A refund made in the provider's app counts once, whether you or the provider tells of it first.",
			Rejects:     httpapi.Rejects{reject.NotFound: 404, ErrOverRefund: 409, ErrNotRefundable: 409, reject.LimitReached: 429},
			Needs:       needs.Needs{AS400: true}, // for an invoice's points
		}, s.createRefund),
		httpapi.NewRoute(httpapi.Operation{
			Name: "list-refunds", Method: http.MethodGet, Path: "/api/refunds", Allow: readers,
			Confines: httpapi.ToStore,
			Summary:  "List refunds, or those of one payment, transaction, hold, order or invoice",
		}, s.listRefunds),
		httpapi.NewRoute(httpapi.Operation{
			Name: "get-refund", Method: http.MethodGet, Path: "/api/refunds/{id}", Allow: readers,
			Confines: httpapi.ToStore,
			Summary:  "Read a refund", Rejects: missing,
		}, s.getRefund),
		httpapi.NewRoute(httpapi.Operation{
			Name: "accept-refund", Method: http.MethodPost, Path: "/api/refunds/{id}/accept", Allow: []actor.Role{actor.Admin},
			Summary: "Take a refund that has been looked into off the list of problems", Rejects: missing,
		}, s.acceptRefund),
		httpapi.NewRoute(httpapi.Operation{
			Name: "void-refund", Method: http.MethodPost, Path: "/api/refunds/{id}/void", Allow: []actor.Role{actor.Admin},
			Summary: "Take back a refund that a person recorded by mistake",
			Rejects: httpapi.Rejects{reject.NotFound: 404, ErrNotVoidable: 409},
		}, s.voidRefund),
	}
}

type reply = httpapi.Reply[refund.RefundView]

func (s *Service) createRefund(ctx context.Context, in *struct{ Body RefundRequest }) (*reply, error) {
	r, repeat, err := s.Create(ctx, httpapi.CallerOf(ctx), in.Body)
	return httpapi.Created(r.View(), repeat), err
}

func (s *Service) getRefund(ctx context.Context, in *httpapi.ByID) (*reply, error) {
	r, err := s.Refund(ctx, httpapi.CallerOf(ctx), in.ID)
	return httpapi.OK(r.View()), err
}

func (s *Service) acceptRefund(ctx context.Context, in *struct {
	httpapi.ByID
	Body AcceptRefundRequest
}) (*reply, error) {
	r, err := s.Accept(ctx, httpapi.CallerOf(ctx), in.ID, in.Body)
	return httpapi.OK(r.View()), err
}

func (s *Service) voidRefund(ctx context.Context, in *struct {
	httpapi.ByID
	Body VoidRefundRequest
}) (*reply, error) {
	r, err := s.Void(ctx, httpapi.CallerOf(ctx), in.ID, in.Body)
	return httpapi.OK(r.View()), err
}

type refundsQuery struct {
	httpapi.ExportQuery
	PaymentID     string `query:"paymentId" maxLength:"64" doc:"Only this payment's or top-up's."`
	TransactionID string `query:"transactionId" maxLength:"64" doc:"Only this transaction's."`
	HoldID        string `query:"holdId" maxLength:"64" doc:"Only this hold's."`
	OrderID       string `query:"orderId" maxLength:"64" doc:"Only this order's."`
	InvoiceID     string `query:"invoiceId" maxLength:"64" doc:"Only this invoice's."`
}

func (s *Service) listRefunds(ctx context.Context, in *refundsQuery) (*httpapi.Exported[refund.RefundView], error) {
	parent := refund.Parent{PaymentID: in.PaymentID, TransactionID: in.TransactionID, HoldID: in.HoldID, OrderID: in.OrderID, InvoiceID: in.InvoiceID}
	if len(named(parent)) > 1 {
		return nil, errOneParent
	}
	listing, by := refund.Of(parent), httpapi.CallerOf(ctx)
	if by.ScopeID != "" {
		listing.Keep = func(r refund.Refund) bool { return scopes.Reaches(by, r.ScopeID) }
	}
	return httpapi.Export(ctx, s.Table, in.ExportQuery, listing, refund.Refund.View)
}
