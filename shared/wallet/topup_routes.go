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
	AccountID string `json:"accountId"`
	payments.PaymentView
}

type topUpsQuery struct {
	httpapi.ExportQuery
	AccountID string `query:"accountId" maxLength:"128" doc:"A customer's own by default; for a key, every account."`
}

func (s *Service) listTopUps(ctx context.Context, in *topUpsQuery) (*httpapi.Exported[ListedTopUp], error) {
	accountID, err := ListedAccount(httpapi.CallerOf(ctx), in.AccountID)
	if err != nil {
		return nil, err
	}
	return httpapi.Export(ctx, s.Table, in.ExportQuery, payments.OwnedBy(payments.Owner{Purpose: topUpPurpose, ID: accountID}), func(p payments.Payment) ListedTopUp {
		return ListedTopUp{p.AccountID, s.payments.View(ctx, p)}
	})
}
