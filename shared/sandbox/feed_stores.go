package sandbox

import (
	"context"
	"slices"
	"strings"
	"sync"

	"lunas/shared/platform/reject"
	"lunas/shared/sandbox/feedsim"
	"lunas/shared/scopes"
)

// polledStore returns a scope that has a feed, and the store that it is at its provider.
func polledStore(ctx context.Context, registry *scopes.Service, scopeID string) (scopes.Scope, feedsim.Store, error) {
	scope, err := registry.Scope(ctx, scopeID)
	if err != nil {
		return scope, feedsim.Store{}, err
	}
	if !hasFeed(scope) {
		return scope, feedsim.Store{}, reject.Field("scopeId", "scope_has_no_feed", "this scope has no feed; post a push scope's rows to its transactions route")
	}
	return scope, storeOf(registry, scope), nil
}

func hasFeed(scope scopes.Scope) bool {
	return scope.Registered.Provider == "gopay" || scope.Registered.Provider == "shopee"
}

func storeOf(registry *scopes.Service, scope scopes.Scope) feedsim.Store {
	credentials, _ := scope.Credentials.Open(registry.Secret, scope.ID) // a scope without any sends no token
	at := scope.Registered
	return feedsim.Store{Provider: at.Provider, AccountID: at.AccountID, MerchantID: at.MerchantID, Token: credentials.Token}
}

// scopesWithFeeds returns the open scopes that were registered with a simulated provider, by id.
func scopesWithFeeds(ctx context.Context, registry *scopes.Service) ([]scopes.Scope, error) {
	var (
		mu    sync.Mutex
		found []scopes.Scope
	)
	err := registry.ForEachStore(ctx, func(st *scopes.Store) error {
		mu.Lock()
		defer mu.Unlock()
		if hasFeed(st.Scope) {
			found = append(found, st.Scope)
		}
		return nil
	})
	slices.SortFunc(found, func(a, b scopes.Scope) int { return strings.Compare(a.ID, b.ID) })
	return found, err
}

// shopeeStores lets the simulated ShopeePay have whichever stores are registered with Lunas.
func shopeeStores(ctx context.Context, registry *scopes.Service) (stores []feedsim.Store, err error) {
	found, err := scopesWithFeeds(ctx, registry)
	for _, scope := range found {
		if scope.Registered.Provider == "shopee" {
			stores = append(stores, storeOf(registry, scope))
		}
	}
	return stores, err
}
