package wallet

import (
	"context"

	"lunas/shared/payments"
	"lunas/shared/platform/httpapi"
)

func (s *Service) createTopUp(ctx context.Context, in *struct{ Body TopUpRequest }) (*httpapi.Reply[payments.PaymentView], error) {
	p, repeat, err := s.CreateTopUp(ctx, httpapi.CallerOf(ctx), in.Body)
	return s.payments.CreatedReply(ctx, p, repeat), err
}

func (s *Service) getTopUp(ctx context.Context, in *httpapi.ByID) (*httpapi.Reply[payments.PaymentView], error) {
	p, err := s.TopUp(ctx, httpapi.CallerOf(ctx), in.ID)
	return httpapi.OK(s.payments.View(ctx, p)), err
}

func (s *Service) cancelTopUp(ctx context.Context, in *httpapi.ByID) (*httpapi.Reply[payments.PaymentView], error) {
	by := httpapi.CallerOf(ctx)
	p, err := s.TopUp(ctx, by, in.ID)
	if err != nil {
		return nil, err
	}
	p, err = s.payments.Cancel(ctx, by, p)
	return s.payments.CancelledReply(ctx, p), err
}

// ListedTopUp is a payment whose account has a column in a spreadsheet.
type ListedTopUp struct {
	AccountID string `json:"accountId" doc:"The wallet account's id."`
	payments.PaymentView
}

type topUpsQuery struct {
	httpapi.ExportQuery
	AccountID string         `query:"accountId" maxLength:"128" doc:"A customer's own by default; for a key, every account."`
	ScopeID   string         `query:"scopeId" maxLength:"64" doc:"The store whose QRIS they were to be paid into."`
	Search    httpapi.Search `query:"search" maxLength:"128" doc:"The amount or the total, or part of the account's id or the reference. A page looks through 1,000 rows, so it may be short and still have a nextCursor."`
}

func (s *Service) listTopUps(ctx context.Context, in *topUpsQuery) (*httpapi.Exported[ListedTopUp], error) {
	accountID, err := ListedAccount(httpapi.CallerOf(ctx), in.AccountID)
	if err != nil {
		return nil, err
	}
	listing := payments.OwnedBy(payments.Owner{Purpose: topUpPurpose, ID: accountID})
	if in.ScopeID != "" {
		listing.Narrow(func(p payments.Payment) bool { return p.ScopeID == in.ScopeID })
	}
	if in.Search != "" {
		listing.Narrow(func(p payments.Payment) bool { return p.FoundBy(in.Search) })
	}
	return httpapi.Export(ctx, s.Table, in.ExportQuery, listing, func(p payments.Payment) ListedTopUp {
		return ListedTopUp{p.AccountID, s.payments.View(ctx, p)}
	})
}
