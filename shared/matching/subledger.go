package matching

import (
	"context"
	"time"

	"lunas/shared/books"
	"lunas/shared/payments"
	"lunas/shared/platform/table"
)

// Subledger is the transactions, as the books read them.
var Subledger = books.Subledger{Backfill: books.BackfillFrom(withMoney(), backfill), Balances: balances}

// withMoney lists every transaction that may be in the books.
func withMoney() table.Listing[Transaction] {
	listing := table.Listing[Transaction]{Index: table.IndexA}
	for _, outcome := range outcomes {
		if outcome != Ignored {
			listing.PKs = append(listing.PKs, transactionsPartition("", outcome))
		}
	}
	return listing
}

func backfill(ctx context.Context, items *table.Table, t *Transaction, now time.Time) ([]table.Write, error) {
	if t.Booking.Told {
		return nil, nil
	}
	if err := t.recallPayment(ctx, items); err != nil {
		return nil, err
	}
	t.Booking.Told = true
	return append(books.Correct(nil, t.story(), now), table.Put(t)), nil // as it was read, so it does not race the writer
}

// recallPayment fills in the booking of a transaction that 0.1.0 stored, if it settled a payment.
func (t *Transaction) recallPayment(ctx context.Context, items *table.Table) error {
	if t.Outcome != Settled && t.Outcome != Refunded {
		return nil
	}
	p := payments.Payment{ID: t.PaymentID}
	if err := items.Load(ctx, &p); err != nil {
		return err
	}
	if t.Outcome == Settled || p.TransactionID == t.ID {
		t.Booking.Stood = Settled
		t.notePaid(p, true)
	}
	return nil
}

// balances restates B3 from the transactions' outcomes. It does not use their stories, which it is there to check.
func balances(ctx context.Context, items *table.Table, cursor string) (lines books.Lines, next string, err error) {
	listing := withMoney()
	listing.Cursor, listing.Limit = cursor, books.StepItems
	transactions, next, err := table.List[Transaction](ctx, items, listing)
	for _, t := range transactions {
		if !t.came() || t.Outcome == Reversed {
			continue
		}
		clearing := books.Clearing(t.ScopeID)
		if t.Outcome != Refunded {
			lines.Add(clearing, books.Rupiah(t.Amount))
		}
		if t.Fee != nil {
			lines.Add(clearing, books.Sen(-*t.Fee))
		}
		if t.Outcome.InInbox() {
			lines.Add(books.Unapplied, books.Rupiah(-t.Amount))
		} else if t.Outcome == Settled {
			lines.Add(books.Unapplied, books.Rupiah(-t.Excess()))
		}
	}
	return lines, next, err
}
