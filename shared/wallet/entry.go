package wallet

import (
	"time"

	"lunas/shared/platform/clock"
	"lunas/shared/platform/table"
)

// EntryType is the kind of change that an entry records.
type EntryType string

// The types.
const (
	TopUpEntry      EntryType = "topup"
	HoldEntry       EntryType = "hold"
	CaptureEntry    EntryType = "capture"
	ReleaseEntry    EntryType = "release"
	AdjustmentEntry EntryType = "adjustment"
	RefundEntry     EntryType = "refund" // a refund into the wallet
	DebitEntry      EntryType = "debit"  // a top-up whose money went back
)

// Entry is one line of an account's ledger. It is never removed, and what it says never changes.
type Entry struct {
	table.Stored
	AccountKey   string    `json:"accountKey"`
	Seq          int64     `json:"seq"`
	Type         EntryType `json:"type"`
	Amount       int64     `json:"amount"` // negative only in an adjustment
	BalanceAfter int64     `json:"balanceAfter"`
	HeldAfter    int64     `json:"heldAfter"`
	DebtAfter    int64     `json:"debtAfter,omitzero"`
	Reference    string    `json:"reference"`
	SourceID     string    `json:"sourceId,omitempty"`    // the top-up, hold, order or refund
	Description  string    `json:"description,omitempty"` // what an order bought
	Reason       string    `json:"reason,omitempty"`
	KeyID        string    `json:"keyId,omitempty"` // who made an adjustment
	At           time.Time `json:"at"`
	// FiledAt replaces At in the entry's key if an earlier entry is dated in the future, by a clock that has since been set back.
	FiledAt time.Time `json:"filedAt,omitzero"`
	// Booked is set once the books have been told. Only an entry of 0.1.0 changes a balance without it.
	Booked bool `json:"booked,omitzero"`
}

// unbooked indexes, over all accounts, the entries that the books have yet to be told of.
const unbooked table.Sharded = "wallet-movements"

// Place implements table.Record.
func (e *Entry) Place() table.Place {
	filedAt := clock.Later(e.At, e.FiledAt)
	place := table.Place{Key: table.Key{PK: ledgerPartition(e.AccountKey), SK: table.TimeKey(filedAt) + table.NumberKey(e.Seq)}}
	if balance, _ := e.effect(); balance != 0 && !e.Booked {
		place.IndexA = table.Key{PK: unbooked.PartitionOf(e.AccountKey), SK: table.TimeKey(e.At) + table.NumberKey(e.Seq) + e.AccountKey}
	}
	return place
}

func ledgerPartition(accountKey string) string { return "account-ledger#" + accountKey }

// effect is what the entry adds to the account's balance less its debt, and to its held money.
func (e *Entry) effect() (balance, held int64) {
	switch e.Type {
	case HoldEntry:
		return 0, e.Amount
	case CaptureEntry:
		return -e.Amount, -e.Amount
	case ReleaseEntry:
		return 0, -e.Amount
	case DebitEntry:
		return -e.Amount, 0
	default:
		return e.Amount, 0
	}
}

// appliedTo returns an account's money after the entry. What is held stays in
// the balance, so any shortfall is debt, and whatever becomes free pays that first (R3).
func (e *Entry) appliedTo(balance, held, debt int64) (balanceAfter, heldAfter, debtAfter int64) {
	gained, heldMore := e.effect()
	worth := balance - debt + gained
	heldAfter = held + heldMore
	balanceAfter = max(worth, heldAfter)
	return balanceAfter, heldAfter, balanceAfter - worth
}

// post applies the entry to the account, and completes it as the ledger's next.
// It is the only code that changes an account's money.
func (a *Account) post(e Entry, now time.Time) *Entry {
	a.Balance, a.Held, a.Debt = e.appliedTo(a.Balance, a.Held, a.Debt)
	a.Seq++
	// The time in the keys never runs back, so a ledger is stored in the order of its numbers whatever the clocks say.
	a.MovedAt = clock.Later(a.MovedAt, now)
	e.AccountKey, e.Seq, e.At, e.BalanceAfter, e.HeldAfter, e.DebtAfter = a.Key, a.Seq, a.MovedAt, a.Balance, a.Held, a.Debt
	if clock.IsFuture(a.MovedAt, now) {
		e.At, e.FiledAt, a.FiledAheadUntil = now, a.MovedAt, a.MovedAt
	}
	return &e
}
