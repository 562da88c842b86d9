package books

import (
	"time"

	"lunas/shared/platform/clock"
	"lunas/shared/platform/table"
)

// head is the state of the journal. Every posting and every closing writes it at
// the version that was read, which puts them in one order. Recording never touches it.
type head struct {
	table.Stored
	Entries int64 `json:"entries"` // the number of the last one
	// Turnover adds up the debits of all entries, so that a verification can tell how much moved while it ran.
	Turnover Amount   `json:"turnover"`
	Closing  closing  `json:"closing,omitzero"`
	Backfill backfill `json:"backfill,omitzero"`
}

func (h *head) Place() table.Place { return table.Place{Key: table.Key{PK: "books", SK: "head"}} }

// dateOf returns the day on which money that moved then is posted now: its own, or else the first open one (B2).
func (h *head) dateOf(effectiveAt time.Time) string {
	if date := clock.Date(effectiveAt); date > h.Closing.Through {
		return date
	}
	return addDays(h.Closing.Through, 1)
}

// addDays counts from a date that is known to be valid.
func addDays(date string, days int) string {
	day, _ := time.Parse(time.DateOnly, date)
	return day.AddDate(0, 0, days).Format(time.DateOnly)
}

const journalPartition = "books-journal"

// page holds the entries of one day that were posted together. It never changes.
type page struct {
	table.Stored
	Date    string   `json:"date"`
	Entries []posted `json:"entries"`
}

// posted is an entry with its place in the journal. The numbers start at 1 and have no gaps.
type posted struct {
	Number int64 `json:"number"`
	Entry
}

func (p *page) Place() table.Place {
	return table.Place{Key: table.Key{PK: journalPartition, SK: p.Date + "#" + table.NumberKey(p.Entries[0].Number)}}
}

// during returns the range of a partition whose sort keys start with a date, or a month. An empty end is open.
func during(partition, from, to string) table.Range {
	r := table.Range{PK: partition, From: from, Limit: 100}
	if to != "" {
		r.To = to + "~"
	}
	return r
}
