package invoices

import (
	"context"
	"errors"
	"slices"
	"time"

	"lunas/shared/books"
	"lunas/shared/platform/actor"
	"lunas/shared/platform/reject"
	"lunas/shared/platform/table"
	"lunas/shared/points/cp"
	"lunas/shared/points/deductions"
	"lunas/shared/refunds/refund"
)

// pointsReturn is a refund of points that the AS/400 has yet to confirm. The refund's id is the return's reference.
type pointsReturn struct {
	RefundID string `json:"refundId"`
	Amount   int64  `json:"amount"`
	Reason   string `json:"reason,omitempty"`
}

// startReturn counts a refund against a tender of points. The refund is pending until the points are back.
func (t *Tender) startReturn(r *refund.Refund, now time.Time) ([]table.Write, error) {
	if t.Returns >= deductions.MaxReturns {
		return nil, reject.LimitReached.Because("too_many_point_refunds", "a tender of points takes at most {limit} refunds", deductions.MaxReturns)
	}
	r.Method, r.Status, r.AccountID = refund.Points, refund.Pending, ""
	t.Refunded, t.Returns = t.Refunded+r.Amount, t.Returns+1
	t.OpenReturns = append(slices.Clip(t.OpenReturns), pointsReturn{RefundID: r.ID, Amount: r.Amount, Reason: r.Reason})
	return r.Store(now), nil
}

// pointsIn returns the points that so many of the tender's rupiah stand for. The amount is a multiple of its refundStep.
func (t *Tender) pointsIn(amount int64) cp.Amount {
	step := t.refundStep()
	return t.CP / cp.Amount(t.Amount/step) * cp.Amount(amount/step)
}

// goneBack is how much of a tender of points or from a wallet has been refunded, and is not pending.
func (t *Tender) goneBack() int64 {
	done := t.Refunded
	for _, open := range t.OpenReturns {
		done -= open.Amount
	}
	return done
}

// statusIn is the return's status in its deduction's row, or "" if it has not been stored there.
func (p pointsReturn) statusIn(row deductions.LedgerRow) string {
	for _, stored := range row.Returns {
		if stored.ReturnRef == p.RefundID {
			return stored.Status
		}
	}
	return ""
}

// sendReturns asks for the returns that have not been stored. Once one is, the deduction's own job finishes it.
func (s *Service) sendReturns(ctx context.Context, by actor.Actor, c *change, inTime func() bool) error {
	for _, t := range c.Tenders {
		for _, open := range t.OpenReturns {
			if open.statusIn(c.deductions[t.Number]) != "" || !inTime() {
				continue
			}
			_, err := s.points.Deductions.Return(ctx, by, deductions.Return{
				MemberID: t.MemberID, Ref: c.idOf(t), ReturnRef: open.RefundID, CP: t.pointsIn(open.Amount), Reason: open.Reason, Cashier: c.Cashier, Owner: c.owner(),
			})
			if err != nil && !errors.Is(err, deductions.ErrLocked) {
				return err
			}
		}
	}
	return nil
}

// finishReturns returns the writes that make a tender's refunds done, and book them, if their points are back (B1).
func (s *Service) finishReturns(ctx context.Context, c *change, t *Tender) (writes []table.Write, err error) {
	var left []pointsReturn
	for _, open := range t.OpenReturns {
		if open.statusIn(c.deductions[t.Number]) != deductions.ReturnDone {
			left = append(left, open)
			continue
		}
		r := &refund.Refund{ID: open.RefundID}
		if err := s.Table.Load(ctx, r); err != nil {
			return nil, err
		}
		now := s.Now()
		r.Status, r.At = refund.Done, now
		entry := books.Entry{Kind: books.KindRefund, EffectiveAt: now, SourceID: r.ID, Reference: r.Reference, KeyID: r.KeyID, Origin: c.bookedAt()}
		entry.Transfer(books.Refunds, books.Points, books.Rupiah(r.Amount))
		writes = slices.Concat(writes, r.Store(now), books.Record(entry, now))
	}
	t.OpenReturns = left
	return writes, nil
}
