package payments

import (
	"context"
	"time"

	"lunas/shared/platform/httpapi"
	"lunas/shared/platform/reject"
	"lunas/shared/qris"
)

// Checkout is what the buyer may know of a payment. It needs no key, so it holds nothing of the merchant's own.
type Checkout struct {
	ID           string     `json:"id" doc:"The payment's id."`
	Status       Status     `json:"status" enum:"CREATING,PENDING,PAID,EXPIRED,FAILED,CANCELLED" doc:"Where the payment stands."`
	MerchantName string     `json:"merchantName" doc:"The merchant's name in the QRIS."`
	Description  *string    `json:"description" doc:"What is being paid for."`
	TotalAmount  *int64     `json:"totalAmount" doc:"What the buyer must pay, in rupiah."`
	UniqueOffset *int64     `json:"uniqueOffset" doc:"The total less the price. Negative if the store subtracts its suffix."`
	PaidAmount   *int64     `json:"paidAmount" doc:"What came, which the seller may have accepted in place of the total."`
	QRString     *string    `json:"qrString" doc:"The QR's text. Null while there is none to pay."`
	QRURL        *string    `json:"qrUrl" doc:"A PNG of the QR. Null while there is none to pay."`
	StaticQRURL  *string    `json:"staticQrUrl" doc:"The store's own code, for apps that refuse the other. The buyer types the total."`
	ReturnURL    *string    `json:"returnUrl" doc:"Where the buyer's page leads afterwards."`
	Message      *string    `json:"message" doc:"What to tell the buyer, in English."`
	ExpiresAt    time.Time  `json:"expiresAt" doc:"When the time to pay ends."`
	PaidAt       *time.Time `json:"paidAt" doc:"The time of the transaction that paid it."`
	Now          time.Time  `json:"now" doc:"The server's clock, for a countdown."`
}

// Checkout returns what the buyer may know of a payment or a top-up, or NOT_FOUND.
func (s *Service) Checkout(ctx context.Context, id string) (Checkout, error) {
	p, err := s.Payment(ctx, id)
	if err != nil {
		return Checkout{}, err
	}
	return s.CheckoutOf(ctx, p), nil
}

// CheckoutOf is Checkout for a payment that has been read.
func (s *Service) CheckoutOf(ctx context.Context, p Payment) Checkout {
	view := s.View(ctx, p)
	checkout := Checkout{
		ID: p.ID, Status: p.Status, MerchantName: p.MerchantName, Description: view.Description, TotalAmount: view.TotalAmount, PaidAmount: view.PaidAmount,
		QRString: view.QRString, QRURL: view.QRURL, ReturnURL: view.ReturnURL, Message: view.Message,
		UniqueOffset: view.UniqueOffset, ExpiresAt: p.ExpiresAt, PaidAt: view.PaidAt, Now: s.Now(),
	}
	if view.QRURL != nil && p.StaticQR != "" {
		checkout.StaticQRURL = new(*view.QRURL + "?static=true")
	}
	return checkout
}

func (s *Service) getCheckout(ctx context.Context, in *httpapi.ByID) (*httpapi.Reply[Checkout], error) {
	checkout, err := s.Checkout(ctx, in.ID)
	return httpapi.OK(checkout), err
}

func (s *Service) getCheckoutQR(ctx context.Context, in *struct {
	httpapi.ByID
	Static bool `query:"static" doc:"Draw the store's own code instead."`
}) (*httpapi.File, error) {
	p, err := s.Payment(ctx, in.ID)
	if err != nil {
		return nil, err
	}
	payload := p.QR
	if in.Static {
		payload = p.StaticQR
	}
	if payload == "" || !p.Payable(s.Now()) {
		return nil, reject.Missing("QR that may still be paid for payment", p.ID)
	}
	picture, err := qris.PNG(payload)
	return &httpapi.File{ContentType: "image/png", Body: picture}, err
}
