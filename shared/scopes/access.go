package scopes

import (
	"context"

	"lunas/shared/platform/actor"
	"lunas/shared/platform/reject"
)

// Pushers may report a push scope's money.
var Pushers = []actor.Role{actor.Server, actor.Feed}

// Reaches reports whether the actor's key is free to act in the scope.
func Reaches(by actor.Actor, scopeID string) bool { return by.ScopeID == "" || by.ScopeID == scopeID }

// MayUse rejects an actor whose key is confined to another scope.
func MayUse(by actor.Actor, scopeID string) error {
	if !Reaches(by, scopeID) {
		return reject.Forbidden.Because("other_scope", "this key may be used only for scope {scopeId}", by.ScopeID)
	}
	return nil
}

// storeFor returns an open store that the actor may use.
func (s *Service) storeFor(ctx context.Context, by actor.Actor, id string) (*Store, error) {
	if err := MayUse(by, id); err != nil {
		return nil, err
	}
	return s.openStore(ctx, id)
}

// ReportedScope returns the scope, polled or not, if the actor may report its money.
// A feed key sits on a phone, and is believed only for a store that has no better source.
func (s *Service) ReportedScope(ctx context.Context, by actor.Actor, id string) (Scope, error) {
	st, err := s.storeFor(ctx, by, id)
	if err != nil {
		return Scope{}, err
	}
	if st.Scope.Method != "" {
		return Scope{}, errOnlyAcquirer("id")
	}
	if by.Role == actor.Feed && !st.Scope.OnPush() {
		return Scope{}, reject.Forbidden.Because("feed_key_needs_push", "a feed key reports money only to a store that is on push; use an admin or server key")
	}
	return st.Scope, nil
}

// PushScope returns the scope if it is on push and the actor may push into it.
func (s *Service) PushScope(ctx context.Context, by actor.Actor, id string) (Scope, error) {
	st, err := s.pushStore(ctx, by, id)
	if err != nil {
		return Scope{}, err
	}
	return st.Scope, nil
}

func (s *Service) pushStore(ctx context.Context, by actor.Actor, id string) (*Store, error) {
	st, err := s.storeFor(ctx, by, id)
	if err == nil && st.Scope.Method != "" {
		err = errOnlyAcquirer("id")
	} else if err == nil && !st.Scope.OnPush() {
		err = reject.Field("id", "scope_not_on_push", "Lunas polls this scope's feed; set its provider to push first")
	}
	return st, err
}
