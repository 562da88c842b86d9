package matching

import (
	"context"
	"time"

	"lunas/shared/matching/transaction"
	"lunas/shared/platform/table"
)

// Between returns up to limit of a scope's transactions that are timed from one moment to another, the newest first.
// It reads an index, which may lag, so it serves to warn a person and never to decide.
func (s *Service) Between(ctx context.Context, scopeID string, from, to time.Time, limit int) ([]transaction.Transaction, error) {
	listing := transaction.In(scopeID, transaction.Outcomes...)
	listing.From, listing.To, listing.Limit = table.TimeKey(from), table.TimeKeyEnd(to), limit
	found, _, err := table.List(ctx, s.Table, listing)
	return found, err
}
