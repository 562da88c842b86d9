package scopes

import (
	"slices"
	"time"

	"lunas/shared/platform/clock"
	"lunas/shared/platform/ids"
	"lunas/shared/platform/secret"
	"lunas/shared/platform/table"
	"lunas/shared/qris"
)

// Push is the provider of a scope whose transactions are sent to Lunas instead of polled.
const Push = "push"

// Scope is one store: a static QRIS, and the feed in which its money shows.
type Scope struct {
	table.Stored
	ID   string `json:"id"`
	Name string `json:"name"`
	// Registered changes only when a push scope is connected to its provider, at ConnectedAt. PushSince is set while the scope is on push.
	Registered   Identity  `json:"registered"`
	ConnectedAt  time.Time `json:"connectedAt,omitzero"`
	PushSince    time.Time `json:"pushSince,omitzero"`
	Method       string    `json:"method,omitempty"`  // its provider's
	Acquirer     Acquirer  `json:"acquirer,omitzero"` // if it has a Method
	StaticQRIS   string    `json:"staticQris"`
	MerchantName string    `json:"merchantName"`
	MerchantCity string    `json:"merchantCity"`
	NMID         string    `json:"nmid"`
	Settings     Settings  `json:"settings"`
	// SignIn changes when the merchant gives credentials, but not when the poller refreshes them.
	SignIn      string                     `json:"signIn,omitempty"`
	Credentials secret.Sealed[Credentials] `json:"credentials,omitempty"`
	Claims      []string                   `json:"claims"` // the identity's first
	CreatedAt   time.Time                  `json:"createdAt"`
	Archived    bool                       `json:"archived,omitzero"`
}

// Place implements table.Record.
func (s *Scope) Place() table.Place {
	place := table.Place{Key: scopeKey(s.ID, "scope")}
	if !s.Archived {
		place.IndexA = table.Key{PK: scopesPartition, SK: table.TimeKey(s.CreatedAt) + s.ID}
	}
	return place
}

const scopesPartition = "scopes"

func scopeKey(scopeID, item string) table.Key { return table.Key{PK: "scope#" + scopeID, SK: item} }

// Open reports whether the scope exists and has not been archived.
func (s *Scope) Open() bool { return s.Exists() && !s.Archived }

// Polled reports whether Lunas reads the scope's feed.
func (s *Scope) Polled() bool { return !s.OnPush() && s.Method == "" }

// OnPush reports whether the scope's transactions are sent to Lunas.
func (s *Scope) OnPush() bool { return !s.PushSince.IsZero() }

// BeganOnPush reports whether the scope was first registered as push.
func (s *Scope) BeganOnPush() bool { return s.Registered.Provider == Push || !s.ConnectedAt.IsZero() }

// FeedStart is the earliest time of which the scope's feed is read.
func (s *Scope) FeedStart() time.Time { return clock.Later(s.CreatedAt, s.ConnectedAt) }

// Identity is as registered, but has the provider Push while the scope is on push.
func (s *Scope) Identity() Identity {
	identity := s.Registered
	if s.OnPush() {
		identity.Provider = Push
	}
	return identity
}

// claim reserves, for one scope, something through which two would see each other's money (Q11).
type claim struct {
	table.Stored
	Of      string `json:"of"`
	ScopeID string `json:"scopeId"`
}

func (c *claim) Place() table.Place {
	return table.Place{Key: table.Key{PK: "claim#" + c.Of, SK: "claim"}}
}

// accountClaims names each account that the code pays into, or the code itself if it shows none.
func accountClaims(code qris.Code) (claims []string) {
	for _, account := range code.Accounts {
		if name := "pan#" + ids.Derived(account.PAN); account.PAN != "" && !slices.Contains(claims, name) {
			claims = append(claims, name)
		}
	}
	if claims == nil {
		return []string{"code#" + ids.Derived(code.NMID, code.MerchantName)}
	}
	return claims
}
