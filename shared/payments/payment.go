package payments

import (
	"encoding/json"
	"time"

	"lunas/shared/platform/table"
	"lunas/shared/scopes"
)

// Payment is one request for money.
type Payment struct {
	table.Stored
	ID           string          `json:"id"`
	ScopeID      string          `json:"scopeId"`
	Scope        scopes.Identity `json:"scope"`
	MerchantName string          `json:"merchantName"`     // as the buyer's app shows it
	Method       string          `json:"method,omitempty"` // its scope's
	For          Owner           `json:"for,omitzero"`     // read it through Owner
	// AccountID is the customer's account, if the payment's purpose names one.
	AccountID   string          `json:"accountId,omitempty"`
	Reference   string          `json:"reference"`
	Status      Status          `json:"status"`
	Amount      int64           `json:"amount"`
	Description string          `json:"description,omitempty"`
	ReturnURL   string          `json:"returnUrl,omitempty"`
	Metadata    json.RawMessage `json:"metadata,omitempty"`
	Origin      string          `json:"origin"` // where its links start, for events
	CreatedAt   time.Time       `json:"createdAt"`
	ExpiresAt   time.Time       `json:"expiresAt"`
	NotAfter    time.Time       `json:"notAfter,omitzero"` // its owner's limit on ExpiresAt
	Till
	// Funds is set if its money goes into a wallet, and so is no sale. Read it through IntoWallet.
	Funds bool `json:"funds,omitzero"`

	// Fixed when the total is issued (Q4).
	Total    int64     `json:"total,omitzero"`
	QR       string    `json:"qr,omitempty"`
	StaticQR string    `json:"staticQr,omitempty"` // if the buyer can type the total into it
	Number   int64     `json:"number,omitzero"`    // counts the scope's issued payments
	OpensAt  time.Time `json:"opensAt,omitzero"`
	ClosesAt time.Time `json:"closesAt,omitzero"`
	// SettlesLateFrom is set if a late row from then on may pay it without a person.
	SettlesLateFrom time.Time `json:"settlesLateFrom,omitzero"`

	EndedAt       time.Time `json:"endedAt,omitzero"` // when it first left CREATING and PENDING
	Failure       string    `json:"failure,omitempty"`
	FailureReason string    `json:"failureReason,omitempty"`
	PaidAt        time.Time `json:"paidAt,omitzero"`
	PaidAmount    int64     `json:"paidAmount,omitzero"`
	TransactionID string    `json:"transactionId,omitempty"`
	PaidByHand    bool      `json:"paidByHand,omitzero"`
	// ListedAsPaid is set with PaidAt. Only a payment of 0.1.0 is paid without it.
	ListedAsPaid bool `json:"listedAsPaid,omitzero"`

	// RefundedAmount is how much of PaidAmount has been refunded.
	RefundedAmount int64 `json:"refundedAmount,omitzero"`
	// TakenBack is how much of its price it has lost: to refunds, or because its money was reversed or moved to another store.
	TakenBack int64 `json:"takenBack,omitzero"`
}

// Till is who asked for a payment.
type Till struct {
	KeyID   string `json:"keyId,omitempty"`
	Outlet  string `json:"outlet,omitempty"`
	Cashier string `json:"cashier,omitempty"`
}

// PriceIn returns how much of the money that pays it counts as its price: all that was asked, or less if a person accepted less.
func (p *Payment) PriceIn(paid int64) int64 {
	if p.Short(paid) {
		return paid
	}
	return p.Amount
}

// Short reports whether money is less than both the price and the total, which is the lower if the suffix is subtracted.
func (p *Payment) Short(paid int64) bool { return paid < p.Amount && (p.Total == 0 || paid < p.Total) }

// LostItsMoney reports whether the money that paid it was reversed, or was another store's.
func (p *Payment) LostItsMoney() bool {
	if p.RefundedAmount >= p.PaidAmount { // all of it was refunded, which is less than the price if the suffix was subtracted
		return false
	}
	return p.TakenBack > p.RefundedAmount
}

// IntoWallet reports whether its price is credited to a wallet. In 0.1.0, that was every payment with an account.
func (p *Payment) IntoWallet() bool { return p.Funds || (p.For == (Owner{}) && p.AccountID != "") }

// Place implements table.Record.
func (p *Payment) Place() table.Place {
	listed := table.TimeKey(p.CreatedAt) + p.ID
	place := table.Place{
		Key:    table.Key{PK: "payment#" + p.ID, SK: "payment"},
		IndexA: table.Key{PK: allSales(p.Status).PartitionOf(p.ID), SK: listed},
		IndexB: table.Key{PK: salesPartition(p.ScopeID, p.Status), SK: listed},
	}
	if owner := p.Owner(); owner != (Owner{}) {
		place.IndexA.PK, place.IndexB.PK = purposePartition(owner.Purpose, p.Status), ownerPartition(owner)
	} else if p.ListedAsPaid {
		place.IndexC = table.Key{PK: paidSales.PartitionOf(p.ID), SK: table.TimeKey(p.PaidAt) + p.ID}
	}
	return place
}

func salesPartition(scopeID string, status Status) string {
	return "payments#" + scopeID + "#" + string(status)
}

// allSales lists every store's sales of a status. The shards make room for 2,000 payments a second:
// each enters and leaves CREATING and PENDING at a unit each.
func allSales(status Status) table.Spread {
	list := table.Spread{Name: salesPartition("", status), Shards: 1, WasWhole: true}
	switch status {
	case Creating, Pending:
		list.Shards = 5
	case Paid, Expired:
		list.Shards = 3
	}
	return list
}

func purposePartition(purpose string, status Status) string { return purpose + "s#" + string(status) }

func ownerPartition(owner Owner) string { return "account-" + owner.Purpose + "s#" + owner.ID }

// Payable reports whether the buyer should be shown the QR.
func (p *Payment) Payable(now time.Time) bool {
	return p.Status == Pending && now.Before(p.ExpiresAt)
}
