// Package scopespart wires stores, and the providers that they can be at.
package scopespart

import (
	"context"
	"net/http"
	"time"

	"lunas/shared/acquirers/charge"
	"lunas/shared/app/wiring"
	"lunas/shared/feeds/gopay"
	"lunas/shared/feeds/shopee"
	"lunas/shared/platform"
	"lunas/shared/platform/upstream"
	"lunas/shared/poller"
	"lunas/shared/scopes"
)

// FeedClient returns the client that calls the providers.
var FeedClient = wiring.Shared(func(*wiring.Wiring) *http.Client { return upstream.NewClient(8 * time.Second) })

// Polled returns the providers whose feeds are polled.
var Polled = wiring.Shared(func(w *wiring.Wiring) []poller.Provider {
	return []poller.Provider{
		gopay.Provider(wiring.Settings[gopay.Config](w), FeedClient(w), w.Secret),
		shopee.Provider(wiring.Settings[shopee.Config](w), FeedClient(w), w.Now),
	}
})

// Service returns the wiring's one service.
var Service = wiring.Shared(func(w *wiring.Wiring) *scopes.Service {
	providers := []scopes.Provider{charge.Provider(w.Platform)}
	for _, polled := range Polled(w) {
		providers = append(providers, polled.Provider)
	}
	return scopes.New(w.Platform, providers...)
})

// Module is a wiring.Part.
func Module(w *wiring.Wiring) platform.Module { return Service(w).Module() }

// Check returns a function that rejects the id of a scope that does not exist.
func Check(w *wiring.Wiring) func(ctx context.Context, id string) error {
	service := Service(w)
	return func(ctx context.Context, id string) error {
		_, err := service.Scope(ctx, id)
		return err
	}
}
