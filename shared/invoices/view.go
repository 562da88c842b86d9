package invoices

import (
	"cmp"
	"context"
	"encoding/json"
	"time"

	"lunas/shared/payments"
	"lunas/shared/platform/actor"
	"lunas/shared/platform/httpapi"
	"lunas/shared/points/cp"
)

// InvoiceView is an invoice as the API shows it.
type InvoiceView struct {
	ID             string     `json:"id" doc:"Whoever knows it can open the buyer's page."`
	Reference      string     `json:"reference" doc:"As it was given."`
	Status         Status     `json:"status" enum:"OPEN,PAID,EXPIRED,CANCELLED" doc:"Only PAID is final: money for the whole amount can still pay one that has ended."`
	Closing        bool       `json:"closing" csv:"-" doc:"It is OPEN, but takes no more tenders: its time is over or it is being cancelled, and it ends once no outcome is unknown."`
	Amount         int64      `json:"amount" doc:"In rupiah."`
	Due            int64      `json:"due" doc:"The amount less the tenders that are pending, held or captured."`
	RefundedAmount int64      `json:"refundedAmount" doc:"What has gone back of its tenders."`
	URL            string     `json:"url" csv:"-" doc:"The buyer's page."`
	CreatedAt      time.Time  `json:"createdAt" doc:"When it was made."`
	ExpiresAt      time.Time  `json:"expiresAt" doc:"When it stops taking tenders."`
	PaidAt         *time.Time `json:"paidAt" doc:"The time of the money or the tender that completed it."`

	Tenders []TenderView          `json:"tenders" csv:"-" doc:"Oldest first. An attempt at QRIS is here only once it has paid."`
	Payment *payments.PaymentView `json:"payment" csv:"-" doc:"Its latest attempt at QRIS, or null."`

	ScopeIDs    []string         `json:"scopeIds" csv:"-" doc:"The stores that may take its QRIS, in order. Empty means all."`
	Description *string          `json:"description" doc:"As it was given."`
	Items       []InvoiceItem    `json:"items" csv:"-" doc:"As they were given."`
	Customer    *InvoiceCustomer `json:"customer" csv:"-" doc:"As it was given, or null."`
	AccountID   *string          `json:"accountId" doc:"As it was given."`
	ReturnURL   *string          `json:"returnUrl" csv:"-" doc:"As it was given."`
	WebhookID   *string          `json:"webhookId" csv:"-" doc:"As it was given. Null for a customer."`
	Metadata    json.RawMessage  `json:"metadata" doc:"As it was given. Null for a customer."`
	KeyID       *string          `json:"keyId" doc:"The key that created it. Null for a customer."`
	Outlet      *string          `json:"outlet" doc:"That key's outlet."`
	Cashier     *string          `json:"cashier" doc:"As it was given."`
}

// TenderView is a tender as the API shows it.
type TenderView struct {
	Type      TenderType   `json:"type" enum:"points,wallet,qris" doc:"What it is paid with."`
	Status    TenderStatus `json:"status" enum:"pending,held,captured,returning,returned" doc:"pending: the AS/400 may have taken the points; if it has not, the tender leaves the list. held: it can still be undone. captured: it has paid. returning and returned: it has been undone."`
	Amount    int64        `json:"amount" doc:"What it covers, in rupiah."`
	Reference string       `json:"reference" doc:"As it was given, or the attempt's."`
	At        time.Time    `json:"at" doc:"When it was asked for."`
	AccountID *string      `json:"accountId" doc:"For a wallet. A customer sees only their own."`
	MemberID  *string      `json:"memberId" doc:"For points. Null for a customer."`
	CP        *cp.Amount   `json:"cp" nullable:"true" doc:"For points."`
	PaymentID *string      `json:"paymentId" doc:"For QRIS: the attempt that was paid."`

	RefundedAmount int64 `json:"refundedAmount" doc:"What has gone back of it. For QRIS that may include the suffix."`
}

func (s *Service) view(ctx context.Context, inv snapshot) InvoiceView {
	view := InvoiceView{
		ID: inv.ID, Reference: inv.Reference, Status: inv.Status, Closing: inv.closing(s.Now()), Amount: inv.Amount, Due: inv.Due(),
		URL: inv.url(ctx), CreatedAt: inv.CreatedAt, ExpiresAt: inv.ExpiresAt, PaidAt: httpapi.OrNull(inv.PaidAt),
		Tenders: []TenderView{}, ScopeIDs: append([]string{}, inv.ScopeIDs...), Items: append([]InvoiceItem{}, inv.Items...),
		Description: httpapi.OrNull(inv.Description), Customer: httpapi.OrNull(inv.Customer), AccountID: httpapi.OrNull(inv.AccountID),
		ReturnURL: httpapi.OrNull(inv.ReturnURL), WebhookID: httpapi.OrNull(inv.WebhookID), Metadata: inv.Metadata,
		KeyID: httpapi.OrNull(inv.KeyID), Outlet: httpapi.OrNull(inv.Outlet), Cashier: httpapi.OrNull(inv.Cashier),
	}
	if inv.latest.Exists() {
		view.Payment = new(s.payments.View(ctx, inv.latest))
	}
	for _, t := range inv.Tenders {
		if t.Status == failed {
			continue
		}
		shown := t.view()
		if t.Type == QRIS {
			shown.RefundedAmount = inv.paid.RefundedAmount
		}
		view.Tenders, view.RefundedAmount = append(view.Tenders, shown), view.RefundedAmount+shown.RefundedAmount
	}
	return view
}

func (t Tender) view() TenderView {
	return TenderView{
		Type: t.Type, Status: t.Status, Amount: t.Amount, Reference: t.Reference, At: t.At, RefundedAmount: t.goneBack(),
		AccountID: httpapi.OrNull(t.AccountID), MemberID: httpapi.OrNull(t.MemberID), CP: httpapi.OrNull(t.CP), PaymentID: httpapi.OrNull(t.PaymentID),
	}
}

func (inv *Invoice) url(ctx context.Context) string {
	return cmp.Or(httpapi.Origin(ctx), inv.Origin) + "/i/" + inv.ID
}

// shownTo keeps from a customer what is the merchant's own, or another buyer's.
func (v InvoiceView) shownTo(by actor.Actor) InvoiceView {
	if by.Role != actor.Customer {
		return v
	}
	v.Metadata, v.WebhookID, v.KeyID = nil, nil, nil
	if v.Payment != nil {
		v.Payment.Metadata, v.Payment.KeyID = nil, nil
	}
	for i := range v.Tenders {
		t := &v.Tenders[i]
		t.MemberID = nil
		if t.AccountID != nil && *t.AccountID != by.AccountID {
			t.AccountID = nil
		}
	}
	return v
}
