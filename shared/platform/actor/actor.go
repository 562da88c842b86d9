// Package actor says on whose behalf a domain is called.
package actor

import (
	"time"

	"lunas/shared/platform/reject"
)

// Role is what a key or token may do. An admin may call every route.
type Role string

// The roles. Anyone marks a route that needs no key.
const (
	Admin    Role = "admin"
	Server   Role = "server"
	Viewer   Role = "viewer"
	POS      Role = "pos"
	Feed     Role = "feed"
	Customer Role = "customer"
	Anyone   Role = "anyone"
)

// Actor is who asks for something: the holder of a key or token, or Lunas itself.
type Actor struct {
	Role      Role
	KeyID     string
	Name      string
	ScopeID   string // the one store that the key reaches, if it is confined
	Outlet    string // recorded on what the key does; see also OnlyOutlet
	AccountID string // the one account that a customer may see
	// ExpiredAt is set if a customer's token has lately expired. Only a route that says so admits it.
	ExpiredAt time.Time
}

// Lunas is the actor of work that nobody asked for, such as a job's.
var Lunas = Actor{Role: Admin, Name: "Lunas"}

// ErrTokenExpired rejects a customer whose hour is over.
var ErrTokenExpired = reject.Unauthorized.Because("customer_token_expired", "the customer token has expired; ask the merchant's server for a new one")

// RequireAdmin rejects any other actor.
func (a Actor) RequireAdmin() error {
	if a.Role != Admin {
		return reject.Forbidden.Because("admin_only", "only an admin may do this")
	}
	return nil
}

// ErrConfined rejects what lies beyond a key's store or outlet.
var ErrConfined = reject.Forbidden.Because("key_confined", "this key may see only its own store or outlet")

// OnlyOutlet is the outlet that a viewer is confined to, or "" for any other actor.
func (a Actor) OnlyOutlet() string {
	if a.Role != Viewer {
		return ""
	}
	return a.Outlet
}

// Confined reports whether the key is limited to a store or an outlet.
func (a Actor) Confined() bool { return a.ScopeID != "" || a.OnlyOutlet() != "" }

// Sees reports whether what belongs to a store and an outlet is within the key's limits.
// Either is "" for a thing that has none, which a key with that limit does not see.
func (a Actor) Sees(scopeID, outlet string) bool {
	return (a.ScopeID == "" || a.ScopeID == scopeID) && (a.OnlyOutlet() == "" || a.OnlyOutlet() == outlet)
}

// StoreFilter is the store whose things a list may show, given the one asked for. It is "" for every store.
func (a Actor) StoreFilter(asked string) (string, error) {
	switch {
	case a.ScopeID == "":
		return asked, nil
	case asked == "" || asked == a.ScopeID:
		return a.ScopeID, nil
	default:
		return "", ErrConfined
	}
}
