package wallet

import (
	"context"
	"slices"
	"strings"
	"time"

	"lunas/shared/books"
	"lunas/shared/payments"
	"lunas/shared/platform/outbox"
	"lunas/shared/platform/table"
)

// HoldNamed returns the hold that has that id, or that of the order which has, ready for table.Load.
func HoldNamed(id string) Hold {
	if rest, isOrder := strings.CutPrefix(id, "ord_"); isOrder {
		accountKey, _, _ := strings.Cut(rest, "_")
		return Hold{AccountKey: accountKey, ID: id, ForOrder: true}
	}
	return goodsHold(id)
}

// Refund credits a refund, which the entry describes. The caller books its money.
func (a *Account) Refund(e Entry, origin books.Origin, now time.Time) []table.Write {
	e.Type = RefundEntry
	return append(a.post(e, now).store(origin, e.KeyID, now), table.Put(a))
}

// Debit is the data of wallet.debited: the top-up whose money went back, and its entry in the ledger.
type Debit struct {
	Credit
	DebtAfter int64 `json:"debtAfter"`
}

// Refunded takes out of the wallet what has gone back of a top-up (R3), or puts back what a voided refund took.
func (s topUps) Refunded(ctx context.Context, p payments.Payment, takenBack int64) ([]table.Write, error) {
	if takenBack == 0 {
		return nil, nil
	}
	account, err := s.accountOf(ctx, p)
	if err != nil {
		return nil, err
	}
	if takenBack < 0 {
		entry := account.post(Entry{Type: AdjustmentEntry, Amount: -takenBack, Reference: p.Reference, SourceID: p.ID, Reason: "A refund of the top-up was voided."}, s.Now())
		return append(entry.store(books.Origin{ScopeID: p.ScopeID, Outlet: p.Outlet}, "", s.Now()), table.Put(&account)), nil
	}
	return append(s.debit(ctx, &account, p, takenBack), table.Put(&account)), nil
}

func (s topUps) debit(ctx context.Context, account *Account, p payments.Payment, amount int64) []table.Write {
	entry := account.post(Entry{Type: DebitEntry, Amount: amount, Reference: p.Reference, SourceID: p.ID}, s.Now())
	data := Debit{Credit{s.payments.View(ctx, p), entry.Amount, entry.Seq, entry.BalanceAfter}, entry.DebtAfter}
	return slices.Concat(
		outbox.Announce("wallet.debited", p.ScopeID, entry.At, data),
		entry.store(books.Origin{ScopeID: p.ScopeID, Outlet: p.Outlet}, "", s.Now()),
	)
}
