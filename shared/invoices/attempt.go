package invoices

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"time"

	"lunas/shared/payments"
	"lunas/shared/platform/table"
	"lunas/shared/refunds/refund"
)

// attempts is what an invoice keeps of its payments.
type attempts struct {
	Count    int    `json:"count"`
	LatestID string `json:"latestId"`
	// Live are those that have not ended. All but the latest are past their time, and wait for their feeds to be read.
	Live []liveAttempt `json:"live,omitempty"`
	// Recent has when those of the last day were made.
	Recent []time.Time `json:"recent,omitempty"`
}

type liveAttempt struct {
	PaymentID string `json:"paymentId"`
	Withdrawn bool   `json:"withdrawn,omitzero"` // it is to be cancelled
}

func (a *attempts) withdrawAll() {
	for i := range a.Live {
		a.Live[i].Withdrawn = true
	}
}

func (a *attempts) withdraw(paymentID string) {
	for i := range a.Live {
		if a.Live[i].PaymentID == paymentID {
			a.Live[i].Withdrawn = true
		}
	}
}

// nextReference names the next attempt as a shop would: 1042/1, 1042/2.
func (inv *Invoice) nextReference() string {
	return fmt.Sprint(inv.Reference, "/", inv.Attempts.Count+1)
}

// paidAttemptID is empty unless QRIS has paid a part of the invoice.
func (inv *Invoice) paidAttemptID() string {
	if t := inv.find(func(t Tender) bool { return t.Type == QRIS }); t != nil {
		return t.PaymentID
	}
	return ""
}

// mayBePaid reports whether an attempt has, or is about to get, a QR that the buyer can still pay.
func mayBePaid(p payments.Payment, now time.Time) bool {
	return p.Status == payments.Creating || p.Payable(now)
}

// purpose is the payments.Purpose whose owner is an invoice.
type purpose struct{ *Service }

// Attempts returns the purpose of the payments that invoices make.
func (s *Service) Attempts() payments.Purpose { return purpose{s} }

func (purpose) Name() string { return refund.InvoicePurpose }

// errOvertaken means that the invoice has changed since an attempt was asked for.
var errOvertaken = errors.New("another request changed the invoice first")

// Admission takes an attempt only if it is still the next, and still for all that is due (I2).
func (s purpose) Admission(invoiceID string) payments.Admission {
	inv := Invoice{ID: invoiceID}
	return payments.Admission{
		Reads: []table.Record{&inv},
		Admit: func(p payments.Payment) ([]table.Write, error) {
			if inv.requireOpen(s.Now()) != nil || inv.hasPending() || p.Amount != inv.Due() || p.Reference != inv.nextReference() {
				return nil, errOvertaken
			}
			a := &inv.Attempts
			a.Count, a.LatestID = a.Count+1, p.ID
			a.Live = append(a.Live, liveAttempt{PaymentID: p.ID})
			a.Recent = append(a.lastDay(p.CreatedAt), p.CreatedAt)
			return []table.Write{table.Put(&inv)}, nil
		},
	}
}

// Accepts rejects money that the invoice cannot use (I4).
func (s purpose) Accepts(ctx context.Context, paid payments.Payment) error {
	inv := Invoice{ID: paid.For.ID}
	if err := s.Table.Load(ctx, &inv); err != nil {
		return err
	}
	return inv.rejectionOf(paid)
}

// PaidBy names the attempt that paid the invoice, if one has.
func (s purpose) PaidBy(ctx context.Context, invoiceID string) (string, error) {
	inv := Invoice{ID: invoiceID}
	err := s.Table.Load(ctx, &inv)
	return inv.paidAttemptID(), err
}

// Ended pays the invoice, and captures its holds, in the commit that pays the attempt.
// An attempt that ends unpaid may be the last thing that a closing invoice waited for.
func (s purpose) Ended(ctx context.Context, _ payments.Status, p payments.Payment) ([]table.Write, error) {
	c, err := s.begin(ctx, p.For.ID)
	if err != nil {
		return nil, err
	}
	if c.latest.ID == p.ID {
		c.latest = p
	}
	c.followedUp = p.Status == payments.Cancelled && slices.Contains(c.Attempts.Live, liveAttempt{PaymentID: p.ID, Withdrawn: true})
	c.Attempts.Live = slices.DeleteFunc(c.Attempts.Live, func(a liveAttempt) bool { return a.PaymentID == p.ID })
	if p.Status == payments.Paid {
		if c.rejectionOf(p) != nil {
			return nil, table.ErrTorn // it has changed since Accepts was asked
		}
		c.pay(p, s.Now())
		c.paid = p
	}
	c.advance(s.Now())
	writes, err := s.writesOf(ctx, c)
	if err != nil {
		return nil, s.Table.Confirm(ctx, err, &c.before)
	}
	return writes, nil
}

// Refunded writes nothing: the payment keeps what has gone back of it, and the invoice reads it there.
func (purpose) Refunded(context.Context, payments.Payment, int64) ([]table.Write, error) {
	return nil, nil
}
