package wallet

import (
	"cmp"
	"context"
	"errors"

	"lunas/shared/payments"
	"lunas/shared/platform/actor"
	"lunas/shared/platform/reject"
)

// ErrNoTopUpScope rejects a top-up while no store takes them.
const ErrNoTopUpScope reject.Code = "NO_TOPUP_SCOPE"

// TopUpRequest asks a customer for money that goes to their account.
type TopUpRequest struct {
	AccountID string `json:"accountId" minLength:"1" maxLength:"128" doc:"The wallet account's id."`
	Amount    int64  `json:"amount" minimum:"1" maximum:"9999999" doc:"What is credited: from topupMin to topupMax. The customer pays 1 to 999 more, or less if the store subtracts its suffix."`
	Reference string `json:"reference" minLength:"1" maxLength:"128" doc:"Unique among the account's top-ups."`
	ScopeID   string `json:"scopeId,omitempty" maxLength:"64" doc:"The store that takes the money, instead of topupScopeId. Not for customers."`
}

func (t Terms) checkTopUp(amount int64) error {
	if amount < t.TopUpMin || amount > t.TopUpMax {
		return reject.Field("amount", "topup_out_of_range", "a top-up is from {least} to {most}, not {amount}", t.TopUpMin, t.TopUpMax, amount)
	}
	return nil
}

// CreateTopUp is payments.Create for money that goes to an account.
func (s *Service) CreateTopUp(ctx context.Context, by actor.Actor, request TopUpRequest) (p payments.Payment, repeat bool, err error) {
	account, settings := AccountOf(request.AccountID), DefaultSettings()
	if err := s.Table.Load(ctx, &account, &settings); err != nil {
		return p, false, err
	}
	if err := account.VisibleTo(by); err != nil {
		return p, false, err
	}
	if request.ScopeID != "" && by.Role == actor.Customer {
		return p, false, reject.Forbidden.Because("customer_chose_store", "a customer cannot choose the store; leave it out").In("scopeId")
	}

	p, repeat, err = s.payments.Create(ctx, by, payments.PaymentRequest{
		ScopeID: cmp.Or(request.ScopeID, settings.TopUpScopeID), Amount: request.Amount, Reference: request.Reference,
		For: payments.Owner{Purpose: topUpPurpose, ID: request.AccountID}, AccountID: request.AccountID, Funds: true,
	})
	noStore := errors.Is(err, reject.NotFound) && request.ScopeID == ""
	switch badAmount := settings.checkTopUp(request.Amount); {
	case badAmount != nil && (noStore || errors.Is(err, payments.ErrFeedDown)):
		err = badAmount // which the customer can mend
	case noStore:
		err = ErrNoTopUpScope.Because("no_topup_scope", "no store takes top-ups; an admin chooses one with topupScopeId in /api/settings")
	case err == nil && request.ScopeID != "" && p.ScopeID != request.ScopeID:
		err = reject.Reused(request.Reference)
	}
	return p, repeat, err
}

// TopUp returns a top-up that the actor may see, or NOT_FOUND.
func (s *Service) TopUp(ctx context.Context, by actor.Actor, id string) (payments.Payment, error) {
	p := payments.Payment{ID: id}
	err := s.Table.Load(ctx, &p)
	if err == nil && (p.Owner().Purpose != topUpPurpose || !MaySee(by, p.AccountID)) {
		err = reject.Missing("top-up", id)
	}
	return p, err
}
