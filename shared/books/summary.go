package books

import (
	"context"

	"lunas/shared/platform/ids"
	"lunas/shared/platform/table"
)

const (
	daysPartition   = "books-days"
	monthsPartition = "books-months"
)

// Summary adds up the entries of one day and origin, or of one month and store. It is written with
// the entries that it counts, so reading the books costs the same however many a day had.
type Summary struct {
	table.Stored
	Period string `json:"period"` // 2026-03-13 or 2026-03
	Origin
	Totals
}

// Place implements table.Record. The summaries of a period and store lie together.
func (s *Summary) Place() table.Place {
	partition := daysPartition
	if s.Period == monthOf(s.Period) {
		partition = monthsPartition
	}
	return table.Place{Key: table.Key{PK: partition, SK: s.storeKey() + ids.Derived(s.Outlet, s.Cashier)}}
}

func (s *Summary) storeKey() string { return s.Period + "#" + s.ScopeID + "#" }

func monthOf(date string) string { return date[:len("2006-01")] }

// Days returns the summaries of the days from one date to another, both included, oldest first.
func (s *Service) Days(ctx context.Context, from, to string, within Origin) (days []Summary, err error) {
	if _, err := s.catchUp(ctx); err != nil {
		return nil, err
	}
	for day, err := range table.All[Summary](ctx, s.Table, during(daysPartition, from, to)) {
		if err != nil {
			return nil, err
		}
		if within.Covers(day.Origin) {
			days = append(days, day)
		}
	}
	return days, nil
}

// sumLines adds up the summaries in some ranges, of one store or of all.
// It lists the clearing account of every store that it meets, also one that is paid out in full.
func sumLines(ctx context.Context, t *table.Table, scopeID string, ranges ...table.Range) (Lines, error) {
	sum, within, stores := Lines{}, Origin{ScopeID: scopeID}, map[string]bool{}
	for _, r := range ranges {
		for summary, err := range table.All[Summary](ctx, t, r) {
			if err != nil {
				return nil, err
			}
			if within.Covers(summary.Origin) {
				sum.addAll(summary.Lines)
				stores[summary.ScopeID] = true
			}
		}
	}
	for id := range stores {
		if _, listed := sum[Clearing(id)]; !listed && id != "" {
			sum[Clearing(id)] = Amount{}
		}
	}
	return sum, nil
}

// linesThrough adds up all that was posted up to the end of a day: the months before it, and its month's days.
func linesThrough(ctx context.Context, t *table.Table, scopeID, date string) (Lines, error) {
	earlierMonths := table.Range{PK: monthsPartition, To: monthOf(date), Limit: 100} // that month's own keys are longer, and so sort later
	return sumLines(ctx, t, scopeID, earlierMonths, during(daysPartition, monthOf(date), date))
}
