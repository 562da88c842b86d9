package web

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"strings"
	"time"
	"unicode/utf8"

	"lunas/shared/payments"
	"lunas/shared/platform/clock"
	"lunas/shared/platform/httpapi"
	"lunas/shared/platform/reject"
)

// CheckoutPage is whole without its script, which only keeps it up to date.
type CheckoutPage struct {
	Frame
	payments.Checkout
}

func (p pages) checkout(ctx context.Context, in *struct {
	httpapi.ByID
	Browser
}) (*Reply, error) {
	checkout, err := p.payments.Checkout(ctx, in.ID)
	if errors.Is(err, reject.NotFound) {
		return p.NoPayment(in.Browser)
	}
	if err != nil {
		return nil, err
	}
	return Render(in.Browser, "checkout.html", CheckoutPage{p.Frame("checkout", in.Browser), checkout})
}

// NoPayment is the page of a buyer's link that leads nowhere.
func (c Config) NoPayment(browser Browser) (*Reply, error) {
	r, err := Render(browser, "no-payment.html", c.Frame("", browser))
	if err == nil {
		r.Status = http.StatusNotFound
	}
	return r, err
}

// Stage names the part of the page that shows. checkout.js follows the same rule.
func (c CheckoutPage) Stage() string {
	if c.Status == payments.Pending && c.QRURL == nil {
		return "CHECKING"
	}
	return string(c.Status)
}

// DescriptionIsLong reports whether a small phone may cut it short, on the one line that it has above the total.
func (c CheckoutPage) DescriptionIsLong() bool {
	return c.Description != nil && utf8.RuneCountInString(*c.Description) > 24
}

// UsualRefreshSeconds is how often a browser without scripts loads a page that is waiting.
const UsualRefreshSeconds = 10

// RefreshSeconds is when a browser without scripts loads the page again: by the deadline, if it shows a QR.
func (c CheckoutPage) RefreshSeconds() int {
	if c.QRURL == nil {
		return UsualRefreshSeconds
	}
	return min(UsualRefreshSeconds, max(1, int(c.ExpiresAt.Sub(c.Now).Seconds())))
}

// headline is what came or, until then, the total.
func (c CheckoutPage) headline() int64 {
	if c.PaidAmount != nil {
		return *c.PaidAmount
	}
	return *c.TotalAmount
}

// Thousands is the headline as Indonesians write it, up to its last three digits.
func (c CheckoutPage) Thousands() string {
	return strings.TrimSuffix(grouped(c.headline()), c.LastDigits())
}

// LastDigits is the rest of the headline, which is what tells this payment from others.
func (c CheckoutPage) LastDigits() string {
	if c.headline() < 1000 {
		return fmt.Sprint(c.headline())
	}
	return fmt.Sprintf("%03d", c.headline()%1000)
}

// Added is how far the total is above the price.
func (c CheckoutPage) Added() int64 { return max(0, *c.UniqueOffset) }

// Subtracted is how far it is below.
func (c CheckoutPage) Subtracted() int64 { return max(0, -*c.UniqueOffset) }

// Deadline is the time to pay by.
func (c CheckoutPage) Deadline() string { return Deadline(c.ExpiresAt, c.Now) }

// Deadline writes a time to pay by, with its date if that is not today.
func Deadline(deadline, now time.Time) string {
	deadline = deadline.In(clock.Jakarta)
	if deadline.Format(time.DateOnly) != now.In(clock.Jakarta).Format(time.DateOnly) {
		return deadline.Format("02/01/2006 15.04 MST")
	}
	return deadline.Format("15.04 MST")
}
