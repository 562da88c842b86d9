package matching

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"
	"time"

	"lunas/shared/payments"
	"lunas/shared/platform/problems"
	"lunas/shared/platform/table"
	"lunas/shared/refunds/refund"
	"lunas/shared/scopes"
)

// RefundBrief is what a transaction keeps of each refund that has not failed.
type RefundBrief struct {
	ID        string        `json:"id"`
	Amount    int64         `json:"amount"`
	Method    refund.Method `json:"method"`
	At        time.Time     `json:"at"`
	Pending   bool          `json:"pending,omitzero"`
	Reference string        `json:"reference,omitempty"`
	KeyID     string        `json:"keyId,omitempty"`
	// Unpaired is set while only the provider has told of it.
	Unpaired bool `json:"unpaired,omitzero"`
}

func (t *Transaction) sumOfRefunds(counts func(RefundBrief) bool) (sum int64) {
	for _, r := range t.Refunds {
		if counts(r) {
			sum += r.Amount
		}
	}
	return sum
}

// Refunded is how much has gone back.
func (t *Transaction) Refunded() int64 {
	return t.sumOfRefunds(func(r RefundBrief) bool { return !r.Pending })
}

func (t *Transaction) refundsPending() int64 {
	return t.sumOfRefunds(func(r RefundBrief) bool { return r.Pending })
}

// refundedAtProvider includes what is pending, which an acquirer may report before it answers.
func (t *Transaction) refundedAtProvider() int64 {
	return t.sumOfRefunds(func(r RefundBrief) bool { return r.Method == refund.Provider })
}

func (t *Transaction) refundedByPerson() bool {
	return slices.ContainsFunc(t.Refunds, func(r RefundBrief) bool { return !r.Unpaired })
}

// Refundable is the cap on new refunds (R1).
func (t *Transaction) Refundable() int64 {
	if !t.Came() || t.wentBack() {
		return 0
	}
	return max(0, t.Amount-t.Refunded()-t.refundsPending())
}

// Owed is what its sender has yet to get back of money that paid for nothing: a row in the inbox, or an excess.
func (t *Transaction) Owed() int64 { return max(0, t.shares().unapplied-t.Refunded()) }

// RefundUnknown reports whether the provider has refunded a part, and nobody has said how much (R2).
func (t *Transaction) RefundUnknown() bool {
	return t.PartlyRefunded && t.Came() && !t.wentBack() && t.refundedAtProvider() == 0
}

// Paid returns the id of the payment that it settled, even if it has been refunded since.
func (t *Transaction) Paid() string {
	if t.standing() == Settled && t.Outcome != Reversed {
		return t.PaymentID
	}
	return ""
}

// Name makes the transaction a refund's parent. p is the payment that it has Paid.
func (t *Transaction) Name(r *refund.Refund, p payments.Payment) {
	r.TransactionID, r.ScopeID = t.ID, t.ScopeID
	if t.Paid() == "" {
		return
	}
	r.PaymentID = p.ID
	if r.AccountID == "" && p.IntoWallet() {
		r.AccountID = p.AccountID
	}
	if owner := p.Owner(); owner.Purpose == refund.InvoicePurpose {
		r.InvoiceID = owner.ID
	} else if !p.IntoWallet() { // whose customer chose its reference
		r.SaleReference = p.Reference
	}
}

// note lists a refund as it now stands. One that becomes done goes last, so that it takes the money that earlier ones left.
func (t *Transaction) note(r *refund.Refund) {
	brief := RefundBrief{
		ID: r.ID, Amount: r.Amount, Method: r.Method, At: r.At, Pending: r.Status == refund.Pending,
		Reference: r.Reference, KeyID: r.KeyID, Unpaired: r.Author == refund.Author{},
	}
	t.Refunds = slices.DeleteFunc(slices.Clone(t.Refunds), func(old RefundBrief) bool { return old.ID == r.ID && (old.Pending || r.Status == refund.Failed) })
	if at := slices.IndexFunc(t.Refunds, func(old RefundBrief) bool { return old.ID == r.ID }); at >= 0 {
		t.Refunds[at] = brief
	} else if r.Status != refund.Failed {
		t.Refunds = append(t.Refunds, brief)
	}
}

// CommitRefund stores a transaction, as it was read, with a refund that is new or has changed, and all that follows from that.
// The caller's writes store the refund itself.
func (s *Service) CommitRefund(ctx context.Context, st *scopes.Store, t Transaction, r *refund.Refund, writes ...table.Write) error {
	return s.CommitRefunds(ctx, st, t, []*refund.Refund{r}, writes...)
}

// CommitRefunds is CommitRefund for several.
func (s *Service) CommitRefunds(ctx context.Context, st *scopes.Store, t Transaction, changed []*refund.Refund, writes ...table.Write) error {
	d := decision{revision: revision{t, t}}
	for _, r := range changed {
		d.after.note(r)
	}
	return s.commit(ctx, st, []decision{d}, writes...)
}

// TakeFromWallet debits what a top-up that 0.1.0 saw refunded has left in its wallet. It commits the caller's writes too.
func (s *Service) TakeFromWallet(ctx context.Context, st *scopes.Store, t Transaction, writes ...table.Write) error {
	return s.commit(ctx, st, []decision{{revision: revision{t, t}, leftInWallet: t.Booking.Credited}}, writes...)
}

// ResolvedAfter reports whether a person has put to use what a refund left of the money.
func (t *Transaction) ResolvedAfter(refundID string) bool {
	var earlier int64
	for _, r := range t.Refunds {
		if r.ID == refundID {
			break
		}
		earlier += r.Amount
	}
	return earlier < t.RefundedFirst
}

// maxReported bounds the refunds of one commit. The last of them takes in any more.
const maxReported = 10

// takeReported makes a refund of whatever the provider says has gone back, beyond the refunds made there that are known (R2).
// One without a time of its own is dated when it was seen (B2).
func (t *Transaction) takeReported(seenAt, now time.Time) (made []*refund.Refund) {
	if !t.Came() || t.Outcome == Reversed {
		return nil
	}
	upTo := func(total int64, at time.Time) {
		if amount := total - t.refundedAtProvider(); amount > 0 {
			r := refund.New(refund.Provider, amount, now)
			r.At, r.Excess = at, min(amount, max(0, t.Refunded()+amount-t.Amount))
			t.note(r)
			made = append(made, r)
		}
	}
	var total int64
	for _, line := range t.RefundRows {
		total += line.Amount
		if len(made) < maxReported-1 {
			upTo(total, line.At)
		}
	}
	upTo(t.reportedBack(), seenAt)
	return made
}

// giveBack completes a decision with what has gone back of its money, and returns the writes of
// the reported refunds, of the payment and of its purpose. before is the transaction with its booking.
func (s *Service) giveBack(ctx context.Context, d *decision, before Transaction) (writes []table.Write, err error) {
	t, now := &d.after, s.Now()
	reported := t.takeReported(now, now)
	if !t.wentBack() && len(t.Refunds) > 0 && t.Refunded() >= t.Amount {
		t.Booking.Stood, t.Outcome = t.Outcome, Refunded
	} else if t.Outcome == Refunded && t.Refunded() < min(before.Refunded(), t.Amount) { // one has been voided
		t.Outcome = t.Booking.Stood
	}
	writes = flagUnknownRefund(before, *t, now)

	p, takenBack := &d.payment.Payment, t.takenBackSince(before)+d.leftInWallet
	switch {
	case d.payment.Moved(): // it pays now, and may have been first seen partly refunded
		takenBack = t.shares().price - t.priceKept()
		p.RefundedAmount, p.TakenBack = t.refundedOfPayment(), takenBack
	case takenBack != 0 || (t.Paid() != "" && t.refundedOfPayment() != before.refundedOfPayment()):
		p = &payments.Payment{ID: cmp.Or(before.Paid(), t.Paid())}
		more, err := s.payments.GiveBack(ctx, p, t.refundedOfPayment(), takenBack)
		if err != nil {
			return nil, err
		}
		writes = append(writes, more...)
		if d.about.ID == "" {
			d.about = *p
		}
	case t.Outcome == Refunded && before.Outcome != Refunded && d.about.ID == "":
		d.about.ID = t.PaymentID // which it was meant for, and which its event names
		if err := s.Table.Load(ctx, &d.about); err != nil {
			return nil, err
		}
	}
	if takenBack > 0 && p.IntoWallet() {
		t.noteDebit(takenBack, reported, now)
	}
	for _, r := range reported {
		t.Name(r, *p)
		writes = append(writes, r.Store(now)...)
	}
	return writes, nil
}

// refundedOfPayment leaves out what had gone back before the money was applied.
func (t *Transaction) refundedOfPayment() int64 {
	if t.Paid() == "" {
		return 0
	}
	return t.Refunded() - t.RefundedFirst
}

// priceKept is how much of its payment's price the money still covers.
func (t *Transaction) priceKept() int64 {
	if t.Paid() == "" || t.Outcome == Refunded {
		return 0
	}
	shares := t.shares()
	shares.take(t.Refunded())
	return shares.price
}

// takenBackSince is how much of its payment's price has gone: by a refund, by a reversal, or with the row to another store (R3).
// It is negative if a refund has been voided.
func (t *Transaction) takenBackSince(before Transaction) int64 {
	if t.SameAs != "" && t.ScopeID == before.ScopeID {
		return 0 // the money is still there, under another name
	}
	gone := before.priceKept() - t.priceKept()
	if t.Paid() != before.Paid() {
		return max(0, gone)
	}
	return gone
}

// noteDebit dates what a wallet gave up with the refund behind it, so that the books show them as one entry.
func (t *Transaction) noteDebit(amount int64, reported []*refund.Refund, now time.Time) {
	at := now
	if len(reported) > 0 {
		at = reported[len(reported)-1].At
	}
	t.Booking.Debits = append(slices.Clip(t.Booking.Debits), debit{At: at, Amount: amount})
}

var unknownRefund = problems.Kind{
	Name: "refund_amount_unknown", Severity: problems.Chore, Page: "transactions/{subject}",
	English: "The provider has refunded a part of Rp{amount}, and does not say how much. " +
		"Look it up in the provider's app, and record it as a refund made there.",
	Indonesian: "Penyedia telah mengembalikan sebagian dari Rp{amount} tanpa menyebut jumlahnya. " +
		"Lihat di aplikasi penyedia, lalu catat sebagai pengembalian yang dibuat di sana.",
}

func flagUnknownRefund(before, after Transaction, now time.Time) []table.Write {
	switch {
	case after.RefundUnknown() == before.RefundUnknown():
		return nil
	case after.RefundUnknown():
		return []table.Write{unknownRefund.Raise(after.ID, now, problems.Values{"amount": fmt.Sprint(after.Amount), "scopeId": after.ScopeID})}
	default:
		return []table.Write{unknownRefund.Clear(after.ID)}
	}
}

// recallRefund makes sense of a row that 0.1.0 called refunded, which it did for any part. It raises no event, since 0.1.0 has,
// and takes nothing from a wallet, since a person may have.
func (t *Transaction) recallRefund(ctx context.Context, items *table.Table, now time.Time) (writes []table.Write, err error) {
	if strings.Contains(strings.ToLower(t.Status), "partial") {
		t.State, t.PartlyRefunded, t.Outcome = RowReceived, true, Settled
		if t.Booking.Stood != Settled {
			t.Outcome, t.PaymentID = Unmatched, ""
		}
		return flagUnknownRefund(Transaction{}, *t, now), nil
	}
	p := payments.Payment{ID: t.Paid()}
	if err := items.Load(ctx, &p); err != nil {
		return nil, err
	}
	for _, r := range t.takeReported(t.ReportedAt, now) {
		t.Name(r, p)
		r.LeftInWallet = p.IntoWallet()
		writes = append(r.RaiseProblem(now), table.Put(r))
	}
	if p.Exists() {
		p.RefundedAmount = t.Refunded()
		writes = append(writes, table.Put(&p))
	}
	return writes, nil
}
