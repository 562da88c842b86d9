package books

import (
	"cmp"
	"context"

	"lunas/shared/platform/actor"
	"lunas/shared/platform/reject"
)

var errConfined = reject.Forbidden.Because("key_confined", "this key may see only its own store or outlet")

// Within narrows the origin that a reader asks for to the store and the outlet of their key.
// It rejects a store that does not exist, whose books would otherwise look empty.
func (s *Service) Within(ctx context.Context, by actor.Actor, asked Origin) (Origin, error) {
	own := Origin{ScopeID: by.ScopeID}
	if by.Role == actor.Viewer { // any other key's outlet is only recorded on what it does
		own.Outlet = by.Outlet
	}
	within := Origin{cmp.Or(asked.ScopeID, own.ScopeID), cmp.Or(asked.Outlet, own.Outlet), asked.Cashier}
	switch {
	case !own.Covers(within):
		return within, errConfined
	case asked.ScopeID != "":
		return within, s.checkScope(ctx, asked.ScopeID)
	default:
		return within, nil
	}
}

// storeFor is Within for what an outlet has no part of: balances and payouts. It returns "" for every store.
func (s *Service) storeFor(ctx context.Context, by actor.Actor, scopeID string) (string, error) {
	within, err := s.Within(ctx, by, Origin{ScopeID: scopeID})
	if err == nil && within.Outlet != "" {
		err = errConfined
	}
	return within.ScopeID, err
}
