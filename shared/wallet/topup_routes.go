package wallet

import (
	"cmp"
	"context"
	"errors"
	"net/http"

	"lunas/shared/payments"
	"lunas/shared/platform/actor"
	"lunas/shared/platform/httpapi"
	"lunas/shared/platform/table"
)

// TopUpRequest asks a customer for money that goes to their account.
type TopUpRequest struct {
	AccountID string `json:"accountId" minLength:"1" maxLength:"128"`
	Amount    int64  `json:"amount" minimum:"1" maximum:"9999999" doc:"What is credited: from topupMin to topupMax. The customer pays 1 to 999 more."`
	Reference string `json:"reference" minLength:"1" maxLength:"128" doc:"Unique among the account's top-ups."`
	ScopeID   string `json:"scopeId,omitempty" maxLength:"64" doc:"The store that takes the money, instead of topupScopeId. Not for customers."`
}

func (t Terms) checkTopUp(amount int64) error {
	if amount < t.TopUpMin || amount > t.TopUpMax {
		return httpapi.Invalid("amount: a top-up is from %d to %d, not %d", t.TopUpMin, t.TopUpMax, amount)
	}
	return nil
}

func (s *Service) createTopUp(ctx context.Context, in *struct{ Body TopUpRequest }) (*httpapi.Reply[payments.PaymentView], error) {
	request, settings, tally := in.Body, DefaultSettings(), topUpTally{AccountKey: AccountKey(in.Body.AccountID)}
	if _, err := s.account(ctx, request.AccountID, &settings, &tally); err != nil {
		return nil, err
	}
	if request.ScopeID != "" && httpapi.CallerOf(ctx).Role == actor.Customer {
		return nil, httpapi.Forbidden("scopeId: a customer cannot choose the store; leave it out")
	}

	// The limits are checked only for a new reference, so a repeat is answered whatever they have become.
	badAmount, counted := settings.checkTopUp(request.Amount), false
	admit := func(p payments.Payment) ([]table.Write, error) {
		if counted {
			// The commit was lost. The tally is read anew and then the reference, in that order, so that a twin's top-up is found and not held against this one.
			tally, counted = topUpTally{AccountKey: tally.AccountKey}, false
			return nil, cmp.Or(s.Table.Load(ctx, &tally), table.ErrBusy)
		}
		counted = true
		return []table.Write{table.Put(&tally)}, cmp.Or(badAmount, tally.count(p.CreatedAt, settings.Terms))
	}
	reply, err := s.payments.Create(ctx, payments.PaymentRequest{
		ScopeID: cmp.Or(request.ScopeID, settings.TopUpScopeID), AccountID: request.AccountID, Amount: request.Amount, Reference: request.Reference,
	}, admit)

	switch refusal, refused := errors.AsType[*httpapi.Error](err); {
	case refused && refusal.Status == http.StatusNotFound && request.ScopeID == "":
		return nil, cmp.Or[error](badAmount, httpapi.Conflict("NO_TOPUP_SCOPE", "no store takes top-ups; an admin chooses one with topupScopeId in /api/settings"))
	case refused && refusal.Code == "FEED_DOWN":
		return nil, cmp.Or(badAmount, err)
	case err == nil && request.ScopeID != "" && reply.Body.ScopeID != request.ScopeID:
		return nil, httpapi.ReferenceReused(request.Reference)
	default:
		return reply, err
	}
}

func (s *Service) getTopUp(ctx context.Context, in *httpapi.ByID) (*httpapi.Reply[payments.PaymentView], error) {
	p := payments.Payment{ID: in.ID}
	if err := s.Table.Load(ctx, &p); err != nil {
		return nil, err
	}
	if p.AccountID == "" || !MaySee(httpapi.CallerOf(ctx), p.AccountID) {
		return nil, httpapi.NotFound("top-up", in.ID)
	}
	return httpapi.OK(s.payments.View(ctx, p)), nil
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
	return httpapi.Export(ctx, s.Table, in.ExportQuery, payments.TopUps(accountID), func(p payments.Payment) ListedTopUp {
		return ListedTopUp{p.AccountID, s.payments.View(ctx, p)}
	})
}
