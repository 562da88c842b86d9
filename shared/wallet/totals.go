package wallet

import (
	"context"
	"errors"
	"fmt"
	"time"

	"lunas/shared/platform/clock"
	"lunas/shared/platform/table"
)

// maxDayTotal is far enough below the largest int64 that one more entry cannot overflow it.
const maxDayTotal = 1000 * maxBalance

// Totals sums one day's entries of each type that changes a balance, over all accounts.
type Totals struct {
	TopUps      int64 `json:"topUps" doc:"What was credited."`
	Captured    int64 `json:"captured" doc:"What customers spent, on orders and on goods."`
	Adjustments int64 `json:"adjustments" doc:"Signed."`
}

// DayTotals sums the entries made from first to last, both included, by Jakarta date ("2026-03-13").
// A zero time leaves that end open, and a day without entries is absent. It reads an index of
// those entries alone, which may lag by a moment.
func (s *Service) DayTotals(ctx context.Context, first, last time.Time) (map[string]Totals, error) {
	var overflow error
	days := map[string]Totals{}
	err := table.Walk(ctx, s.Table, table.IndexA, movements, first, last, func(entry *Entry) {
		date := clock.Date(entry.At)
		day := days[date]
		switch entry.Type {
		case TopUpEntry:
			day.TopUps += entry.Amount
		case CaptureEntry:
			day.Captured += entry.Amount
		case AdjustmentEntry:
			day.Adjustments += entry.Amount
		}
		if max(day.TopUps, day.Captured, day.Adjustments, -day.Adjustments) > maxDayTotal {
			overflow = fmt.Errorf("a wallet total of %s is over %d", date, maxDayTotal)
		}
		days[date] = day
	})
	return days, errors.Join(err, overflow)
}
