package matching

import (
	"context"
	"time"

	"lunas/shared/matching/transaction"
	"lunas/shared/platform/table"
)

// PendingRows returns a scope's rows, from any source, that are timed from one moment to another and are not yet final.
func (s *Service) PendingRows(ctx context.Context, scopeID string, from, to time.Time) ([]transaction.Transaction, error) {
	return s.undecided(ctx, scopeID, span{from, to}, (*transaction.Transaction).Pending)
}

// UnreadableRows returns the feed's rows of such a time whose amount or store a person has yet to make sense of.
func (s *Service) UnreadableRows(ctx context.Context, scopeID string, from, to time.Time) ([]transaction.Transaction, error) {
	return s.undecided(ctx, scopeID, span{from, to}, (*transaction.Transaction).Unreadable)
}

func (s *Service) undecided(ctx context.Context, scopeID string, within span, wanted func(*transaction.Transaction) bool) (found []transaction.Transaction, err error) {
	var records []table.Record
	for entry, err := range s.entries(ctx, scopeID, transaction.AnyAmount, transaction.FormerList, within) {
		if err != nil {
			return nil, err
		}
		records = append(records, &transaction.Transaction{ID: entry.TransactionID})
	}
	err = s.Table.Load(ctx, records...)
	for _, record := range records {
		if t := record.(*transaction.Transaction); t.ScopeID == scopeID && wanted(t) {
			found = append(found, *t)
		}
	}
	return found, err
}
