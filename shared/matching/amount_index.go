package matching

import (
	"context"
	"time"

	"lunas/shared/platform/table"
	"lunas/shared/scopes"
)

// indexEntry lists a transaction under its amount, where another source's observation of the same money can find it (Q5).
// Unlike the table's own indexes, the amount index is read consistently.
type indexEntry struct {
	table.Stored
	ScopeID string `json:"scopeId"`
	scopes.IndexedRow
	First source `json:"first"`
}

func (e *indexEntry) Place() table.Place {
	return table.Place{Key: table.Key{PK: indexPartition(e.ScopeID, e.Amount), SK: e.At + e.TransactionID}}
}

func indexPartition(scopeID string, amount int64) string {
	return "sightings#" + scopeID + "#" + table.NumberKey(amount)
}

// anyAmount is where a feed's doubtful rows are listed, since each could be any payment's money.
const anyAmount = 0

func (t *Transaction) indexEntry() *indexEntry {
	entry := &indexEntry{ScopeID: t.ScopeID, First: t.Sources[0]}
	entry.IndexedRow = scopes.IndexedRow{Amount: t.Amount, At: table.TimeKey(t.Time), TransactionID: t.ID}
	if t.Doubtful && entry.First.Source == FeedSource {
		entry.Amount = anyAmount
	}
	return entry
}

// indexed returns, oldest first, the transactions of an amount and a time whose entries pass a test.
func (s *Service) indexed(ctx context.Context, scopeID string, amount int64, from, to time.Time, wanted func(indexEntry) bool) ([]*Transaction, error) {
	var (
		found   []*Transaction
		records []table.Record
	)
	for entry, err := range table.All[indexEntry](ctx, s.Table, table.Range{
		PK: indexPartition(scopeID, amount), From: table.TimeKey(from), To: table.TimeKeyEnd(to), Limit: 100,
	}) {
		if err != nil {
			return nil, err
		}
		if t := (&Transaction{ID: entry.TransactionID}); wanted(entry) {
			found, records = append(found, t), append(records, t)
		}
	}
	return found, s.Table.Load(ctx, records...)
}

// UnreadableRows returns the feed's rows of a time whose amount or store a person has yet to make sense of.
func (s *Service) UnreadableRows(ctx context.Context, scopeID string, from, to time.Time) (unreadable []Transaction, err error) {
	listed, err := s.indexed(ctx, scopeID, anyAmount, from, to, func(e indexEntry) bool { return e.First.Source == FeedSource })
	for _, t := range listed {
		if t.Doubtful && t.Outcome.InInbox() {
			unreadable = append(unreadable, *t)
		}
	}
	return unreadable, err
}
