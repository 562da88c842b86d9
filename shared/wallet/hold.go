package wallet

import (
	"cmp"
	"fmt"
	"time"

	"lunas/shared/books"
	"lunas/shared/platform/reject"
	"lunas/shared/platform/table"
)

// HoldStatus is where a hold stands.
type HoldStatus string

// The statuses. Captured and Released are final.
const (
	Held     HoldStatus = "held"
	Captured HoldStatus = "captured"
	Released HoldStatus = "released"
)

// Hold is money set aside until it is captured or released. It is
// written on the condition that it is as it was read, so it ends once (W2).
type Hold struct {
	table.Stored
	AccountKey   string     `json:"accountKey"`
	ID           string     `json:"id"` // an order's hold has the order's
	ForOrder     bool       `json:"forOrder,omitzero"`
	Reference    string     `json:"reference"`
	Description  string     `json:"description,omitempty"` // for its entries
	Status       HoldStatus `json:"status"`
	Amount       int64      `json:"amount"`
	Captured     int64      `json:"captured,omitzero"`
	Refunded     int64      `json:"refunded,omitzero"` // of what was captured
	CreatedAt    time.Time  `json:"createdAt"`
	ExpiresAt    time.Time  `json:"expiresAt,omitzero"` // zero for an order's hold
	EndedAt      time.Time  `json:"settledAt,omitzero"`
	KeyID        string     `json:"keyId,omitempty"` // who placed it
	books.Origin            // where its capture counts
	// The account's Seq once the hold was placed and once it ended, which tell whether it was open at any entry.
	PlacedSeq int64 `json:"placedSeq"`
	EndedSeq  int64 `json:"settledSeq,omitzero"`
}

// Place implements table.Record.
func (h *Hold) Place() table.Place {
	kind := "goods#"
	if h.ForOrder {
		kind = "order#"
	}
	return table.Place{Key: table.Key{PK: holdsPartition(h.AccountKey), SK: kind + h.ID}}
}

func holdsPartition(accountKey string) string { return "account-holds#" + accountKey }

// ManagedHold returns the hold of an order or an invoice's tender, ready for table.Load;
// the account need not be loaded yet. It never expires, and /api/holds cannot reach it.
// A new one need not be loaded, since its write requires it to be absent.
func (a *Account) ManagedHold(id string) Hold {
	return Hold{AccountKey: a.Key, ID: id, ForOrder: true}
}

// Hold sets the amount aside under a new hold, or rejects with ErrInsufficient.
//
// Hold, Capture and Release each change a and h, and return up to five writes that
// include both: call one of them per commit, and load both again if it is lost.
func (a *Account) Hold(h *Hold, amount int64, reference string, now time.Time) ([]table.Write, error) {
	if h.Exists() {
		return nil, fmt.Errorf("hold %s has just been placed: %w", h.ID, table.ErrTorn)
	}
	if amount < 1 || amount > MaxAmount {
		return nil, amountOutside(1, MaxAmount, amount)
	}
	if err := a.checkAvailable(amount); err != nil {
		return nil, err
	}
	h.Reference, h.Status, h.Amount, h.CreatedAt = reference, Held, amount, now
	entry := a.post(h.entry(HoldEntry, amount), now)
	h.PlacedSeq = a.Seq
	return []table.Write{table.Put(a), table.Put(h), table.Put(entry)}, nil
}

// Capture takes the amount, which for an order is h.Amount, and frees the rest of the hold.
// A hold that has ended is rejected with ErrHoldEnded.
func (a *Account) Capture(h *Hold, amount int64, now time.Time) ([]table.Write, error) {
	if h.Status == Held && (amount < 1 || amount > h.Amount) {
		return nil, reject.Field("amount", "capture_outside_hold", "expected 1 to {held}, which is what is held, not {amount}", h.Amount, amount)
	}
	return a.end(h, Captured, amount, now)
}

// Release frees the whole hold. A hold that has ended is rejected with ErrHoldEnded.
func (a *Account) Release(h *Hold, now time.Time) ([]table.Write, error) {
	return a.end(h, Released, 0, now)
}

func (a *Account) end(h *Hold, as HoldStatus, captured int64, now time.Time) ([]table.Write, error) {
	switch {
	case h.Status == Captured || h.Status == Released:
		return nil, holdEnded(h.ID, h.Status, h.Amount, h.Captured)
	case h.Status != Held || a.Held < h.Amount:
		return nil, fmt.Errorf("hold %s does not agree with its account: %w", h.ID, table.ErrTorn)
	}
	writes := []table.Write{table.Put(a), table.Put(h)}
	if captured > 0 {
		writes = append(writes, a.post(h.entry(CaptureEntry, captured), now).store(h.Origin, h.KeyID, now)...)
	}
	if rest := h.Amount - captured; rest > 0 {
		writes = append(writes, table.Put(a.post(h.entry(ReleaseEntry, rest), now)))
	}
	h.Status, h.Captured, h.EndedAt, h.EndedSeq = as, captured, now, a.Seq
	return writes, nil
}

func (h *Hold) entry(kind EntryType, amount int64) Entry {
	return Entry{Type: kind, Amount: amount, Reference: h.Reference, Description: h.Description, SourceID: h.ID}
}

func holdEnded(id string, status HoldStatus, held, captured int64) error {
	return ErrHoldEnded.Because("hold_ended", "hold {id} has already been {status}, for Rp{amount}", id, status, cmp.Or(captured, held))
}

func amountOutside(least, most, amount int64) error {
	return reject.Field("amount", "amount_out_of_range", "expected {min} to {max}, not {amount}", least, most, amount)
}
