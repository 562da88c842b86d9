package matching

import (
	"context"
	"time"

	"lunas/shared/books"
	"lunas/shared/matching/transaction"
	"lunas/shared/payments"
	"lunas/shared/platform/table"
	"lunas/shared/refunds/refund"
)

// Subledger is the transactions, as the books read them.
var Subledger = books.Subledger{Backfill: books.BackfillFrom(withMoney(), backfill), Balances: balances}

// withMoney lists every transaction that may be in the books.
func withMoney() table.Listing[transaction.Transaction] {
	listing := table.Listing[transaction.Transaction]{Index: table.IndexA}
	for _, outcome := range transaction.Outcomes {
		if outcome != transaction.Ignored {
			listing.PKs = append(listing.PKs, transaction.AllTransactions(outcome).Partitions()...)
		}
	}
	return listing
}

func backfill(ctx context.Context, items *table.Table, t *transaction.Transaction, now time.Time) (writes []table.Write, err error) {
	if t.Booking.Told {
		return nil, nil
	}
	if err := recallPayment(ctx, items, t); err != nil {
		return nil, err
	}
	if t.Outcome == transaction.Refunded {
		writes, err = recallRefund(ctx, items, t, now)
		if err != nil {
			return nil, err
		}
	}
	t.Booking.Told = true
	writes = append(writes, books.Correct(nil, t.Story(), now)...)
	return append(writes, table.Put(t)), nil // as it was read, so it does not race the writer
}

// recallPayment fills in the booking of a transaction that 0.1.0 stored, if it settled a payment.
func recallPayment(ctx context.Context, items *table.Table, t *transaction.Transaction) error {
	if t.Outcome != transaction.Settled && t.Outcome != transaction.Refunded {
		return nil
	}
	p := payments.Payment{ID: t.PaymentID}
	if err := items.Load(ctx, &p); err != nil {
		return err
	}
	if t.Outcome == transaction.Settled || p.TransactionID == t.ID {
		t.Booking.Stood = transaction.Settled
		t.NotePaid(p, true)
	}
	return nil
}

// balances restates B3 from the transactions' outcomes. It does not use their stories, which it is there to check.
func balances(ctx context.Context, items *table.Table, cursor string) (lines books.Lines, next string, err error) {
	listing := withMoney()
	listing.Cursor, listing.Limit = cursor, books.StepItems
	transactions, next, err := table.List[transaction.Transaction](ctx, items, listing)
	for _, t := range transactions {
		clearing := books.Clearing(t.ScopeID)
		lines.Add(clearing, books.Rupiah(-t.SumOfRefunds(func(r transaction.RefundBrief) bool { return r.Method == refund.Provider && !r.Pending })))
		if !t.Came() || t.Outcome == transaction.Reversed {
			continue
		}
		lines.Add(clearing, books.Rupiah(t.Amount))
		if t.Fee != nil {
			lines.Add(clearing, books.Sen(-*t.Fee))
		}
		if t.Outcome.InInbox() {
			lines.Add(books.Unapplied, books.Rupiah(t.Refunded()-t.Amount))
		} else if t.Outcome == transaction.Settled {
			lines.Add(books.Unapplied, books.Rupiah(-max(0, t.Excess()+t.RefundedFirst-t.Refunded())))
		}
	}
	return lines, next, err
}
