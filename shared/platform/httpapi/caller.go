package httpapi

import (
	"context"

	"lunas/shared/platform/actor"
)

// Authenticate finds who holds a bearer token, or returns an Unauthorized error.
type Authenticate func(ctx context.Context, token string) (actor.Actor, error)

type (
	callerKey  struct{}
	originKey  struct{}
	subjectKey struct{}
)

// About names, for the request's line in the log, what it concerns. By default
// that is the id in the reply, or else the one in the path.
func About(ctx context.Context, id string) {
	if subject, inRequest := ctx.Value(subjectKey{}).(*string); inRequest && *subject == "" {
		*subject = id
	}
}

// CallerOf returns who is calling the route that was given ctx.
func CallerOf(ctx context.Context) actor.Actor {
	caller, _ := ctx.Value(callerKey{}).(actor.Actor)
	return caller
}

// Origin returns the scheme and host at which links to Lunas start, or "" outside a request.
func Origin(ctx context.Context) string {
	origin, _ := ctx.Value(originKey{}).(string)
	return origin
}
