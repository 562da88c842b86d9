package matching

import (
	"cmp"
	"context"
	"fmt"
	"strings"
	"time"

	"lunas/shared/matching/transaction"
	"lunas/shared/payments"
	"lunas/shared/platform/problems"
	"lunas/shared/platform/table"
	"lunas/shared/refunds/refund"
	"lunas/shared/scopes"
)

// CommitRefund stores a transaction, as it was read, with a refund that is new or has changed, and all that follows from that.
// The caller's writes store the refund itself.
func (s *Service) CommitRefund(ctx context.Context, st *scopes.Store, t transaction.Transaction, r *refund.Refund, writes ...table.Write) error {
	return s.CommitRefunds(ctx, st, t, []*refund.Refund{r}, writes...)
}

// CommitRefunds is CommitRefund for several.
func (s *Service) CommitRefunds(ctx context.Context, st *scopes.Store, t transaction.Transaction, changed []*refund.Refund, writes ...table.Write) error {
	d := transaction.Decision{Revision: transaction.Unchanged(t)}
	for _, r := range changed {
		d.After.Note(r)
	}
	return s.Commit(ctx, st, []transaction.Decision{d}, writes...)
}

// TakeFromWallet debits what a top-up that 0.1.0 saw refunded has left in its wallet. It commits the caller's writes too.
func (s *Service) TakeFromWallet(ctx context.Context, st *scopes.Store, t transaction.Transaction, writes ...table.Write) error {
	return s.Commit(ctx, st, []transaction.Decision{{Revision: transaction.Unchanged(t), LeftInWallet: t.Booking.Credited}}, writes...)
}

// giveBack completes a decision with what has gone back of its money, and returns the writes of
// the reported refunds, of the payment and of its purpose. before is the transaction with its booking.
func (s *Service) giveBack(ctx context.Context, d *transaction.Decision, before transaction.Transaction) (writes []table.Write, err error) {
	t, now := &d.After, s.Now()
	writes, withdrawn, err := s.withdrawRefunds(ctx, t, before)
	if err != nil {
		return nil, err
	}
	reported := t.TakeReported(now, now)
	if !t.WentBack() && len(t.Refunds) > 0 && t.Refunded() >= t.Amount {
		t.Booking.Stood, t.Outcome = t.Outcome, transaction.Refunded
	} else if t.Outcome == transaction.Refunded && t.Refunded() < min(before.Refunded(), t.Amount) { // one has been voided
		t.Outcome = t.Booking.Stood
	}
	writes = append(writes, flagUnknownRefund(before, *t, now)...)

	p, takenBack := &d.Payment.Payment, t.TakenBackSince(before)+d.LeftInWallet
	refunded := t.RefundedOfPayment()
	if t.Paid() == "" { // money that is reversed or moved is no longer the payment's, but its refunds stand unless they were withdrawn
		refunded = max(0, before.RefundedOfPayment()-withdrawn)
	}
	switch {
	case d.Payment.Moved(): // it pays now, and may have been first seen partly refunded
		takenBack = t.PriceGone()
		p.RefundedAmount, p.TakenBack = refunded, takenBack
	case takenBack != 0 || refunded != before.RefundedOfPayment():
		p = &payments.Payment{ID: cmp.Or(before.Paid(), t.Paid())}
		more, err := s.payments.GiveBack(ctx, p, refunded, takenBack)
		if err != nil {
			return nil, err
		}
		writes = append(writes, more...)
		if d.About.ID == "" {
			d.About = *p
		}
	case t.Outcome == transaction.Refunded && before.Outcome != transaction.Refunded && d.About.ID == "":
		d.About.ID = t.PaymentID // which it was meant for, and which its event names
		if err := s.Table.Load(ctx, &d.About); err != nil {
			return nil, err
		}
	}
	if takenBack > 0 && p.IntoWallet() {
		t.NoteDebit(takenBack, reported, now)
	}
	for _, r := range reported {
		t.Name(r, *p)
		writes = append(writes, r.Store(now)...)
	}
	return writes, nil
}

// withdrawRefunds takes refunds off a transaction. They are of a sale that has parted from it, and that books them anew.
// ofPayment is how much of them its payment had counted.
func (s *Service) withdrawRefunds(ctx context.Context, t *transaction.Transaction, before transaction.Transaction) (writes []table.Write, ofPayment int64, err error) {
	for _, id := range t.RefundsThatLeft(before) {
		r := &refund.Refund{ID: id}
		if err := s.Table.Load(ctx, r); err != nil {
			return nil, 0, err
		}
		if !r.Exists() {
			return nil, 0, table.ErrTorn // another writer's commit is half visible
		}
		if r.PaymentID == before.Paid() {
			ofPayment += r.Amount
		}
		writes = append(writes, r.Withdraw(s.Now())...)
		t.Note(r)
	}
	return writes, ofPayment, nil
}

var unknownRefund = problems.Kind{
	Name: "refund_amount_unknown", Severity: problems.Chore, Page: "transactions/{subject}",
	English: "The provider has refunded a part of Rp{amount}, and does not say how much. " +
		"Look it up in the provider's app, and record it as a refund made there.",
	Indonesian: "Penyedia telah mengembalikan sebagian dari Rp{amount} tanpa menyebut jumlahnya. " +
		"Lihat di aplikasi penyedia, lalu catat sebagai pengembalian yang dibuat di sana.",
}

func flagUnknownRefund(before, after transaction.Transaction, now time.Time) []table.Write {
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
func recallRefund(ctx context.Context, items *table.Table, t *transaction.Transaction, now time.Time) (writes []table.Write, err error) {
	if strings.Contains(strings.ToLower(t.Status), "partial") {
		t.State, t.PartlyRefunded, t.Outcome = transaction.RowReceived, true, transaction.Settled
		if t.Booking.Stood != transaction.Settled {
			t.Outcome, t.PaymentID = transaction.Unmatched, ""
		}
		return flagUnknownRefund(transaction.Transaction{}, *t, now), nil
	}
	p := payments.Payment{ID: t.Paid()}
	if err := items.Load(ctx, &p); err != nil {
		return nil, err
	}
	for _, r := range t.TakeReported(t.ReportedAt, now) {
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
