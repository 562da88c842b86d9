package books

import (
	"cmp"
	"context"

	"lunas/shared/platform/actor"
)

// Within narrows the origin that a reader asks for to the store and the outlet of their key.
// It rejects a store that does not exist, whose books would otherwise look empty.
func (s *Service) Within(ctx context.Context, by actor.Actor, asked Origin) (Origin, error) {
	own := Origin{ScopeID: by.ScopeID, Outlet: by.OnlyOutlet()}
	within := Origin{cmp.Or(asked.ScopeID, own.ScopeID), cmp.Or(asked.Outlet, own.Outlet), asked.Cashier}
	switch {
	case !own.Covers(within):
		return within, actor.ErrConfined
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
		err = actor.ErrConfined
	}
	return within.ScopeID, err
}
