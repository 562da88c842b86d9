package transaction

import (
	"cmp"
	"slices"
	"strings"
	"time"

	"lunas/shared/platform/table"
	"lunas/shared/scopes"
)

// FormerList is the one list in which 0.1.0 kept all the rows of an amount.
const FormerList = ""

// AnyAmount is where pending rows, and a feed's doubtful ones, are listed. They can hold off an expiry (Q7).
// Unbacked confirmations are there too.
const AnyAmount = 0

// The marks that follow a source's name in the name of a list.
const (
	DoubtfulMark = "?"
	HadIDMark    = "+id"
)

// List names the list of the transaction's sources, as in "#feed#notification".
func (t *Transaction) List() string {
	names := make([]string, len(t.Sources))
	for i, s := range t.Sources {
		names[i] = "#" + s.Source
		if s.Doubtful && !t.Doubtful {
			names[i] += DoubtfulMark
		} else if s.HadID {
			names[i] += HadIDMark
		}
	}
	slices.Sort(names)
	return strings.Join(names, "")
}

// RepeatsList names the list of the rows that a source has reported with these words, and with neither id nor time.
func RepeatsList(s Source) string { return "=" + s.Source + "=" + s.Content }

// indexedRows returns the entries that the transaction should have.
func (t *Transaction) indexedRows() (rows []scopes.IndexedRow) {
	add := func(amount int64, list string, at time.Time) {
		rows = append(rows, scopes.IndexedRow{Amount: amount, List: list, At: table.TimeKey(at), TransactionID: t.ID})
	}
	if t.SameAs != "" || t.Outcome == "" {
		return nil
	}
	if t.Pending() || t.Unreadable() || t.Unbacked() {
		add(AnyAmount, FormerList, t.Time)
	}
	// An acquirer's store has no second source to look for a row, but its duplicates are sought after a reversal.
	if t.Pairable() && (!t.ReportedBy(AcquirerSource) || t.Outcome == Duplicate) {
		add(t.Amount, t.List(), t.Time)
	}
	for _, s := range t.Sources {
		if s.Content != "" && t.Outcome != Ignored {
			add(t.Amount, RepeatsList(s), cmp.Or(s.At, t.Time))
		}
	}
	return rows
}

// Reindex returns the entries that a revision adds to a scope's index, and those that it removes. Another scope's
// index is left alone, because its counters are not in the commit; readers check what each entry leads to.
func Reindex(scopeID string, r Revision) (added, removed []scopes.IndexedRow) {
	var before, after []scopes.IndexedRow
	if r.Before.ScopeID == scopeID {
		before = r.Before.indexedRows()
	}
	if r.After.ScopeID == scopeID {
		after = r.After.indexedRows()
	}
	return without(after, before), without(before, after)
}

// without returns the rows that are not among the others.
func without(rows, others []scopes.IndexedRow) []scopes.IndexedRow {
	return slices.DeleteFunc(slices.Clone(rows), func(row scopes.IndexedRow) bool { return slices.Contains(others, row) })
}

// Pending reports whether the provider has yet to say if the money came.
func (t *Transaction) Pending() bool { return t.State == RowPending }

// Unreadable reports whether it is a row of the feed whose amount or store a person has yet to make sense of.
func (t *Transaction) Unreadable() bool {
	return t.Doubtful && t.Outcome.InInbox() && t.Sources[0].Source == FeedSource
}
