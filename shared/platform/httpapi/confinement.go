package httpapi

import "lunas/shared/platform/actor"

// Confinement says which limits of a key a route's handler keeps to, either by enforcing
// them or by having nothing that belongs elsewhere. A key with any other limit is forbidden the route.
type Confinement uint8

// The limits that a key can have.
const (
	ToStore  Confinement = 1 << iota // Actor.ScopeID
	ToOutlet                         // Actor.OnlyOutlet
)

func (c Confinement) admit(caller actor.Actor) error {
	if (caller.ScopeID != "" && c&ToStore == 0) || (caller.OnlyOutlet() != "" && c&ToOutlet == 0) {
		return actor.ErrConfined
	}
	return nil
}

// describe words it for the OpenAPI document.
func (c Confinement) describe() string {
	switch c {
	case ToStore:
		return "Open to a key that is confined to a store, but not to an outlet."
	case ToOutlet:
		return "Open to a key that is confined to an outlet, but not to a store."
	case ToStore | ToOutlet:
		return "Open to confined keys, within their limits."
	default:
		return "Closed to confined keys."
	}
}
