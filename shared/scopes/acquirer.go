package scopes

import (
	"context"
	"time"

	"lunas/shared/platform/reject"
	"lunas/shared/platform/secret"
	"lunas/shared/platform/table"
)

// Acquirers is a provider whose stores are at official acquirers. They have no static QRIS and no feed.
type Acquirers interface {
	// Prepare gives a new scope its Acquirer.
	Prepare(scope *Scope, request ScopeRequest) error
	// SignIn checks the merchant's credentials, updates the scope's Acquirer, and returns those that are to be sealed.
	SignIn(scope *Scope, given Credentials) (Credentials, error)
	// Trial is the write that has a scope's credentials tried. The result is noted in its poll state.
	Trial(scopeID string, now time.Time) table.Write
	// CheckArchive rejects the archiving of a scope whose credentials are still needed.
	CheckArchive(ctx context.Context, scopeID string) error
}

// Acquirer is what a scope and its official acquirer have exchanged.
type Acquirer struct {
	Name       string                `json:"name"`
	PrivateKey secret.Sealed[string] `json:"privateKey,omitempty"`
	PublicKey  string                `json:"publicKey"`
	// NotificationKey is the acquirer's own public key.
	NotificationKey string `json:"notificationKey,omitempty"`
}

// NotificationPath is where the address starts to which a scope's acquirer sends its notifications.
func NotificationPath(scopeID string) string { return "/acquirer/" + scopeID }

// AcquirerView is what a store at an official acquirer adds to its view.
type AcquirerView struct {
	Acquirer        string `json:"acquirer,omitempty" doc:"With the provider snap only, as are the next three."`
	PublicKey       string `json:"publicKey,omitempty" doc:"The store's, in PEM. Give it to the acquirer."`
	NotificationURL string `json:"notificationUrl,omitempty" doc:"Give it to the acquirer. In an event, it is only the path."`
	Notified        *bool  `json:"notified,omitempty" doc:"Whether Lunas has the acquirer's public key, without which it only polls."`
}

func (s *Scope) acquirerView() AcquirerView {
	if s.Acquirer.Name == "" {
		return AcquirerView{}
	}
	a := s.Acquirer
	return AcquirerView{Acquirer: a.Name, PublicKey: a.PublicKey, NotificationURL: NotificationPath(s.ID), Notified: new(a.NotificationKey != "")}
}

// at completes the view's address.
func (v ScopeView) at(origin string) ScopeView {
	if v.NotificationURL != "" {
		v.NotificationURL = origin + v.NotificationURL
	}
	return v
}

// trial returns what commits with credentials that an acquirer has yet to be asked about.
func (s *Service) trial(st *Store) []table.Write {
	acquirers := s.acquirersOf(st.Scope)
	if acquirers == nil || !st.hasUntriedCredentials() {
		return nil
	}
	return []table.Write{acquirers.Trial(st.Scope.ID, s.Now())}
}

// acquirersOf returns nil for a scope with a static QRIS.
func (s *Service) acquirersOf(scope Scope) Acquirers {
	return s.providers[scope.Registered.Provider].Acquirers
}

// errOnlyAcquirer keeps other reports out of a store whose money is matched by reference alone (A1).
func errOnlyAcquirer(field string) error {
	return reject.Field(field, "scope_of_acquirer", "this store's money is reported by its acquirer, and by nothing else")
}
