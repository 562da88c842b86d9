package scopes

import (
	"time"

	"lunas/shared/platform/clock"
	"lunas/shared/platform/table"
)

// Counters sums up a scope's payments. It is written with each change of a
// payment's status and each change to the amount index, so those commits exclude each other.
type Counters struct {
	table.Stored
	ScopeID     string    `json:"scopeId"`
	Issued      int64     `json:"issued"`
	Pending     int       `json:"pending"`
	LastEndedAt time.Time `json:"lastEndedAt,omitzero"`
	// The latest of each kind of moment that keeps a total from being free.
	QuarantineEnds time.Time `json:"quarantineEnds,omitzero"`
	PaidRestFrom   time.Time `json:"paidRestFrom,omitzero"`
	UnpaidRestFrom time.Time `json:"unpaidRestFrom,omitzero"`
	// ShortAt is when a payment last found no free total, and ShortPrice is its price.
	ShortAt    time.Time `json:"shortAt,omitzero"`
	ShortPrice int64     `json:"shortPrice,omitzero"`
	// Lists names the sets of sources that the amount index has a list for.
	Lists []string `json:"lists,omitempty"`
	// FormerListUntil is after the last row that 0.1.0 indexed.
	FormerListUntil time.Time `json:"formerListUntil,omitzero"`
	// Newest lets a reader of the amount index notice that it saw only part of the last commit.
	Newest []AddedRow `json:"newest,omitempty"`
	// NoCodes is set while a person is told that the store's acquirer made no code for its latest payment.
	NoCodes bool `json:"noCodes,omitzero"`
	// Closed repeats Scope.Archived, so that an issue and an archive conflict on this item.
	Closed bool `json:"closed,omitzero"`
}

// IndexedRow names an entry of the scope's amount index.
type IndexedRow struct {
	Amount        int64  `json:"amount"`
	List          string `json:"list,omitempty"`
	At            string `json:"at"` // as table.TimeKey spells it
	TransactionID string `json:"transactionId"`
}

// AddedRow is an entry that a commit has added.
type AddedRow struct {
	IndexedRow
	// Replaced is the version that its transaction had before that commit, if it had one.
	Replaced string `json:"replaced,omitempty"`
}

// Place implements table.Record.
func (c *Counters) Place() table.Place { return table.Place{Key: scopeKey(c.ScopeID, "tally")} }

// Cumulative implements table.Cumulative, so that a scope's commands can share a commit.
func (*Counters) Cumulative() {}

// quietFrom is when the last total that has left the live set is free again.
func (c *Counters) quietFrom(settings Settings) time.Time {
	if settings.ReuseAfterSeconds == 0 {
		return c.QuarantineEnds
	}
	rests := clock.Later(c.PaidRestFrom, c.UnpaidRestFrom).Add(settings.Rest())
	return clock.Later(c.QuarantineEnds, rests)
}
