package payments

import (
	"cmp"
	"context"
	"encoding/json"
	"time"

	"lunas/shared/platform/httpapi"
	"lunas/shared/scopes"
)

// PaymentView is a payment as the API shows it.
type PaymentView struct {
	ID              string          `json:"id" doc:"Its id."`
	ScopeID         string          `json:"scopeId" doc:"The store's id."`
	Scope           scopes.Identity `json:"scope" csv:"-" doc:"The store as its provider knows it."`
	AccountID       string          `json:"accountId,omitempty" csv:"-" doc:"On a top-up only."`
	InvoiceID       string          `json:"invoiceId,omitempty" csv:"-" doc:"On an invoice's attempt only."`
	Reference       string          `json:"reference" doc:"Your reference, as it was given."`
	Status          Status          `json:"status" enum:"CREATING,PENDING,PAID,EXPIRED,FAILED,CANCELLED" doc:"Where the payment stands. EXPIRED and CANCELLED can still become PAID."`
	RequestedAmount int64           `json:"requestedAmount" doc:"The price, in rupiah."`
	UniqueOffset    *int64          `json:"uniqueOffset" doc:"totalAmount less requestedAmount. Negative if the store subtracts its suffix."`
	TotalAmount     *int64          `json:"totalAmount" doc:"What the buyer must pay. Null until it is issued."`
	QRString        *string         `json:"qrString" csv:"-" doc:"Null unless PENDING and before expiresAt."`
	QRURL           *string         `json:"qrUrl" csv:"-" doc:"A PNG of the QR. Null while there is none to pay."`
	PayURL          string          `json:"payUrl" csv:"-" doc:"The buyer's page."`
	ReturnURL       *string         `json:"returnUrl" csv:"-" doc:"Where the buyer's page leads afterwards."`
	Message         *string         `json:"message" csv:"-" doc:"What to tell the buyer, in English."`
	FailureReason   string          `json:"failureReason,omitempty" csv:"-" doc:"On a FAILED payment: a name for what message says, such as totals_taken."`
	CreatedAt       time.Time       `json:"createdAt" doc:"When it was made."`
	ExpiresAt       time.Time       `json:"expiresAt" doc:"When the time to pay ends."`
	PaidAt          *time.Time      `json:"paidAt" doc:"The time of the transaction that paid it."`
	PaidAmount      *int64          `json:"paidAmount" doc:"Rupiah that came. Null until it is paid."`
	TransactionID   *string         `json:"transactionId" doc:"The transaction that paid it."`
	Description     *string         `json:"description" doc:"What is being paid for."`

	Metadata json.RawMessage `json:"metadata" doc:"Your own JSON, as it was given."`

	KeyID   *string `json:"keyId" doc:"The key that created it. Null on a top-up."`
	Outlet  *string `json:"outlet" doc:"That key's outlet."`
	Cashier *string `json:"cashier" doc:"As it was given."`

	RefundedAmount int64 `json:"refundedAmount" doc:"How much of paidAmount has gone back. The status stays PAID."`
}

// View returns the payment as the API shows it now.
func (s *Service) View(ctx context.Context, p Payment) PaymentView {
	now := s.Now()
	view := PaymentView{
		ID: p.ID, ScopeID: p.ScopeID, Scope: p.Scope, AccountID: p.AccountID, Reference: p.Reference, Status: p.Status,
		RequestedAmount: p.Amount, PayURL: cmp.Or(httpapi.Origin(ctx), p.Origin) + "/pay/" + p.ID,
		ReturnURL: httpapi.OrNull(p.ReturnURL), Message: httpapi.OrNull(p.message(now)), FailureReason: p.FailureReason,
		CreatedAt: p.CreatedAt, ExpiresAt: p.ExpiresAt,
		PaidAt: httpapi.OrNull(p.PaidAt), PaidAmount: httpapi.OrNull(p.PaidAmount), TransactionID: httpapi.OrNull(p.TransactionID),
		Description: httpapi.OrNull(p.Description), Metadata: p.Metadata, Outlet: httpapi.OrNull(p.Outlet), Cashier: httpapi.OrNull(p.Cashier),
		RefundedAmount: p.RefundedAmount,
	}
	if !p.IntoWallet() { // which its customer reads
		view.KeyID, view.InvoiceID = httpapi.OrNull(p.KeyID), p.For.ID
	}
	if p.Total != 0 {
		view.UniqueOffset, view.TotalAmount = new(p.Total-p.Amount), &p.Total
	}
	if p.Payable(now) {
		view.QRString, view.QRURL = &p.QR, new(view.PayURL+"/qr.png")
	}
	return view
}

func (p *Payment) message(now time.Time) string {
	switch {
	case p.Status == Creating:
		return "The total is being issued. Do not create another payment."
	case p.Status == Pending && !p.Payable(now):
		return "The time to pay is over. Lunas is checking whether the money came."
	case p.Status == Expired:
		return "No money came in time."
	case p.Status == Cancelled:
		return "The payment was cancelled."
	default:
		return p.Failure
	}
}
