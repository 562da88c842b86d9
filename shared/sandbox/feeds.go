package sandbox

import (
	"context"
	"errors"
	"net/http"

	"lunas/shared/app"
	"lunas/shared/matching"
	"lunas/shared/matching/transaction"
	"lunas/shared/payments"
	"lunas/shared/platform/actor"
	"lunas/shared/platform/httpapi"
	"lunas/shared/platform/ids"
	"lunas/shared/platform/reject"
	"lunas/shared/platform/table"
	"lunas/shared/sandbox/feedsim"
	"lunas/shared/scopes"
)

// DemoScope is the id of the store that the sandbox starts with.
const DemoScope = "scp_demo"

func (s *Sandbox) startFeeds() part {
	s.Feeds = feedsim.New(s.books, s.Clock.Now, s.faults["feed"])
	gopay, shopee := s.serve(s.Feeds.GoPay()), s.serve(s.Feeds.Shopee())
	return part{
		configure: func(config *app.Config) {
			config.GoPay.FeedURL, config.GoPay.AccountURL, config.Shopee.FeedURL = gopay, gopay, shopee
		},
		seed: func(ctx context.Context, a *app.App) error {
			s.Feeds.ListShopeeStores(func(ctx context.Context) ([]feedsim.Store, error) { return shopeeStores(ctx, a.Scopes) })
			return seedDemoStore(ctx, a)
		},
		routes: func(a *app.App) []httpapi.Route {
			b := buyers{s, a.Payments, a.Matching}
			pay := control("pay", http.MethodPost, "/pay", "Pay a payment's total, as its buyer")
			pay.Allow = []actor.Role{actor.Server} // so that a shop's own tests need no admin key
			return []httpapi.Route{
				httpapi.NewRoute(pay, b.pay),
				httpapi.NewRoute(control("feed", http.MethodPost, "/feed", "Put rows in a polled scope's feed"), b.addRows),
			}
		},
	}
}

func seedDemoStore(ctx context.Context, a *app.App) error {
	const merchantID = "G900000001"
	_, err := a.Scopes.Register(ctx, actor.Lunas, DemoScope, scopes.ScopeRequest{
		Provider: "gopay", MerchantID: merchantID, StaticQRIS: feedsim.Sticker("gopay", merchantID, "TOKO DEMO", "JAKARTA"),
		Credentials: &scopes.Credentials{Token: "demo"},
	})
	if errors.Is(err, scopes.ErrScopeExists) || table.Lost(err) {
		return nil // it is there from an earlier start, or has been archived
	}
	return err
}

// buyers are the routes through which money reaches the simulated providers.
type buyers struct {
	*Sandbox
	payments *payments.Service
	matching *matching.Service
}

// Purchase names the payment that a buyer pays.
type Purchase struct {
	PaymentID string `json:"paymentId" maxLength:"64"`
}

// Sold names the rows that the provider now has.
type Sold struct {
	IDs []string `json:"ids"`
}

func (b buyers) pay(ctx context.Context, in *struct{ Body Purchase }) (*httpapi.Reply[Sold], error) {
	p, err := b.payments.Payment(ctx, in.Body.PaymentID)
	if err != nil {
		return nil, err
	}
	if err := scopes.MayUse(httpapi.CallerOf(ctx), p.ScopeID); err != nil {
		return nil, err
	}
	if p.Total == 0 {
		return nil, reject.Field("paymentId", "no_total_to_pay", "the payment is {status}, and has no total to pay", p.Status)
	}
	if p.Method != "" {
		return b.payAtAcquirer(ctx, p)
	}
	scope, err := b.payments.Scopes.Scope(ctx, p.ScopeID)
	if err != nil {
		return nil, err
	}
	if scope.Polled() {
		return b.sell(ctx, scope, feedsim.Sale{Amount: p.Total, Status: "success"})
	}
	// The sandbox also plays the program that pushes. A feed that the scope has left shows the money too.
	sold := httpapi.OK(Sold{[]string{ids.Random(20)}})
	if scope.Registered.Provider != scopes.Push {
		sold, err = b.sell(ctx, scope, feedsim.Sale{Amount: p.Total, Status: "success"})
		if err != nil {
			return nil, err
		}
	}
	return sold, b.matching.Accept(ctx, scope, "push", []transaction.Row{{ProviderID: sold.Body.IDs[0], Amount: p.Total, Time: b.Clock.Now()}})
}

func (b buyers) sell(ctx context.Context, scope scopes.Scope, sale feedsim.Sale) (*httpapi.Reply[Sold], error) {
	sale.Provider, sale.AccountID, sale.MerchantID = scope.Registered.Provider, scope.Registered.AccountID, scope.Registered.MerchantID
	added, err := b.Feeds.Add(ctx, sale)
	return httpapi.OK(Sold{added}), err
}
