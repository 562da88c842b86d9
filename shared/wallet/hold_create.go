package wallet

import (
	"cmp"
	"context"
	"strings"
	"time"

	"lunas/shared/platform/actor"
	"lunas/shared/platform/clock"
	"lunas/shared/platform/httpapi"
	"lunas/shared/platform/ids"
	"lunas/shared/platform/reject"
)

const defaultHoldLife = 7 * 24 * time.Hour

// HoldRequest sets money aside for the merchant's own goods.
type HoldRequest struct {
	AccountID        string `json:"accountId" minLength:"1" maxLength:"128" doc:"The wallet account's id."`
	Amount           int64  `json:"amount" minimum:"1" maximum:"1000000000000" doc:"Rupiah to set aside."`
	Reference        string `json:"reference" minLength:"1" maxLength:"128" doc:"Unique among the account's holds."`
	ExpiresInSeconds int    `json:"expiresInSeconds,omitempty" minimum:"1" maximum:"31536000" doc:"The hold is then released. Seven days by default."`
	Cashier          string `json:"cashier,omitempty" maxLength:"64" doc:"Who made the sale, for the daily report."`
}

// HoldView is a hold as the API shows it.
type HoldView struct {
	ID             string     `json:"id" doc:"Its id."`
	AccountID      string     `json:"accountId" doc:"The wallet account's id."`
	Reference      string     `json:"reference" doc:"Your reference, as it was given."`
	Status         HoldStatus `json:"status" enum:"held,captured,released" doc:"Where the hold stands."`
	Amount         int64      `json:"amount" doc:"Rupiah that were set aside."`
	CapturedAmount int64      `json:"capturedAmount" doc:"Rupiah that were taken."`
	RefundedAmount int64      `json:"refundedAmount" doc:"How much of the capture has gone back."`
	CreatedAt      time.Time  `json:"createdAt" doc:"When it was made."`
	ExpiresAt      time.Time  `json:"expiresAt" doc:"When it is released, unless it has ended before."`
	SettledAt      *time.Time `json:"settledAt" doc:"When it was captured or released."`
	KeyID          *string    `json:"keyId" doc:"The key that placed it."`
	Outlet         *string    `json:"outlet" doc:"That key's outlet."`
	Cashier        *string    `json:"cashier" doc:"As it was given."`
}

func (h *Hold) view(accountID string) HoldView {
	return HoldView{
		ID: h.ID, AccountID: accountID, Reference: h.Reference, Status: h.Status, Amount: h.Amount, CapturedAmount: h.Captured, RefundedAmount: h.Refunded,
		CreatedAt: h.CreatedAt, ExpiresAt: h.ExpiresAt, SettledAt: httpapi.OrNull(h.EndedAt),
		KeyID: httpapi.OrNull(h.KeyID), Outlet: httpapi.OrNull(h.Outlet), Cashier: httpapi.OrNull(h.Cashier),
	}
}

// holdID names the account, so that the two load in one call, and follows
// from the reference, so that the hold is its own record of a repeat.
func holdID(accountID, reference string) string {
	return "hld_" + AccountKey(accountID) + "_" + ids.Derived(reference)
}

// goodsHold returns the hold with that id, ready for table.Load. No id leads to an order's hold.
func goodsHold(id string) Hold {
	accountKey, _, _ := strings.Cut(strings.TrimPrefix(id, "hld_"), "_")
	return Hold{AccountKey: accountKey, ID: id}
}

// PlaceHold sets money aside for the merchant's own goods, or returns the hold that the reference already made.
func (s *Service) PlaceHold(ctx context.Context, by actor.Actor, request HoldRequest) (_ HoldView, repeat bool, _ error) {
	var (
		life = cmp.Or(clock.Seconds(request.ExpiresInSeconds), defaultHoldLife)
		id   = holdID(request.AccountID, request.Reference)
		hold Hold
	)
	err := s.Change(ctx, AccountKey(request.AccountID), func() error {
		hold = goodsHold(id)
		account, err := s.loadAccount(ctx, by, request.AccountID, &hold)
		repeat = hold.Exists()
		if err != nil || repeat {
			return err
		}
		now := s.Now()
		hold.ExpiresAt, hold.KeyID, hold.Outlet, hold.Cashier = now.Add(life), by.KeyID, by.Outlet, request.Cashier
		writes, err := account.Hold(&hold, request.Amount, request.Reference, now)
		if err != nil {
			return s.Table.Confirm(ctx, err, &hold)
		}
		return s.Table.Commit(ctx, append(writes, expiryJob.At(id, hold.ExpiresAt))...)
	})
	switch {
	case err != nil:
		return HoldView{}, false, err
	case !repeat:
		return hold.view(request.AccountID), false, nil
	case hold.Amount != request.Amount || hold.life() != life:
		return HoldView{}, false, reject.Reused(request.Reference)
	default:
		view, err := s.currentHold(ctx, hold, request.AccountID)
		return view, true, err
	}
}
