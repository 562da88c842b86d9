// Package actor says on whose behalf a domain is called.
package actor

import "lunas/shared/platform/reject"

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
	ScopeID   string // the one scope that a feed key may push into
	Outlet    string
	AccountID string // the one account that a customer may see
}

// Lunas is the actor of work that nobody asked for, such as a job's.
var Lunas = Actor{Role: Admin, Name: "Lunas"}

// RequireAdmin rejects any other actor.
func (a Actor) RequireAdmin() error {
	if a.Role != Admin {
		return reject.Forbidden.Because("admin_only", "only an admin may do this")
	}
	return nil
}
