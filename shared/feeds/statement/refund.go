package statement

import (
	"cmp"
	"fmt"

	"lunas/shared/matching/transaction"
	"lunas/shared/platform/ids"
	"lunas/shared/platform/table"
)

// magnitude is a column's hundredths, whatever their sign, or zero if it has none.
func (r record) magnitude(c column) int64 {
	hundredths, _ := readAmount(r.cells[c])
	return max(hundredths, -hundredths)
}

// fee is what the provider says that it kept of a sale, in hundredths, or nil if the row does not say.
// What a net amount lacks of the gross may be a promotion or a tax, so it is never taken for the fee (B3).
func (r record) fee(gross int64) *int64 {
	stated, readable := readAmount(r.cells[fee])
	if !readable || r.isRefund() || gross <= 0 {
		return nil
	}
	return new(max(stated, -stated))
}

// refundRow returns an entry that is a refund itself as a line of its sale. One without an id of its own is known by its time and amount.
func (e *entry) refundRow() transaction.RefundRow {
	id := cmp.Or(e.refundID, ids.Derived(table.TimeKey(e.Time), fmt.Sprint(e.Amount)))
	return transaction.RefundRow{ID: id, Amount: e.Amount, At: e.Time.UTC()}
}

// splitRefunds parts the rows of one transaction into those that tell of the sale, and its refunds.
func splitRefunds(group []*entry) (sale []*entry, refunds []transaction.RefundRow) {
	received, seen := firstReceived(group), map[string]bool{}
	for _, e := range group {
		smaller := received != nil && e.State == transaction.RowRefunded && e.Amount < received.Amount && e.RefundedSoFar == 0
		if e.Amount == 0 || (!e.isRefund && !smaller) {
			sale = append(sale, e)
		} else if line := e.refundRow(); !seen[line.ID] {
			seen[line.ID], refunds = true, append(refunds, line)
		}
	}
	return sale, refunds
}

// withoutSale is the transaction of refunds whose sale is in another report, or in none.
func withoutSale(first entry, refunds []transaction.RefundRow) entry {
	first.Amount, first.RefundedSoFar, first.PartlyRefunded, first.SaleUnseen = 0, 0, false, true
	for _, line := range refunds {
		first.Amount += line.Amount
	}
	return first
}
