package invoices

import (
	"context"
	"maps"
	"net/http"

	"lunas/shared/payments"
	"lunas/shared/platform/actor"
	"lunas/shared/platform/httpapi"
	"lunas/shared/platform/needs"
	"lunas/shared/platform/reject"
	"lunas/shared/points/deductions"
	"lunas/shared/wallet"
)

func (s *Service) routes() []httpapi.Route {
	var (
		sellers = []actor.Role{actor.Server, actor.POS}
		payers  = []actor.Role{actor.Server, actor.POS, actor.Customer}
		readers = []actor.Role{actor.Server, actor.POS, actor.Customer, actor.Viewer}
		anyone  = []actor.Role{actor.Anyone}

		confined      = httpapi.ToStore | httpapi.ToOutlet
		tenderRejects = httpapi.Rejects{ErrOverpaid: 409, ErrQRLive: 409, ErrNoPointRate: 409, wallet.ErrInsufficient: 409, deductions.ErrLocked: 423}
	)
	maps.Copy(tenderRejects, QRRejects)
	return []httpapi.Route{
		httpapi.NewRoute(httpapi.Operation{
			Name: "create-invoice", Method: http.MethodPost, Path: "/api/invoices", Allow: sellers, Confines: confined,
			Summary: "Make a bill, with a link at which it is paid", Statuses: []int{201, 200},
			Rejects:     httpapi.Rejects{reject.NotFound: 404},
			Description: "200 repeats an earlier reference.",
		}, s.createInvoice),
		httpapi.NewRoute(httpapi.Operation{
			Name: "list-invoices", Method: http.MethodGet, Path: "/api/invoices", Allow: readers, Confines: confined,
			Summary: "List invoices", Rejects: httpapi.Rejects{reject.NotFound: 404},
		}, s.listInvoices),
		httpapi.NewRoute(httpapi.Operation{
			Name: "get-invoice", Method: http.MethodGet, Path: "/api/invoices/{id}", Allow: readers, Confines: confined,
			Summary: "Read an invoice", Rejects: httpapi.Rejects{reject.NotFound: 404},
		}, s.getInvoice),
		httpapi.NewRoute(httpapi.Operation{
			Name: "create-tender", Method: http.MethodPost, Path: "/api/invoices/{id}/tenders", Allow: payers, Confines: confined,
			Summary: "Pay part of an invoice with points or a wallet, or ask for a QR for the rest", Statuses: []int{201, 200, 202},
			Rejects:     tenderRejects,
			Description: "200 repeats an earlier reference, or gives the QR that is live. 202 means that the outcome is not known yet: read the invoice, or repeat the request.",
			Needs:       needs.Needs{AS400: true},
		}, s.createTender),
		httpapi.NewRoute(httpapi.Operation{
			Name: "withdraw-invoice-qr", Method: http.MethodPost, Path: "/api/invoices/{id}/withdraw-qr", Allow: payers, Confines: confined,
			Summary: "Cancel an invoice's QR, to add another tender first", Statuses: []int{200, 202},
			Rejects:     httpapi.Rejects{reject.NotFound: 404, payments.ErrAlreadyPaid: 409},
			Description: "202 means that the QR is still being cancelled.",
			Needs:       needs.Needs{AS400: true},
		}, s.withdrawQR),
		httpapi.NewRoute(httpapi.Operation{
			Name: "cancel-invoice", Method: http.MethodPost, Path: "/api/invoices/{id}/cancel", Allow: sellers, Confines: confined,
			Summary: "Cancel an invoice that has not been paid, and undo its tenders", Statuses: []int{200, 202},
			Rejects:     httpapi.Rejects{reject.NotFound: 404, payments.ErrAlreadyPaid: 409},
			Description: "202 means that an outcome is not known yet. The invoice is then cancelled, unless it turns out to have been paid.",
			Needs:       needs.Needs{AS400: true},
		}, s.cancelInvoice),

		httpapi.NewRoute(httpapi.Operation{
			Name: "get-bill", Method: http.MethodGet, Path: "/i/{id}/status", Allow: anyone,
			Summary: "Read what the buyer may know of an invoice", Rejects: httpapi.Rejects{reject.NotFound: 404},
		}, s.getBill),
		httpapi.NewRoute(httpapi.Operation{
			Name: "create-bill-qr", Method: http.MethodPost, Path: "/i/{id}/qris", Allow: anyone,
			Summary: "Ask for an invoice's QR, as its buyer", Statuses: []int{200, 202}, Rejects: QRRejects,
			Description: "It gives the QR that is live, if there is one. 202 means that the QR is still being issued.",
		}, s.createBillQR),
	}
}

// QRRejects are those of a route that asks for an invoice's QR.
var QRRejects = httpapi.Rejects{
	reject.NotFound: 404, reject.LimitReached: 429, ErrEnded: 409, ErrPending: 409, ErrNoStore: 409,
	payments.ErrAlreadyPaid: 409, payments.ErrNoFreeAmount: 409, payments.ErrFeedDown: 503,
}

func (s *Service) createInvoice(ctx context.Context, in *struct{ Body InvoiceRequest }) (*httpapi.Reply[InvoiceView], error) {
	view, repeat, err := s.Create(ctx, httpapi.CallerOf(ctx), in.Body)
	return httpapi.Created(view, repeat), err
}

func (s *Service) listInvoices(ctx context.Context, in *InvoicesQuery) (*httpapi.Exported[InvoiceView], error) {
	return s.List(ctx, httpapi.CallerOf(ctx), *in)
}

func (s *Service) getInvoice(ctx context.Context, in *httpapi.ByID) (*httpapi.Reply[InvoiceDetail], error) {
	detail, err := s.Get(ctx, httpapi.CallerOf(ctx), in.ID)
	return httpapi.OK(detail), err
}

type tenderInput struct {
	httpapi.ByID
	Body TenderRequest
}

func (s *Service) createTender(ctx context.Context, in *tenderInput) (*httpapi.Reply[InvoiceView], error) {
	result, err := s.Tender(ctx, httpapi.CallerOf(ctx), in.ID, in.Body)
	if result.Pending {
		return httpapi.Answer(http.StatusAccepted, result.Invoice), err
	}
	return httpapi.Created(result.Invoice, result.Repeat), err
}

func (s *Service) withdrawQR(ctx context.Context, in *httpapi.ByID) (*httpapi.Reply[InvoiceView], error) {
	view, err := s.WithdrawQR(ctx, httpapi.CallerOf(ctx), in.ID)
	return acceptedIf(view.hasQR(), view), err
}

func (s *Service) cancelInvoice(ctx context.Context, in *httpapi.ByID) (*httpapi.Reply[InvoiceView], error) {
	view, err := s.Cancel(ctx, httpapi.CallerOf(ctx), in.ID)
	return acceptedIf(view.Status == Open, view), err
}

func (s *Service) getBill(ctx context.Context, in *httpapi.ByID) (*httpapi.Reply[Bill], error) {
	bill, err := s.Bill(ctx, in.ID)
	return httpapi.OK(bill), err
}

func (s *Service) createBillQR(ctx context.Context, in *httpapi.ByID) (*httpapi.Reply[Bill], error) {
	bill, err := s.BillWithQR(ctx, in.ID)
	return acceptedIf(bill.Payment != nil && bill.Payment.Status == payments.Creating, bill), err
}

func acceptedIf[T any](unfinished bool, body T) *httpapi.Reply[T] {
	if unfinished {
		return httpapi.Answer(http.StatusAccepted, body)
	}
	return httpapi.OK(body)
}
