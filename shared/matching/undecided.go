package matching

import (
	"context"
	"time"

	"lunas/shared/platform/table"
)

// pending reports whether the provider has yet to say if the money came.
func (t *Transaction) pending() bool { return t.State == RowPending }

// unreadable reports whether it is a row of the feed whose amount or store a person has yet to make sense of.
func (t *Transaction) unreadable() bool {
	return t.Doubtful && t.Outcome.InInbox() && t.Sources[0].Source == FeedSource
}

// PendingRows returns a scope's rows, from any source, that are timed from one moment to another and are not yet final.
func (s *Service) PendingRows(ctx context.Context, scopeID string, from, to time.Time) ([]Transaction, error) {
	return s.undecided(ctx, scopeID, span{from, to}, (*Transaction).pending)
}

// UnreadableRows returns the feed's rows of such a time whose amount or store a person has yet to make sense of.
func (s *Service) UnreadableRows(ctx context.Context, scopeID string, from, to time.Time) ([]Transaction, error) {
	return s.undecided(ctx, scopeID, span{from, to}, (*Transaction).unreadable)
}

func (s *Service) undecided(ctx context.Context, scopeID string, within span, wanted func(*Transaction) bool) (found []Transaction, err error) {
	var records []table.Record
	for entry, err := range s.entries(ctx, scopeID, anyAmount, formerList, within) {
		if err != nil {
			return nil, err
		}
		records = append(records, &Transaction{ID: entry.TransactionID})
	}
	err = s.Table.Load(ctx, records...)
	for _, record := range records {
		if t := record.(*Transaction); t.ScopeID == scopeID && wanted(t) {
			found = append(found, *t)
		}
	}
	return found, err
}
