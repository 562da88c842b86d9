package feedsim

import (
	"context"
	"net/http"

	"lunas/shared/platform/ids"
	"lunas/shared/sandbox/sim"
)

// Store is a shop at one of the providers.
type Store struct {
	Provider, AccountID, MerchantID string
	// Token tells a ShopeePay store's requests from others', since they name no store.
	Token string
}

// Directory gives the stores that a provider has.
type Directory func(context.Context) ([]Store, error)

// ListShopeeStores says which stores ShopeePay has. Until it is called, ShopeePay's list of stores is empty.
func (p *Providers) ListShopeeStores(directory Directory) { p.directory.Store(&directory) }

// FaultsOf returns the faults of one store's feed. They apply behind those of every feed.
func (p *Providers) FaultsOf(ctx context.Context, store Store) (*sim.Faults, error) {
	target := "feed#" + ids.Derived(store.Provider, store.MerchantID)
	if store.Provider == shopee {
		target = "feed#" + ids.Derived(store.Provider, store.Token)
	}
	p.mu.Lock()
	defer p.mu.Unlock()
	if faults, opened := p.storeFaults[target]; opened {
		return faults, nil
	}
	faults, err := sim.OpenFaults(ctx, p.books, target)
	if err != nil {
		return nil, err
	}
	p.storeFaults[target] = faults
	return faults, nil
}

// forStore puts the faults of the store that a request is for in front of an endpoint. signedOut is the provider's reply to a dead token.
func (p *Providers) forStore(storeOf func(*http.Request) Store, serve, signedOut endpoint) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		faults, err := p.FaultsOf(r.Context(), storeOf(r))
		switch {
		case err != nil:
			http.Error(w, err.Error(), http.StatusInternalServerError)
		case faults.Is(sim.Unauthorized):
			signedOut.ServeHTTP(w, r)
		default:
			faults.Wrap(serve).ServeHTTP(w, r)
		}
	})
}

func answering(status int, body any) endpoint {
	return func(*http.Request) (int, any, error) { return status, body, nil }
}
