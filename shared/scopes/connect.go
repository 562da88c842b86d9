package scopes

import (
	"context"
	"slices"

	"lunas/shared/platform/actor"
	"lunas/shared/platform/reject"
	"lunas/shared/platform/table"
	"lunas/shared/qris"
)

// ErrOtherMerchant rejects a sign-in to an account that does not have the store.
const ErrOtherMerchant reject.Code = "OTHER_MERCHANT"

// Connect gives a scope the credentials of a sign-in, if it is one of the stores that the provider lists for that
// account, and has its feed read. A scope that was registered as push is known by its QRIS, and becomes the provider's.
func (s *Service) Connect(ctx context.Context, by actor.Actor, id string, listed []ScopeRequest) (ScopeView, error) {
	var own ScopeRequest
	err := table.Retry(ctx, func() error {
		st, err := s.storeFor(ctx, by, id)
		if err != nil {
			return err
		}
		at := slices.IndexFunc(listed, func(store ScopeRequest) bool { return s.isSameStore(st.Scope, store) })
		if at < 0 {
			return ErrOtherMerchant.Because("other_merchant", `this account does not have "{store}"; sign in with the number of its owner`, st.Scope.Name).In("scopeId")
		}
		own = listed[at]
		if st.Scope.Registered.Provider != Push {
			return nil
		}
		return s.registerAnew(ctx, st, own)
	})
	if err != nil {
		return ScopeView{}, err
	}
	return s.Update(ctx, by, id, ScopeChange{Provider: own.Provider, Credentials: own.Credentials})
}

func (r ScopeRequest) identity() Identity {
	return Identity{Provider: r.Provider, AccountID: r.AccountID, MerchantID: r.MerchantID}
}

func (s *Service) isSameStore(scope Scope, store ScopeRequest) bool {
	if scope.Registered.Provider != Push {
		return scope.Claims[0] == s.identityClaim(store.identity())
	}
	code, err := qris.ParseStatic(store.StaticQRIS)
	return err == nil && slices.ContainsFunc(accountClaims(code), func(of string) bool { return slices.Contains(scope.Claims, of) })
}

// registerAnew makes a push scope its provider's. It stays on push until it is given its credentials.
func (s *Service) registerAnew(ctx context.Context, st *Store, store ScopeRequest) error {
	code, err := qris.ParseStatic(st.Scope.StaticQRIS)
	if err != nil {
		return err
	}
	if err := s.providers[store.Provider].checkFeedShowsAll(code); err != nil {
		return err
	}
	merchant := claim{Of: s.identityClaim(store.identity())}
	if err := s.Table.Load(ctx, &merchant); err != nil {
		return err
	}
	if merchant.Exists() {
		return s.Table.Confirm(ctx, merchantClaimed(merchant), &st.Scope)
	}
	merchant.ScopeID = st.Scope.ID
	st.Scope.Registered, st.Scope.Claims = store.identity(), slices.Insert(st.Scope.Claims, 0, merchant.Of)
	// What was pushed may have had ids that the feed does not know, so reading the past would count it twice.
	st.Scope.ConnectedAt, st.Poll.Watermark = s.Now(), s.Now()
	return s.Table.Commit(ctx, table.Put(&st.Scope), table.Put(&st.Poll), table.Put(&merchant))
}
