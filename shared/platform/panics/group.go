package panics

import (
	"context"

	"golang.org/x/sync/errgroup"
)

// Group is an errgroup in which a panic is an error. A handler's own recovery does not reach the goroutines that it starts.
type Group struct{ group *errgroup.Group }

// NewGroup returns a group whose members all run to their end.
func NewGroup() Group { return Group{new(errgroup.Group)} }

// WithContext returns a group, and a context that its first error cancels.
func WithContext(ctx context.Context) (Group, context.Context) {
	group, ctx := errgroup.WithContext(ctx)
	return Group{group}, ctx
}

// SetLimit bounds how many members run at once.
func (g Group) SetLimit(n int) { g.group.SetLimit(n) }

// Go runs work in a goroutine of its own.
func (g Group) Go(work func() error) { g.group.Go(func() error { return AsError(work) }) }

// Wait returns the first error, once every member has ended.
func (g Group) Wait() error { return g.group.Wait() }
