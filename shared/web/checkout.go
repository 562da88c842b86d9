package web

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"unicode/utf8"

	"lunas/shared/payments"
	"lunas/shared/platform/clock"
	"lunas/shared/platform/httpapi"
	"lunas/shared/platform/reject"
)

// checkoutPage is whole without its script, which only keeps it up to date.
type checkoutPage struct {
	frame
	payments.Checkout
}

func (p pages) checkout(ctx context.Context, in *struct {
	httpapi.ByID
	Browser
}) (*reply, error) {
	checkout, err := p.payments.Checkout(ctx, in.ID)
	if err == nil {
		return render(in.Browser, "checkout.html", checkoutPage{p.frame("checkout", in.Browser), checkout})
	}
	r, renderErr := render(in.Browser, "no-payment.html", p.frame("", in.Browser))
	if !errors.Is(err, reject.NotFound) || renderErr != nil {
		return nil, errors.Join(renderErr, err)
	}
	r.Status = http.StatusNotFound
	return r, nil
}

// Stage names the part of the page that shows. checkout.js follows the same rule.
func (c checkoutPage) Stage() string {
	if c.Status == payments.Pending && c.QRURL == nil {
		return "CHECKING"
	}
	return string(c.Status)
}

// DescriptionIsLong reports whether a small phone may cut it short, on the one line that it has above the total.
func (c checkoutPage) DescriptionIsLong() bool {
	return c.Description != nil && utf8.RuneCountInString(*c.Description) > 24
}

// RefreshSeconds is when a browser without scripts loads the page again: by the deadline, if it shows a QR.
func (c checkoutPage) RefreshSeconds() int {
	const usual = 10
	if c.QRURL == nil {
		return usual
	}
	return min(usual, max(1, int(c.ExpiresAt.Sub(c.Now).Seconds())))
}

// headline is what came or, until then, the total.
func (c checkoutPage) headline() int64 {
	if c.PaidAmount != nil {
		return *c.PaidAmount
	}
	return *c.TotalAmount
}

// Thousands is the headline as Indonesians write it, up to its last three digits.
func (c checkoutPage) Thousands() string {
	switch thousands := c.headline() / 1000; {
	case thousands == 0:
		return ""
	case thousands < 1000:
		return fmt.Sprintf("%d.", thousands)
	default:
		return fmt.Sprintf("%d.%03d.", thousands/1000, thousands%1000)
	}
}

// LastDigits is the rest of the headline, which is what tells this payment from others.
func (c checkoutPage) LastDigits() string {
	if c.headline() < 1000 {
		return fmt.Sprint(c.headline())
	}
	return fmt.Sprintf("%03d", c.headline()%1000)
}

// Added is how far the total is above the price.
func (c checkoutPage) Added() int64 { return max(0, *c.UniqueOffset) }

// Subtracted is how far it is below.
func (c checkoutPage) Subtracted() int64 { return max(0, -*c.UniqueOffset) }

// Deadline is the time to pay by, with its date if that is not today.
func (c checkoutPage) Deadline() string {
	deadline := c.ExpiresAt.In(clock.Jakarta)
	if deadline.Day() != c.Now.In(clock.Jakarta).Day() {
		return deadline.Format("02/01/2006 15.04 MST")
	}
	return deadline.Format("15.04 MST")
}
