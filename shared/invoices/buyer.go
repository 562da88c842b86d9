package invoices

import (
	"context"
	"time"

	"lunas/shared/payments"
	"lunas/shared/platform/actor"
	"lunas/shared/platform/httpapi"
	"lunas/shared/points/cp"
)

// Bill is what the buyer may know of an invoice. It needs no key, so it names no account or member, and holds nothing of the merchant's own.
type Bill struct {
	ID             string             `json:"id" doc:"The invoice's."`
	Reference      string             `json:"reference" doc:"The merchant's number for it."`
	Status         Status             `json:"status" enum:"OPEN,PAID,EXPIRED,CANCELLED" doc:"The invoice's."`
	Closing        bool               `json:"closing" doc:"It is OPEN, but takes no more tenders."`
	MerchantName   string             `json:"merchantName" doc:"As the buyer's app will show it. Empty if there is no store."`
	CustomerName   *string            `json:"customerName" doc:"Who it is for."`
	Description    *string            `json:"description" doc:"The invoice's."`
	Items          []InvoiceItem      `json:"items" doc:"The invoice's."`
	Amount         int64              `json:"amount" doc:"In rupiah."`
	Due            int64              `json:"due" doc:"What no tender covers."`
	RefundedAmount int64              `json:"refundedAmount" doc:"What has gone back."`
	Tenders        []BillTender       `json:"tenders" doc:"Oldest first."`
	Payment        *payments.Checkout `json:"payment" doc:"Its latest attempt at QRIS, or null."`
	MayAskForQR    bool               `json:"mayAskForQr" doc:"A first or a new QR can be asked for now."`
	TakesBalance   bool               `json:"takesBalance" doc:"It names an account, whose customer can pay from their balance."`
	ReturnURL      *string            `json:"returnUrl" doc:"Where the page leads when it ends."`
	ExpiresAt      time.Time          `json:"expiresAt" doc:"When it stops taking tenders."`
	PaidAt         *time.Time         `json:"paidAt" doc:"When it was paid."`
	Now            time.Time          `json:"now" doc:"The server's clock, for a countdown."`
}

// BillTender is what the buyer may know of a tender.
type BillTender struct {
	Type   TenderType   `json:"type" enum:"points,wallet,qris" doc:"What it is paid with."`
	Status TenderStatus `json:"status" enum:"pending,held,captured,returning,returned" doc:"As in an invoice's tenders."`
	Amount int64        `json:"amount" doc:"What it covers, in rupiah."`
	CP     *cp.Amount   `json:"cp" nullable:"true" doc:"For points."`
}

// buyer is whoever has an invoice's link.
var buyer = actor.Actor{Role: actor.Anyone}

// Bill returns what the buyer may know of an invoice, or NOT_FOUND. It changes nothing, and takes no total.
func (s *Service) Bill(ctx context.Context, id string) (Bill, error) {
	inv, err := s.readAs(ctx, buyer, id)
	if err != nil {
		return Bill{}, err
	}
	now, view := s.Now(), s.view(ctx, inv)
	bill := Bill{
		ID: inv.ID, Reference: inv.Reference, Status: inv.Status, Closing: view.Closing, CustomerName: httpapi.OrNull(inv.Customer.Name),
		Description: view.Description, Items: view.Items, Amount: inv.Amount, Due: view.Due, RefundedAmount: view.RefundedAmount,
		Tenders: []BillTender{}, TakesBalance: inv.AccountID != "", ReturnURL: view.ReturnURL, ExpiresAt: inv.ExpiresAt, PaidAt: view.PaidAt, Now: now,
		MayAskForQR: inv.requireAttemptable(buyer, now) == nil && !mayBePaid(inv.latest, now),
	}
	for _, t := range view.Tenders {
		bill.Tenders = append(bill.Tenders, BillTender{Type: t.Type, Status: t.Status, Amount: t.Amount, CP: t.CP})
	}
	if inv.latest.Exists() {
		bill.Payment = new(s.payments.CheckoutOf(ctx, inv.latest))
	}
	bill.MerchantName, err = s.merchantName(ctx, inv)
	return bill, err
}

func (s *Service) merchantName(ctx context.Context, inv snapshot) (string, error) {
	switch {
	case inv.latest.Exists():
		return inv.latest.MerchantName, nil
	case inv.MerchantName != "":
		return inv.MerchantName, nil
	}
	stores, err := s.payments.Scopes.Oldest(ctx, 1)
	if err != nil || len(stores) == 0 {
		return "", err
	}
	return stores[0].MerchantName, nil
}

// BillWithQR is Bill after making sure that the invoice has a QR. However often it is called, it takes a new
// total only once the last QR has expired, and at most maxBuyerAttempts in a day (I2).
func (s *Service) BillWithQR(ctx context.Context, id string) (Bill, error) {
	if _, err := s.tenderQRIS(ctx, buyer, id); err != nil {
		return Bill{}, err
	}
	return s.Bill(ctx, id)
}
