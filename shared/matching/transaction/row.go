package transaction

import (
	"slices"
	"strings"
	"time"

	"lunas/shared/platform/ids"
	"lunas/shared/platform/table"
)

// Row is one report of money, in Lunas's terms.
type Row struct {
	ProviderID string    `json:"providerId,omitempty"`
	Amount     int64     `json:"amount"`              // whole rupiah, not negative
	Fractional bool      `json:"fractional,omitzero"` // sen were left over, so it equals no total
	Currency   string    `json:"currency,omitempty"`  // empty means rupiah
	Time       time.Time `json:"time,omitzero"`       // zero if it could not be read
	Status     string    `json:"status,omitempty"`    // in the provider's spelling
	State      RowState  `json:"state,omitempty"`
	Issuer     string    `json:"issuer,omitempty"` // the payer's bank or wallet
	// Fee is what the provider says that it kept, in hundredths of a rupiah. It is nil if the source does not say.
	Fee *int64 `json:"fee,omitempty"`
	// RefundedSoFar is how many rupiah the source says have gone back in all, or zero if it gives no figure (R2).
	RefundedSoFar int64 `json:"refundedSoFar,omitzero"`
	// PartlyRefunded is set if the status says that only a part went back. Without RefundedSoFar, how much is unknown.
	PartlyRefunded bool `json:"partlyRefunded,omitzero"`
	// RefundRows are the refunds that the source lists one by one.
	RefundRows []RefundRow `json:"refundRows,omitempty"`
	// SaleUnseen is set if the source shows those but not their sale. Amount is then only their sum.
	SaleUnseen bool `json:"saleUnseen,omitzero"`
	// Text is what the source said in words. Without an id, it is part of what tells rows apart.
	Text string `json:"text,omitempty"`
	// Tag is the reporter's own id for a row that has no time. It stands in for one, so a retry is known however late it comes.
	Tag string `json:"tag,omitempty"`
	// NamesStore is set if a statement says that the row is of the store at which it is imported.
	NamesStore bool `json:"namesStore,omitzero"`
	// Doubtful is set if it is unclear whether this money came, or how much. The row waits for a person.
	Doubtful bool `json:"doubtful,omitzero"`
}

// RowState is what a provider's status is known to mean.
type RowState string

// A status that is empty or unknown counts as received (Q6).
const (
	RowReceived RowState = ""
	RowPending  RowState = "pending"
	RowFailed   RowState = "failed"
	RowRefunded RowState = "refunded"
)

// Compare orders the states in which one list may show one transaction. The greatest stands.
func (s RowState) Compare(other RowState) int {
	order := []RowState{RowPending, RowFailed, RowReceived, RowRefunded}
	return slices.Index(order, s) - slices.Index(order, other)
}

func (r Row) inRupiah() bool {
	return r.Currency == "" || r.Currency == "360" || strings.EqualFold(r.Currency, "IDR") || strings.EqualFold(r.Currency, "Rp")
}

// content leaves out the status, which may change.
func (r Row) content() string { return ids.Derived(table.NumberKey(r.Amount), r.Currency, r.Text) }

// Certain reports whether the source plainly calls the money received.
func (r Row) Certain() bool { return r.State == RowReceived && !r.Doubtful }

// IsMoney reports whether the row tells of rupiah that came, even if they have gone back.
func (r Row) IsMoney() bool {
	return r.inRupiah() && (r.State == RowReceived || r.State == RowRefunded)
}
