package wallet

import (
	"time"

	"lunas/shared/platform/actor"
	"lunas/shared/platform/ids"
	"lunas/shared/platform/reject"
	"lunas/shared/platform/table"
)

// Bounds on money, in rupiah. They keep every sum far inside an int64, and exact in JavaScript.
const (
	// MaxAmount is the most that one hold or adjustment moves.
	MaxAmount = 1_000_000_000_000
	// maxBalance stops adjustments only: a top-up that has been paid is always credited.
	maxBalance = 1000 * MaxAmount
)

// The codes with which the wallet rejects, besides the shared ones.
const (
	ErrInsufficient reject.Code = "INSUFFICIENT"
	ErrHoldEnded    reject.Code = "ALREADY_SETTLED"
)

// Account is one customer's money. Every change writes it at the version that
// was read, which puts the changes of one account in a single order.
type Account struct {
	table.Stored
	Key       string    `json:"key"` // AccountKey(ID)
	ID        string    `json:"id"`  // the merchant's own text
	Name      string    `json:"name,omitempty"`
	CreatedAt time.Time `json:"createdAt"`

	Balance int64 `json:"balance"`
	Held    int64 `json:"held"`
	// Debt is what went back of top-ups after it had been spent or held. While there is any, nothing is available (R3).
	Debt int64 `json:"debt,omitzero"`
	// Seq is the number of the ledger's last entry, and MovedAt the time under which it is filed.
	Seq     int64     `json:"seq"`
	MovedAt time.Time `json:"movedAt,omitzero"`
	// FiledAheadUntil is the latest FiledAt of any entry, or zero if none has one.
	FiledAheadUntil time.Time `json:"filedAheadUntil,omitzero"`
}

// AccountKey stands for an account's id in table keys and in other ids: 26 characters of a-z and 2-7.
// An id that carries it lets its object and the account be loaded in one call.
func AccountKey(id string) string { return ids.Derived("account", id) }

// AccountOf returns the account with that id, ready for table.Load.
func AccountOf(id string) Account { return Account{Key: AccountKey(id), ID: id} }

// AccountAt returns the account with that key, ready for table.Load.
func AccountAt(key string) Account { return Account{Key: key} }

// Place implements table.Record.
func (a *Account) Place() table.Place {
	return table.Place{Key: table.Key{PK: "account#" + a.Key, SK: "account"}}
}

// Available is what the customer may still spend (W1).
func (a *Account) Available() int64 { return a.Balance - a.Held }

// VisibleTo returns NOT_FOUND if the loaded account does not exist, and the very same if it is another customer's.
func (a *Account) VisibleTo(by actor.Actor) error {
	if !a.Exists() || !MaySee(by, a.ID) {
		return reject.Missing("account", a.ID)
	}
	return nil
}

// MaySee reports whether an actor whose role allows the call may see what belongs to
// the account. If not, answer as if the object did not exist (X1).
func MaySee(by actor.Actor, accountID string) bool {
	return by.Role != actor.Customer || by.AccountID == accountID
}

// ListedAccount returns the account that a list is of, given the one that was
// asked for: a customer's own, or "" for every account. Another customer's is NOT_FOUND.
func ListedAccount(by actor.Actor, asked string) (string, error) {
	switch {
	case asked == "":
		return by.AccountID, nil
	case MaySee(by, asked):
		return asked, nil
	default:
		return "", reject.Missing("account", asked)
	}
}

func (a *Account) checkAvailable(amount int64) error {
	if amount > a.Available() {
		return ErrInsufficient.Because("insufficient_balance", "the account has Rp{available} available, and this needs Rp{needed}", a.Available(), amount)
	}
	return nil
}
