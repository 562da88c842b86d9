package wallet

import (
	"context"
	"time"

	"lunas/shared/books"
	"lunas/shared/payments"
	"lunas/shared/platform/table"
)

// store returns the writes that keep a ledger entry which changes a balance, and tell the books of it (B1).
func (e *Entry) store(origin books.Origin, keyID string, now time.Time) []table.Write {
	told := books.Entry{EffectiveAt: e.At, SourceID: e.SourceID, Reference: e.Reference, KeyID: keyID, Origin: origin}
	switch e.Type {
	case TopUpEntry:
		told.Count(books.WalletTopUps, e.Amount) // the lines are in the entry of the transaction that paid it
	case DebitEntry:
		told.Count(books.WalletDebits, e.Amount) // likewise
	case RefundEntry:
		told.Count(books.WalletRefunds, e.Amount) // the lines are in the refund's entry
	case CaptureEntry:
		told.Kind = books.KindCapture
		told.Transfer(books.Wallets, books.Sales, books.Rupiah(e.Amount))
		told.Count(books.WalletCaptured, e.Amount)
	case AdjustmentEntry:
		told.Kind = books.KindAdjustment
		told.Transfer(books.Adjustments, books.Wallets, books.Rupiah(e.Amount))
		told.Count(books.WalletAdjustments, e.Amount)
	}
	e.Booked = true
	return append(books.Record(told, now), table.Put(e))
}

// Subledger is the accounts and their ledgers, as the books read them.
var Subledger = books.Subledger{
	Backfill: books.BackfillFrom(table.Listing[Entry]{Index: table.IndexA, PKs: unbooked.Partitions()}, backfill),
	Balances: balances,
}

func backfill(ctx context.Context, t *table.Table, e *Entry, now time.Time) ([]table.Write, error) {
	if e.Booked {
		return nil, nil
	}
	var origin books.Origin
	if e.Type == TopUpEntry {
		topUp := payments.Payment{ID: e.SourceID}
		if err := t.Load(ctx, &topUp); err != nil {
			return nil, err
		}
		origin.ScopeID = topUp.ScopeID
	}
	return e.store(origin, e.KeyID, now), nil
}

func balances(ctx context.Context, t *table.Table, cursor string) (lines books.Lines, next string, err error) {
	roster, next, err := table.List[rosterLine](ctx, t, table.Listing[rosterLine]{PKs: []string{rosterPartition}, Cursor: cursor, Limit: books.StepItems})
	if err != nil {
		return nil, "", err
	}
	accounts, records := make([]Account, len(roster)), make([]table.Record, len(roster))
	for i, line := range roster {
		accounts[i] = AccountOf(line.AccountID)
		records[i] = &accounts[i]
	}
	err = t.Load(ctx, records...)
	for _, account := range accounts {
		lines.Add(books.Wallets, books.Rupiah(account.Debt-account.Balance))
	}
	return lines, next, err
}
