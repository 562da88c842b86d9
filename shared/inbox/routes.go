package inbox

import (
	"context"
	"net/http"

	"lunas/shared/matching"
	"lunas/shared/matching/transaction"
	"lunas/shared/payments"
	"lunas/shared/platform/actor"
	"lunas/shared/platform/httpapi"
	"lunas/shared/platform/reject"
	"lunas/shared/platform/table"
)

func (s *Service) routes() []httpapi.Route {
	var (
		admin   = []actor.Role{actor.Admin}
		server  = []actor.Role{actor.Server}
		readers = []actor.Role{actor.Server, actor.Viewer}
	)
	return []httpapi.Route{
		httpapi.NewRoute(httpapi.Operation{
			Name: "list-transactions", Method: http.MethodGet, Path: "/api/transactions", Allow: readers,
			Confines: httpapi.ToStore,
			Summary:  "List the money that was seen, with what became of it",
		}, s.listTransactions),
		httpapi.NewRoute(httpapi.Operation{
			Name: "get-transaction", Method: http.MethodGet, Path: "/api/transactions/{id}", Allow: readers,
			Confines: httpapi.ToStore,
			Summary:  "Read a transaction and, if it is in the inbox, the payments that it may be for",
			Rejects:  httpapi.Rejects{reject.NotFound: 404},
		}, s.getTransaction),
		httpapi.NewRoute(httpapi.Operation{
			Name: "resolve-transaction", Method: http.MethodPost, Path: "/api/transactions/{id}/resolve", Allow: server,
			Confines: httpapi.ToStore,
			Summary:  "Pay a payment with a row from the inbox, call the row a counter sale, or dismiss it", Statuses: []int{200, 202},
			Rejects: httpapi.Rejects{reject.NotFound: 404, ErrAlreadyUsed: 409, ErrUnderpaid: 409, ErrOverpaid: 409, payments.ErrAlreadyPaid: 409, payments.ErrNotPayable: 409},
		}, s.resolveTransaction),
		httpapi.NewRoute(httpapi.Operation{
			Name: "resolve-transactions", Method: http.MethodPost, Path: "/api/transactions/resolve", Allow: server,
			Confines: httpapi.ToStore,
			Summary:  "Call up to 200 rows of the inbox counter sales, or dismiss them", Statuses: []int{200, 202},
		}, s.resolveTransactions),
		httpapi.NewRoute(httpapi.Operation{
			Name: "reopen-transaction", Method: http.MethodPost, Path: "/api/transactions/{id}/reopen", Allow: server,
			Confines: httpapi.ToStore,
			Summary:  "Put a dismissed row or a counter sale back in the inbox", Statuses: []int{200, 202},
			Rejects: httpapi.Rejects{reject.NotFound: 404, ErrAlreadyUsed: 409},
		}, s.reopenTransaction),
		httpapi.NewRoute(httpapi.Operation{
			Name: "confirm-payment", Method: http.MethodPost, Path: "/api/payments/{id}/confirm", Allow: admin,
			Summary: "Pay a payment or a top-up whose money you have seen in the provider's app", Statuses: []int{200, 202},
			Rejects: httpapi.Rejects{reject.NotFound: 404, ErrMoneyInInbox: 409, payments.ErrNotPayable: 409, ErrNotConfirmable: 409, payments.ErrAlreadyPaid: 409},
		}, s.confirmPayment),
		httpapi.NewRoute(httpapi.Operation{
			Name: "reverse-transaction", Method: http.MethodPost, Path: "/api/transactions/{id}/reverse", Allow: admin,
			Summary: "Take back a confirmation whose money no source has shown", Statuses: []int{200, 202},
			Rejects: httpapi.Rejects{reject.NotFound: 404, ErrAlreadyUsed: 409},
		}, s.reverseTransaction),
	}
}

type transactionsQuery struct {
	httpapi.ExportQuery
	ScopeID string              `query:"scopeId" maxLength:"64" doc:"Only this store's."`
	Outcome transaction.Outcome `query:"outcome" enum:"settled,late,duplicate,unmatched,ignored,refunded,dismissed,sale,reversed" doc:"Only those with this outcome."`
	Amount  int64               `query:"amount" minimum:"1" doc:"With another filter, a page looks through 1,000 rows of the amount, so it may be short and still have a nextCursor."`
}

func (s *Service) listTransactions(ctx context.Context, in *transactionsQuery) (*httpapi.Exported[transaction.TransactionView], error) {
	scopeID, err := httpapi.CallerOf(ctx).StoreFilter(in.ScopeID)
	if err != nil {
		return nil, err
	}
	listing := transaction.In(scopeID, transaction.Outcomes...)
	if in.Outcome != "" {
		listing = transaction.In(scopeID, in.Outcome)
	}
	if in.Amount != 0 {
		listing.Index, listing.PKs = table.IndexC, []string{transaction.AmountPartition(in.Amount)}
		listing.Keep = func(t transaction.Transaction) bool {
			return (scopeID == "" || scopeID == t.ScopeID) && (in.Outcome == "" || in.Outcome == t.Outcome)
		}
	}
	return httpapi.Export(ctx, s.Table, in.ExportQuery, listing, func(t transaction.Transaction) transaction.TransactionView { return t.View() })
}

// TransactionDetail is a transaction with the payments that it may be for, the likeliest first.
type TransactionDetail struct {
	transaction.TransactionView
	Suggestions []matching.Suggestion `json:"suggestions" doc:"Payments that this money may be for."`

	PaymentLostItsMoney bool `json:"paymentLostItsMoney,omitempty" doc:"It is late, for a PAID payment or invoice whose own money was reversed or was another store's. It may be the only money that came, so do not refund it."`
}

func (s *Service) getTransaction(ctx context.Context, in *httpapi.ByID) (*httpapi.Reply[TransactionDetail], error) {
	t, err := s.matching.Transaction(ctx, httpapi.CallerOf(ctx), in.ID)
	if err != nil {
		return nil, err
	}
	lacking := false
	if t.Outcome == transaction.Late {
		meantFor, err := s.payments.Payment(ctx, t.PaymentID)
		if err != nil {
			return nil, err
		}
		lacking, err = s.payments.LacksMoney(ctx, meantFor)
		if err != nil {
			return nil, err
		}
	}
	suggestions, err := s.matching.Suggest(ctx, t)
	return httpapi.OK(TransactionDetail{t.View(), suggestions, lacking}), err
}

func (s *Service) resolveTransaction(ctx context.Context, in *struct {
	httpapi.ByID
	Body ResolveRequest
}) (*httpapi.Reply[transaction.TransactionView], error) {
	return rowReply(s.Resolve(ctx, httpapi.CallerOf(ctx), in.ID, in.Body))
}

func (s *Service) resolveTransactions(ctx context.Context, in *struct{ Body ResolveManyRequest }) (*httpapi.Reply[ResolvedMany], error) {
	result, err := s.ResolveMany(ctx, httpapi.CallerOf(ctx), in.Body)
	if len(result.Waiting) > 0 {
		return httpapi.Answer(http.StatusAccepted, result), err
	}
	return httpapi.OK(result), err
}

func (s *Service) reopenTransaction(ctx context.Context, in *httpapi.ByID) (*httpapi.Reply[transaction.TransactionView], error) {
	return rowReply(s.Reopen(ctx, httpapi.CallerOf(ctx), in.ID))
}

func (s *Service) confirmPayment(ctx context.Context, in *struct {
	httpapi.ByID
	Body ConfirmRequest
}) (*httpapi.Reply[payments.PaymentView], error) {
	p, err := s.ConfirmPayment(ctx, httpapi.CallerOf(ctx), in.ID, in.Body)
	if p.Status != payments.Paid {
		return httpapi.Answer(http.StatusAccepted, s.payments.View(ctx, p)), err
	}
	return httpapi.OK(s.payments.View(ctx, p)), err
}

func (s *Service) reverseTransaction(ctx context.Context, in *struct {
	httpapi.ByID
	Body ReverseRequest
}) (*httpapi.Reply[transaction.TransactionView], error) {
	return rowReply(s.Reverse(ctx, httpapi.CallerOf(ctx), in.ID, in.Body))
}

func rowReply(t transaction.Transaction, done bool, err error) (*httpapi.Reply[transaction.TransactionView], error) {
	if !done {
		return httpapi.Answer(http.StatusAccepted, t.View()), err
	}
	return httpapi.OK(t.View()), nil
}
