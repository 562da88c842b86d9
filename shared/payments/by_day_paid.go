package payments

import (
	"context"
	"time"

	"lunas/shared/books"
	"lunas/shared/platform/table"
)

// paidSales lists the sales by the time of their money.
const paidSales table.Sharded = "payments-paid"

// SalesByDayPaid selects a scope's paid sales, or every scope's if it is empty.
func SalesByDayPaid(scopeID string) table.Listing[Payment] {
	listing := table.Listing[Payment]{Index: table.IndexC, PKs: paidSales.Partitions()}
	if scopeID != "" {
		listing.Keep = func(p Payment) bool { return p.ScopeID == scopeID }
	}
	return listing
}

// Subledger adds the sales that were paid under 0.1.0 to the list by day paid.
var Subledger = books.Subledger{Backfill: books.BackfillFrom(Sales("", Paid),
	func(_ context.Context, _ *table.Table, p *Payment, _ time.Time) ([]table.Write, error) {
		if p.ListedAsPaid {
			return nil, nil
		}
		p.ListedAsPaid = true
		return []table.Write{table.Put(p)}, nil
	})}
