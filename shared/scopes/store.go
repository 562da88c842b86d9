package scopes

import (
	"context"

	"lunas/shared/platform/reject"
	"lunas/shared/platform/table"
)

// Store is a scope with its running state. The parts are separate items because a
// different party writes each: the admin, the writer, the poller and the schedule.
type Store struct {
	Scope    Scope
	Counters Counters
	Poll     PollState
	ticks    tickPlan
}

// StoreOf returns a store that is ready to be loaded.
func StoreOf(scopeID string) *Store {
	return &Store{Scope{ID: scopeID}, Counters{ScopeID: scopeID}, PollState{ScopeID: scopeID}, tickPlan{ScopeID: scopeID}}
}

// Records returns the store's items, for a caller that loads them with its own.
func (st *Store) Records() []table.Record {
	return []table.Record{&st.Scope, &st.Counters, &st.Poll, &st.ticks}
}

// Load reads a store, which may be absent or archived, and any other records in the same call.
func (s *Service) Load(ctx context.Context, scopeID string, others ...table.Record) (*Store, error) {
	st := StoreOf(scopeID)
	return st, s.Table.Load(ctx, append(st.Records(), others...)...)
}

// openStore is Load for a scope that a caller named.
func (s *Service) openStore(ctx context.Context, scopeID string) (*Store, error) {
	st, err := s.Load(ctx, scopeID)
	if err == nil && !st.Scope.Open() {
		err = reject.Missing("scope", scopeID)
	}
	return st, err
}

// Scope returns a scope that has not been archived, or NOT_FOUND.
func (s *Service) Scope(ctx context.Context, id string) (Scope, error) {
	st, err := s.openStore(ctx, id)
	return st.Scope, err
}

// CheckKnown rejects an id that no scope has ever had. An archived one still has books, and may still be paid out.
func (s *Service) CheckKnown(ctx context.Context, id string) error {
	scope := Scope{ID: id}
	err := s.Table.Load(ctx, &scope)
	if err == nil && !scope.Exists() {
		err = reject.Missing("scope", id)
	}
	return err
}
