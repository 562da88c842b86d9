package invoices

import (
	"encoding/json"
	"slices"
	"time"

	"lunas/shared/books"
	"lunas/shared/payments"
	"lunas/shared/platform/table"
)

// Invoice is a bill with its tenders. Every change writes it at the version that was read,
// which puts its tenders, its attempts and its ending in a single order.
type Invoice struct {
	table.Stored
	ID        string `json:"id"`
	Reference string `json:"reference"`
	Status    Status `json:"status"`
	Amount    int64  `json:"amount"`

	// ScopeIDs are the stores that may take its QRIS, in order. If it is empty, all may.
	ScopeIDs     []string        `json:"scopeIds,omitempty"`
	MerchantName string          `json:"merchantName,omitempty"` // the first store's
	Description  string          `json:"description,omitempty"`
	Items        []InvoiceItem   `json:"items,omitempty"`
	Customer     InvoiceCustomer `json:"customer,omitzero"`
	AccountID    string          `json:"accountId,omitempty"`
	ReturnURL    string          `json:"returnUrl,omitempty"`
	WebhookID    string          `json:"webhookId,omitempty"`
	Metadata     json.RawMessage `json:"metadata,omitempty"`
	Origin       string          `json:"origin"` // where its link starts, for events
	payments.Till

	CreatedAt     time.Time `json:"createdAt"`
	ExpiresAt     time.Time `json:"expiresAt"`
	CancelAskedAt time.Time `json:"cancelAskedAt,omitzero"`
	EndedAt       time.Time `json:"endedAt,omitzero"` // when it left OPEN
	PaidAt        time.Time `json:"paidAt,omitzero"`

	Tenders []Tender `json:"tenders,omitempty"`
	// LastTender is the number of the newest tender, which may have left the list since.
	LastTender int      `json:"lastTender,omitzero"`
	Attempts   attempts `json:"attempts,omitzero"`
}

// InvoiceItem is one line of a bill.
type InvoiceItem struct {
	Name     string `json:"name" minLength:"1" maxLength:"200" doc:"Shown to the buyer."`
	Quantity int64  `json:"quantity,omitempty" minimum:"1" maximum:"1000000" doc:"1 by default."`
	Price    int64  `json:"price" minimum:"-1000000000" maximum:"1000000000" doc:"Of one, in rupiah. A discount is negative."`
}

// InvoiceCustomer is who a bill is for.
type InvoiceCustomer struct {
	Name  string `json:"name,omitempty" maxLength:"100" doc:"Shown on the buyer's page."`
	Email string `json:"email,omitempty" maxLength:"254" doc:"Kept for you. Lunas neither shows it to the buyer nor writes to it."`
	Phone string `json:"phone,omitempty" maxLength:"32" doc:"Likewise."`
}

// Place implements table.Record.
func (inv *Invoice) Place() table.Place {
	listed := table.TimeKey(inv.CreatedAt) + inv.ID
	place := table.Place{
		Key:    table.Key{PK: "invoice#" + inv.ID, SK: "invoice"},
		IndexA: table.Key{PK: statusPartition(inv.Status), SK: listed},
	}
	if inv.Outlet != "" {
		place.IndexB = table.Key{PK: outletPartition(inv.Outlet), SK: listed}
	}
	if inv.AccountID != "" {
		place.IndexC = table.Key{PK: accountPartition(inv.AccountID), SK: listed}
	}
	return place
}

func statusPartition(status Status) string     { return "invoice-list#" + string(status) }
func outletPartition(outlet string) string     { return "invoice-list#outlet#" + outlet }
func accountPartition(accountID string) string { return "invoice-list#account#" + accountID }

// clone returns a copy that can be changed without changing inv.
func (inv *Invoice) clone() Invoice {
	next := *inv
	next.Tenders = slices.Clone(inv.Tenders)
	next.Attempts.Live, next.Attempts.Recent = slices.Clone(inv.Attempts.Live), slices.Clone(inv.Attempts.Recent)
	return next
}

// homeScopeID is the store to which the invoice belongs in reports, in events and for a confined key.
func (inv *Invoice) homeScopeID() string {
	if len(inv.ScopeIDs) == 0 {
		return ""
	}
	return inv.ScopeIDs[0]
}

func (inv *Invoice) bookedAt() books.Origin {
	return books.Origin{ScopeID: inv.homeScopeID(), Outlet: inv.Outlet, Cashier: inv.Cashier}
}

// Due is what no tender covers. Points whose outcome is unknown keep their place.
func (inv *Invoice) Due() int64 {
	due := inv.Amount
	for _, t := range inv.Tenders {
		if t.Status.stands() {
			due -= t.Amount
		}
	}
	return due
}
