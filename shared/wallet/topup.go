package wallet

import (
	"context"
	"fmt"
	"slices"
	"time"

	"lunas/shared/books"
	"lunas/shared/payments"
	"lunas/shared/platform/clock"
	"lunas/shared/platform/outbox"
	"lunas/shared/platform/reject"
	"lunas/shared/platform/table"
)

// topUpCounters counts what an account takes of the store's totals. It is written
// with each top-up and each ending, so the limits hold however requests race.
type topUpCounters struct {
	table.Stored
	AccountKey string `json:"accountKey"`
	Open       int    `json:"open"`
	// Unpaid holds, in Unix milliseconds, when each recent top-up that has not been paid was made. The daily limit bounds it.
	Unpaid []int64 `json:"unpaid"`
}

func (t *topUpCounters) Place() table.Place {
	return table.Place{Key: table.Key{PK: "account#" + t.AccountKey, SK: "topups"}}
}

// count adds a new top-up, unless the account has reached a limit.
func (t *topUpCounters) count(createdAt time.Time, terms Terms) error {
	// An unpaid total rests for a day, so the day is any 24 hours and does not start afresh at midnight.
	t.Unpaid = slices.DeleteFunc(t.Unpaid, func(at int64) bool { return !clock.IsRecent(time.UnixMilli(at), createdAt, 24*time.Hour) })
	switch {
	case t.Open >= terms.MaxOpenTopUps:
		return reject.LimitReached.Because("too_many_open_topups",
			"the account has {count} open top-ups, and maxOpenTopups is {limit}; pay or cancel one", t.Open, terms.MaxOpenTopUps)
	case len(t.Unpaid) >= terms.MaxUnpaidTopUpsPerDay:
		return reject.LimitReached.Because("too_many_unpaid_topups",
			"the account has left {count} top-ups unpaid in 24 hours, and maxUnpaidTopupsPerDay is {limit}", len(t.Unpaid), terms.MaxUnpaidTopUpsPerDay)
	}
	t.Open, t.Unpaid = t.Open+1, append(t.Unpaid, createdAt.UnixMilli())
	return nil
}

// end records that a top-up has ended, or that one which had ended is now paid.
func (t *topUpCounters) end(was payments.Status, p payments.Payment) {
	if was.Live() {
		t.Open--
	}
	// One that failed was never given a total, so it took nothing from the store.
	if i := slices.Index(t.Unpaid, p.CreatedAt.UnixMilli()); i >= 0 && (p.Status == payments.Paid || p.Status == payments.Failed) {
		t.Unpaid = slices.Delete(t.Unpaid, i, i+1)
	}
}

// credit adds a paid top-up: what was asked for, without the unique offset, or less if a person accepted less (W3).
func (a *Account) credit(p payments.Payment, now time.Time) *Entry {
	return a.post(Entry{Type: TopUpEntry, Amount: p.PriceIn(p.PaidAmount), Reference: p.Reference, SourceID: p.ID}, now)
}

// Credit is the data of wallet.credited: the top-up, and its entry in the ledger.
type Credit struct {
	payments.PaymentView
	Amount       int64 `json:"amount"`
	Seq          int64 `json:"seq"`
	BalanceAfter int64 `json:"balanceAfter"`
}

const topUpPurpose = "topup"

// topUps is the payments.Purpose whose owner is an account.
type topUps struct{ *Service }

// TopUps returns the purpose of the payments that CreateTopUp makes.
func (s *Service) TopUps() payments.Purpose { return topUps{s} }

func (topUps) Name() string { return topUpPurpose }

// Admission checks the limits. Only a new reference comes to it, so a repeat is answered whatever they have become.
func (topUps) Admission(accountID string) payments.Admission {
	settings, counters := DefaultSettings(), topUpCounters{AccountKey: AccountKey(accountID)}
	return payments.Admission{
		Reads: []table.Record{&settings, &counters},
		Admit: func(p payments.Payment) ([]table.Write, error) {
			if err := settings.checkTopUp(p.Amount); err != nil {
				return nil, err
			}
			return []table.Write{table.Put(&counters)}, counters.count(p.CreatedAt, settings.Terms)
		},
	}
}

// Accepts takes any money, since a top-up that has been paid is always credited.
func (topUps) Accepts(context.Context, payments.Payment) error { return nil }

// PaidBy names no payment, since an account takes any number of top-ups.
func (topUps) PaidBy(context.Context, string) (string, error) { return "", nil }

// Ended credits a paid top-up. A payment becomes PAID in one
// commit only, and the credit is part of that commit, so it happens exactly once.
func (s topUps) Ended(ctx context.Context, was payments.Status, p payments.Payment) ([]table.Write, error) {
	counters := topUpCounters{AccountKey: AccountKey(p.AccountID)}
	account, err := s.accountOf(ctx, p, &counters)
	if err != nil {
		return nil, err
	}
	counters.end(was, p)
	if p.Status != payments.Paid {
		return []table.Write{table.Put(&counters)}, nil
	}
	entry := account.credit(p, s.Now())
	announce := outbox.Announce("wallet.credited", p.ScopeID, entry.At, Credit{s.payments.View(ctx, p), entry.Amount, entry.Seq, entry.BalanceAfter})
	stored := entry.store(books.Origin{ScopeID: p.ScopeID, Outlet: p.Outlet}, "", s.Now())
	if p.TakenBack > 0 { // its money was first seen partly refunded
		stored = append(stored, s.debit(ctx, &account, p, p.TakenBack)...)
	}
	return slices.Concat(announce, stored, []table.Write{table.Put(&counters), table.Put(&account)}), nil
}

// accountOf loads a top-up's account, and any other records in the same call.
func (s topUps) accountOf(ctx context.Context, p payments.Payment, others ...table.Record) (Account, error) {
	account := AccountOf(p.AccountID)
	err := s.Table.Load(ctx, append(others, &account)...)
	if err == nil && !account.Exists() {
		err = fmt.Errorf("the account of top-up %s is missing", p.ID)
	}
	return account, err
}
