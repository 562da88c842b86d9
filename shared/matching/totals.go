package matching

import (
	"context"
	"time"

	"lunas/shared/platform/clock"
	"lunas/shared/platform/table"
)

// Sum is how many rows there were, and their rupiah.
type Sum struct {
	Count  int64 `json:"count"`
	Amount int64 `json:"amount"`
}

// QRISTotals sums the transactions of a day by their outcome.
type QRISTotals struct {
	Takings   Sum   `json:"takings" doc:"The settled rows and the counter sales, top-ups included, less any excess that is owed to a buyer."`
	Suffixes  int64 `json:"suffixes" doc:"The part of the takings above the prices."`
	Excess    int64 `json:"excess" doc:"What settled rows brought far above their prices, which is owed to the buyers."`
	Refunds   Sum   `json:"refunds" doc:"The refunded rows, on the day that their money came. They are not in the takings."`
	Inbox     Sum   `json:"inbox" doc:"The late, duplicate and unmatched rows."`
	Dismissed Sum   `json:"dismissed"`
}

// DayTotals sums the transactions timed from first to last, both included, by Jakarta date.
func (s *Service) DayTotals(ctx context.Context, first, last time.Time) (map[string]QRISTotals, error) {
	days := map[string]QRISTotals{}
	for _, outcome := range []Outcome{Settled, Sale, Refunded, Dismissed, Late, Duplicate, Unmatched} {
		for t, err := range table.All[Transaction](ctx, s.Table, table.Range{
			Index: table.IndexA, PK: transactionsPartition("", outcome), From: table.TimeKey(first), To: table.TimeKeyEnd(last), Limit: 1000,
		}) {
			if err != nil {
				return nil, err
			}
			days[clock.Date(t.Time)] = days[clock.Date(t.Time)].with(t)
		}
	}
	return days, nil
}

func (totals QRISTotals) with(t Transaction) QRISTotals {
	sum := &totals.Inbox
	switch t.Outcome {
	case Settled, Sale:
		sum = &totals.Takings
		sum.Amount -= t.Excess()
		totals.Excess += t.Excess()
		totals.Suffixes += t.Suffix()
	case Refunded:
		sum = &totals.Refunds
	case Dismissed:
		sum = &totals.Dismissed
	}
	sum.Count++
	sum.Amount += t.Amount
	return totals
}
