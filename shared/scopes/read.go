package scopes

import (
	"context"
	"errors"
	"strings"
	"time"

	"lunas/shared/platform/panics"
	"lunas/shared/platform/table"
)

// ScopeView is a scope as the API shows it.
type ScopeView struct {
	ID   string `json:"id" doc:"Its id."`
	Name string `json:"name" doc:"The store's name in Lunas."`
	Identity
	MerchantName string     `json:"merchantName" doc:"The merchant's name in the QRIS."`
	MerchantCity string     `json:"merchantCity" doc:"The merchant's city in the QRIS."`
	NMID         string     `json:"nmid" doc:"The National Merchant ID in the QRIS."`
	Settings     Settings   `json:"settings" doc:"How the store issues and matches payments."`
	Feed         FeedHealth `json:"feed" doc:"The health of the store's source."`
	CreatedAt    time.Time  `json:"createdAt" doc:"When it was made."`

	RegisteredProvider string `json:"registeredProvider" doc:"Differs from provider while a polled scope is switched to push."`
	Untried            bool   `json:"untried,omitempty" doc:"In the reply to new credentials: their trial has not ended, so feed still tells of the old ones."`

	AcquirerView
}

// View returns the store as the API shows it.
func (st *Store) View(now time.Time) ScopeView {
	scope := st.Scope
	return ScopeView{
		ID: scope.ID, Name: scope.Name, Identity: scope.Identity(),
		MerchantName: scope.MerchantName, MerchantCity: scope.MerchantCity, NMID: scope.NMID,
		Settings: scope.Settings.shown(), Feed: st.Health(now), CreatedAt: scope.CreatedAt, RegisteredProvider: scope.Registered.Provider,
		AcquirerView: scope.acquirerView(),
	}
}

// ScopeOfMerchant returns the id of a scope that has the merchantId, with any provider, or nothing.
func (s *Service) ScopeOfMerchant(ctx context.Context, merchantID string) (string, error) {
	stores, err := s.allStores(ctx)
	for _, st := range stores {
		if strings.EqualFold(st.Scope.Registered.MerchantID, merchantID) {
			return st.Scope.ID, nil
		}
	}
	return "", err
}

// Oldest returns the first open scopes to have been registered, from a list that may lag.
func (s *Service) Oldest(ctx context.Context, limit int) ([]Scope, error) {
	return table.Query[Scope](ctx, s.Table, table.Range{Index: table.IndexA, PK: scopesPartition, Limit: limit})
}

// allStores returns every store that has not been archived.
func (s *Service) allStores(ctx context.Context) ([]*Store, error) {
	var scopeIDs []string
	for scope, err := range table.All[Scope](ctx, s.Table, table.Range{Index: table.IndexA, PK: scopesPartition, Limit: 500}) {
		if err != nil {
			return nil, err
		}
		scopeIDs = append(scopeIDs, scope.ID)
	}
	return s.openStores(ctx, scopeIDs)
}

func (s *Service) openStores(ctx context.Context, scopeIDs []string) ([]*Store, error) {
	var (
		stores, open []*Store
		records      []table.Record
	)
	for _, id := range scopeIDs {
		st := StoreOf(id)
		stores, records = append(stores, st), append(records, st.Records()...)
	}
	if err := s.Table.Load(ctx, records...); err != nil {
		return nil, err
	}
	for _, st := range stores {
		if st.Scope.Open() {
			open = append(open, st)
		}
	}
	return open, nil
}

// ForEachStore visits every open store, several at a time. One's failure does not stop the others.
func (s *Service) ForEachStore(ctx context.Context, visit func(*Store) error) error {
	stores, err := s.allStores(ctx)
	if err != nil {
		return err
	}
	group := panics.NewGroup()
	group.SetLimit(16)
	failures := make([]error, len(stores))
	for i, st := range stores {
		group.Go(func() error {
			failures[i] = visit(st)
			return nil
		})
	}
	return errors.Join(append(failures, group.Wait())...)
}

// IndexFor picks between the index that lists across scopes and the one that lists within each.
func IndexFor(scopeID string) table.Index {
	if scopeID == "" {
		return table.IndexA
	}
	return table.IndexB
}
