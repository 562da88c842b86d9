package bill

import (
	"slices"
	"strings"

	"lunas/shared/invoices"
	"lunas/shared/payments"
	"lunas/shared/web"
)

// page is whole without its script, which loads it again when the bill changes.
type page struct {
	web.Frame
	invoices.Bill
	// QRRejected means that the buyer has just asked for a QR in vain.
	QRRejected bool
}

// Address is the page's own, in the reader's language.
func (p page) Address() string { return "/i/" + p.ID + "?lang=" + p.T("en", "id") }

// Stage names what the page asks of the buyer, or tells them.
func (p page) Stage() string {
	switch {
	case p.Status != invoices.Open:
		return string(p.Status)
	case p.Closing:
		return "CLOSING"
	case p.Payment != nil && p.Payment.Status == payments.Creating:
		return "CREATING"
	case p.Payment != nil && p.Payment.QRURL != nil:
		return "PAYABLE"
	case slices.ContainsFunc(p.Tenders, func(t invoices.BillTender) bool { return t.Status == "pending" }):
		return "POINTS"
	case p.MayAskForQR:
		return "ASK"
	default:
		return "NO_QR"
	}
}

// Waits reports whether the page is about to change without the buyer's doing.
func (p page) Waits() bool {
	return slices.Contains([]string{"CLOSING", "CREATING", "PAYABLE", "POINTS"}, p.Stage()) || p.LastQRMayBePaid()
}

// LastQRMayBePaid reports whether Lunas is still looking for the money of the latest QR.
func (p page) LastQRMayBePaid() bool { return p.Payment != nil && p.Payment.Status == payments.Pending }

// OffersBalance reports whether the account's customer could pay from their balance now.
func (p page) OffersBalance() bool {
	return p.TakesBalance && p.Status == invoices.Open && !p.Closing && p.Due > 0
}

// Checkout is the latest attempt, for the parts that the page shares with a payment's.
func (p page) Checkout() web.CheckoutPage {
	return web.CheckoutPage{Frame: p.Frame, Checkout: *p.Payment}
}

// RefreshSeconds is when a browser without scripts loads the page again.
func (p page) RefreshSeconds() int {
	if p.Payment == nil {
		return web.UsualRefreshSeconds
	}
	return p.Checkout().RefreshSeconds()
}

// Shown is what the script compares with the server's bill. It leaves out what is long and never changes.
func (p page) Shown() invoices.Bill {
	shown := p.Bill
	shown.Items, shown.Description = nil, nil
	return shown
}

// Deadline is the time to pay by.
func (p page) Deadline() string { return web.Deadline(p.ExpiresAt, p.Now) }

// LineTotal is what all of an item costs.
func (page) LineTotal(item invoices.InvoiceItem) int64 { return item.Quantity * item.Price }

// TenderName says what a tender is paid with.
func (p page) TenderName(t invoices.BillTender) string {
	switch t.Type {
	case invoices.Points:
		return strings.ReplaceAll(t.CP.String(), ".", ",") + p.T(" points", " poin")
	case invoices.Wallet:
		return p.T("Balance", "Saldo")
	default:
		return "QRIS"
	}
}
