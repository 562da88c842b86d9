package orders_test

import (
	"errors"
	"testing"

	"lunas/shared/orders"
	"lunas/shared/platform/actor"
	"lunas/shared/platform/reject"
	"lunas/shared/wallet"
)

func TestFromGoACustomerReachesOnlyTheirOwnOrdersAndMoney(t *testing.T) {
	s := start(t)
	s.open("budi", 1)
	ctx, ani, budi := t.Context(), actor.Actor{Role: actor.Customer, AccountID: "ani"}, actor.Actor{Role: actor.Customer, AccountID: "budi"}
	want := func(code reject.Code, act string, err error) {
		t.Helper()
		if !errors.Is(err, code) {
			t.Errorf("%s: got %v, want %s", act, err, code)
		}
	}
	o, repeat, err := s.App.Orders.Create(ctx, ani, orders.OrderRequest{AccountID: "ani", Service: "wa", Country: 6, Reference: "first"})
	if err != nil || repeat || o.Price != price || o.BackOffice != nil {
		t.Fatalf("got %+v, %t, %v", o, repeat, err)
	}
	hold, _, err := s.App.Wallet.PlaceHold(ctx, ani, wallet.HoldRequest{AccountID: "ani", Amount: 100, Reference: "cart"})
	s.must(err)

	_, _, err = s.App.Orders.Create(ctx, budi, orders.OrderRequest{AccountID: "budi", Service: "wa", Country: 6, Reference: "first"})
	want(wallet.ErrInsufficient, "ordering without money", err)
	_, err = s.App.Orders.Get(ctx, budi, o.ID)
	want(reject.NotFound, "reading another's order", err)
	_, err = s.App.Wallet.CaptureHold(ctx, budi, hold.ID, wallet.CaptureRequest{})
	want(reject.NotFound, "capturing another's hold", err)
	_, err = s.App.Orders.Complete(ctx, ani, o.ID)
	want(orders.ErrNotCompletable, "completing without an SMS", err)
	_, err = s.App.Orders.Resolve(ctx, ani, o.ID, orders.OrderSettlement{Outcome: "release", Reason: "mine"})
	want(reject.Forbidden, "resolving an order", err)
	_, _, err = s.App.Wallet.Adjust(ctx, ani, "ani", wallet.AdjustmentRequest{Amount: 1, Reference: "more", Reason: "mine"})
	want(reject.Forbidden, "adjusting a balance", err)
	s.wantMoney(0, price+100)
}
