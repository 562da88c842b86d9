package invoices

import (
	"fmt"
	"slices"
	"time"

	"lunas/shared/points/cp"
)

// TenderType is a way to pay part of an invoice.
type TenderType string

// The types.
const (
	Points TenderType = "points"
	Wallet TenderType = "wallet"
	QRIS   TenderType = "qris"
)

// TenderStatus is where a tender stands.
type TenderStatus string

// The statuses. Only points are ever pending, returning or failed.
const (
	pending   TenderStatus = "pending"   // the AS/400 may have deducted them
	held      TenderStatus = "held"      // set aside, and can still be undone
	captured  TenderStatus = "captured"  // part of a paid invoice
	returning TenderStatus = "returning" // undone, and its void is not finished
	returned  TenderStatus = "returned"
	// failed points were not deducted. A repeat of their request may yet be under way, so they are voided before they leave the list.
	failed TenderStatus = "failed"
)

// stands reports whether such a tender counts towards the amount.
func (s TenderStatus) stands() bool { return s == pending || s == held || s == captured }

func (s TenderStatus) awaitsVoid() bool { return s == returning || s == failed }

// Tender is one part of what pays an invoice. An attempt at QRIS becomes one only when it is paid.
type Tender struct {
	Number    int          `json:"number"`
	Type      TenderType   `json:"type"`
	Reference string       `json:"reference"`
	Status    TenderStatus `json:"status"`
	Amount    int64        `json:"amount"` // in rupiah
	At        time.Time    `json:"at"`     // when it was last asked for

	AccountID string    `json:"accountId,omitempty"`
	MemberID  string    `json:"memberId,omitempty"`
	CP        cp.Amount `json:"cp,omitzero"`
	PaymentID string    `json:"paymentId,omitempty"`

	// Refunded includes OpenReturns. What has gone back of QRIS is kept by its transaction instead.
	Refunded    int64          `json:"refunded,omitzero"`
	Returns     int            `json:"returns,omitzero"` // how many refunds its points have had
	OpenReturns []pointsReturn `json:"openReturns,omitempty"`
}

// owed reports whether any of its points are on their way back.
func (t Tender) owed() bool { return t.Status.awaitsVoid() || len(t.OpenReturns) > 0 }

// undo gives the tender up, if it stands. A hold is released in the same commit; points take a void.
func (t *Tender) undo() {
	switch {
	case !t.Status.stands():
	case t.Type == Points:
		t.Status = returning
	default:
		t.Status = returned
	}
}

// idOf is the id of a tender's hold, or the reference of its deduction. A number is never used twice.
func (inv *Invoice) idOf(t Tender) string { return fmt.Sprint(inv.ID, "_", t.Number) }

// add appends a tender under the next number, and returns it.
func (inv *Invoice) add(t Tender) Tender {
	inv.LastTender++
	t.Number = inv.LastTender
	inv.Tenders = append(inv.Tenders, t)
	return t
}

// tender returns the one with that number, or nil.
func (inv *Invoice) tender(number int) *Tender {
	return inv.find(func(t Tender) bool { return t.Number == number })
}

// tenderUnder returns the one that a request with that reference made, or nil.
func (inv *Invoice) tenderUnder(reference string) *Tender {
	return inv.find(func(t Tender) bool { return t.Reference == reference && t.Type != QRIS && t.Status != failed })
}

func (inv *Invoice) find(is func(Tender) bool) *Tender {
	at := slices.IndexFunc(inv.Tenders, is)
	if at < 0 {
		return nil
	}
	return &inv.Tenders[at]
}

func (inv *Invoice) remove(number int) {
	inv.Tenders = slices.DeleteFunc(inv.Tenders, func(t Tender) bool { return t.Number == number })
}

func (inv *Invoice) hasPending() bool {
	return inv.find(func(t Tender) bool { return t.Status == pending }) != nil
}
