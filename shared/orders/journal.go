package orders

import (
	"context"
	"time"

	"lunas/shared/books"
	"lunas/shared/platform/table"
)

// countSale returns the write that counts a completed order in the daily report. Its money is in the entry of its capture.
func countSale(at time.Time, price, cost int64, now time.Time) []table.Write {
	e := books.Entry{EffectiveAt: at}
	e.Count(books.OrdersCount, 1)
	e.Count(books.OrdersPrice, price)
	e.Count(books.OrdersCost, cost)
	return books.Record(e, now)
}

const earlySales table.Sharded = "order-sales"

// earlySale is how 0.1.0 kept a completed order for its report.
type earlySale struct {
	table.Stored
	OrderID string    `json:"orderId"`
	At      time.Time `json:"at"`
	Price   int64     `json:"price"`
	Cost    int64     `json:"cost"`
}

func (s *earlySale) Place() table.Place {
	return table.Place{Key: table.Key{PK: earlySales.PartitionOf(s.OrderID), SK: table.TimeKey(s.At) + s.OrderID}}
}

// Subledger moves the sales that 0.1.0 kept into the books.
var Subledger = books.Subledger{Backfill: books.BackfillFrom(table.Listing[earlySale]{PKs: earlySales.Partitions()},
	func(_ context.Context, _ *table.Table, s *earlySale, now time.Time) ([]table.Write, error) {
		return append(countSale(s.At, s.Price, s.Cost, now), table.Delete(s)), nil
	})}
