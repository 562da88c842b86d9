package transaction

import (
	"cmp"
	"slices"
	"time"
)

// RefundRow is one refund, as a statement lists it on a line of its own.
type RefundRow struct {
	ID     string    `json:"id"`
	Amount int64     `json:"amount"`
	At     time.Time `json:"at"`
}

// refundFigure is how much the source says has gone back, or zero if it gives no figure.
// Lines and a running total tell of the same refunds, so the larger stands (R2).
func (r Row) refundFigure() int64 {
	var lines int64
	for _, line := range r.RefundRows {
		lines += line.Amount
	}
	return max(lines, r.RefundedSoFar)
}

// reportedBack is refundFigure, or the whole amount if the status says so.
func (r Row) reportedBack() int64 {
	if r.State == RowRefunded {
		return max(r.refundFigure(), r.Amount)
	}
	return r.refundFigure()
}

func (r Row) tellsOfPart() bool { return r.PartlyRefunded || r.refundFigure() > 0 }

// Against restates a row, given what is known of its sale, so that RowRefunded means that all went back.
// A row of which a part went back is money received, and so still pays its payment.
func (r Row) Against(sale Row) Row {
	if r.State == RowRefunded && sale.Certain() {
		isRefundItself := r.Amount < sale.Amount && (r.Amount > 0 || r.PartlyRefunded)
		if isRefundItself {
			r.RefundedSoFar, r.PartlyRefunded = cmp.Or(r.refundFigure(), r.Amount), true
			r.Amount, r.Fractional, r.Fee, r.SaleUnseen = sale.Amount, sale.Fractional, nil, false
		}
		if r.PartlyRefunded && r.Amount == sale.Amount {
			r.Time = sale.Time // its own may be the refund's
		}
	}
	switch {
	case r.State == RowRefunded && r.PartlyRefunded && r.refundFigure() < r.Amount:
		r.State = RowReceived
	case r.State == RowReceived && r.Amount > 0 && r.refundFigure() >= r.Amount:
		r.State = RowRefunded
	}
	return r
}

// WithRefundsOf returns the row with all that another says has gone back.
func (r Row) WithRefundsOf(other Row) Row {
	r.RefundedSoFar, r.PartlyRefunded = max(r.RefundedSoFar, other.RefundedSoFar), r.PartlyRefunded || other.PartlyRefunded
	for _, line := range other.RefundRows {
		if !slices.ContainsFunc(r.RefundRows, func(known RefundRow) bool { return known.ID == line.ID }) {
			r.RefundRows = append(slices.Clip(r.RefundRows), line)
		}
	}
	if r.SaleUnseen {
		r.Amount = max(r.Amount, r.refundFigure())
	}
	return r
}

// learnsRefund reports whether the observation tells of a refund that the transaction has not been told of.
func (t *Transaction) learnsRefund(o Observation) bool {
	told := t.WithRefundsOf(o.Row)
	return told.RefundedSoFar != t.RefundedSoFar || told.PartlyRefunded != t.PartlyRefunded || len(told.RefundRows) != len(t.RefundRows)
}

// outgrownBy reports whether the transaction was known only from a refund, and the observation is of the larger sale.
func (t *Transaction) outgrownBy(o Observation) bool {
	isOfSale := o.Row.IsMoney() && !o.Row.Doubtful && !o.Row.SaleUnseen
	return t.State == RowRefunded && isOfSale && t.Amount > 0 && o.Row.Amount > t.Amount && t.Paid() == "" && !t.InOtherStore(o)
}
