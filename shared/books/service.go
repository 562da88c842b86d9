// Package books keeps the double-entry journal, closes it, and exports it.
//
// A domain records an entry in the commit that moves its money. That is one new item, and reads
// nothing. Entries are then posted in batches, by a job or by whoever reads the books next: posting
// gives each its number and its date, and adds it to the summaries. Only posting and closing share
// an item, so an entry that races a closing is posted either before it, or on the first open day.
package books

import (
	"context"

	"lunas/shared/platform"
)

// Service is the books.
type Service struct {
	platform.Platform
	// Subledgers are the domains that record entries. A stored position counts in this list, so add to its end.
	Subledgers []Subledger

	checkScope func(ctx context.Context, id string) error
	posting    chan struct{} // held while this process posts, which spares its readers lost commits
}

// New returns the service. checkScope rejects the id of a store that has never existed.
func New(p platform.Platform, checkScope func(ctx context.Context, id string) error, subledgers ...Subledger) *Service {
	return &Service{Platform: p, Subledgers: subledgers, checkScope: checkScope, posting: make(chan struct{}, 1)}
}
