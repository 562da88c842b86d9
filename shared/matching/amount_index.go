package matching

import (
	"context"
	"iter"
	"slices"
	"strings"
	"time"

	"lunas/shared/matching/transaction"
	"lunas/shared/platform/table"
	"lunas/shared/scopes"
)

// The amount index is where an observation finds other sources' reports of the same money (Q5). Unlike the table's own
// indexes, it is read consistently. Each amount has a list for each set of sources, so a search reads
// only lists that its source is missing from, and costs the same however many rows have that amount.

// indexEntry lists a transaction by its time.
type indexEntry struct {
	table.Stored
	ScopeID string `json:"scopeId"`
	scopes.IndexedRow
	// First is the transaction's first source, in the former list only.
	First transaction.Source `json:"first,omitzero"`
}

func (e *indexEntry) Place() table.Place {
	return table.Place{Key: table.Key{PK: indexPartition(e.ScopeID, e.Amount, e.List), SK: e.At + e.TransactionID}}
}

func indexPartition(scopeID string, amount int64, list string) string {
	return "sightings#" + scopeID + "#" + table.NumberKey(amount) + list
}

// formerListReaches reports whether the scope may have rows in the former list from a time on.
func formerListReaches(counters scopes.Counters, from time.Time) bool {
	return hasOnlyFormerList(counters) || from.Before(counters.FormerListUntil)
}

func hasOnlyFormerList(counters scopes.Counters) bool {
	return len(counters.Newest) > 0 && counters.Newest[0].List == transaction.FormerList
}

// promisedRows returns the entries that earlier steps of the writer's batch have added, less those that this step removes.
// They may land in one commit with it.
func promisedRows(ctx context.Context, counters scopes.Counters, removed []scopes.IndexedRow) []scopes.AddedRow {
	return slices.DeleteFunc(slices.Clone(counters.Newest), func(row scopes.AddedRow) bool {
		return slices.Contains(removed, row.IndexedRow) || !table.Promised(ctx, &indexEntry{ScopeID: counters.ScopeID, IndexedRow: row.IndexedRow})
	})
}

// landingRows returns the entries that the store's last commit added, which a read may still see only half of. The counters
// name them, but an earlier step of the batch may have overwritten that, so the counters as first read are asked too.
func landingRows(ctx context.Context, counters scopes.Counters) ([]scopes.AddedRow, error) {
	if !table.Written(ctx, &counters) {
		return counters.Newest, nil
	}
	original := scopes.Counters{ScopeID: counters.ScopeID}
	err := table.Original(ctx, &original)
	return slices.DeleteFunc(append(original.Newest, counters.Newest...), func(row scopes.AddedRow) bool {
		return table.Written(ctx, &indexEntry{ScopeID: counters.ScopeID, IndexedRow: row.IndexedRow})
	}), err
}

// noteIndexed updates the counters for a commit that changes the index.
func noteIndexed(counters *scopes.Counters, added []scopes.AddedRow, now time.Time) {
	if hasOnlyFormerList(*counters) {
		counters.FormerListUntil = now.Add(time.Hour) // the largest skew
	}
	counters.Newest = nil
	for _, row := range added {
		if row.List != transaction.FormerList {
			counters.Newest = append(counters.Newest, row)
		}
		if strings.HasPrefix(row.List, "#") && !slices.Contains(counters.Lists, row.List) {
			counters.Lists = append(counters.Lists, row.List)
		}
	}
}

// span is a stretch of time, with both its ends.
type span struct{ from, to time.Time }

func around(at time.Time, reach time.Duration) span { return span{at.Add(-reach), at.Add(reach)} }

func (s span) holds(at time.Time) bool { return !at.Before(s.from) && !at.After(s.to) }

func (s *Service) entries(ctx context.Context, scopeID string, amount int64, list string, within span) iter.Seq2[indexEntry, error] {
	return table.All[indexEntry](ctx, s.Table, table.Range{
		PK: indexPartition(scopeID, amount, list), From: table.TimeKey(within.from), To: table.TimeKeyEnd(within.to), Limit: 4,
	})
}

// search says which transaction to find in a list.
type search struct {
	list   string
	within span
	// skip, if set, spares reading the transactions of some entries.
	skip   func(indexEntry) bool
	accept func(*transaction.Transaction) bool
	// most, if set, is how many entries to look at before giving up.
	most int
}

// earliest returns the first transaction of an amount that the search accepts. It does not exist if there is none.
func (s *Service) earliest(ctx context.Context, counters scopes.Counters, amount int64, q search) (found transaction.Transaction, err error) {
	landing, err := landingRows(ctx, counters)
	if err != nil {
		return found, err
	}
	var read []scopes.IndexedRow
	readTo := table.TimeKeyEnd(q.within.to)
	for entry, err := range s.entries(ctx, counters.ScopeID, amount, q.list, q.within) {
		if err != nil {
			return found, err
		}
		read = append(read, entry.IndexedRow)
		if q.skip != nil && q.skip(entry) {
			continue
		}
		t := transaction.Transaction{ID: entry.TransactionID}
		if err := s.Table.Load(ctx, &t); err != nil {
			return found, err
		}
		if !t.Exists() || slices.Contains(landing, scopes.AddedRow{IndexedRow: entry.IndexedRow, Replaced: t.Version()}) {
			return found, table.ErrTorn // another writer's commit is half visible
		}
		if t.Counts() && t.ScopeID == counters.ScopeID && q.accept(&t) {
			found = t
		}
		if found.Exists() || len(read) == q.most {
			readTo = entry.At
			break
		}
	}
	for _, row := range landing {
		if !slices.Contains(read, row.IndexedRow) && row.Amount == amount && row.List == q.list && row.At >= table.TimeKey(q.within.from) && row.At < readTo {
			return found, table.ErrTorn // likewise
		}
	}
	return found, nil
}
