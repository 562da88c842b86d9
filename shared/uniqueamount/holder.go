package uniqueamount

import (
	"context"
	"time"

	"lunas/shared/payments"
	"lunas/shared/platform/table"
)

// LateMoneyWindow is how long after a payment ends money on its total is still taken to be meant for it (Q9).
const LateMoneyWindow = 24 * time.Hour

// pastHolder is kept when a total is issued again, so that an old row still finds its payment (Q9).
type pastHolder struct {
	table.Stored
	ScopeID   string    `json:"scopeId"`
	Total     int64     `json:"total"`
	PaymentID string    `json:"paymentId"`
	OpensAt   time.Time `json:"opensAt"`
}

func (h *pastHolder) Place() table.Place {
	return table.Place{Key: table.Key{PK: holdersPartition(h.ScopeID, h.Total), SK: table.TimeKey(h.OpensAt) + h.PaymentID}}
}

func holdersPartition(scopeID string, total int64) string {
	return "holders#" + scopeID + "#" + table.NumberKey(total)
}

func (s *Slot) pastHolder() *pastHolder {
	return &pastHolder{ScopeID: s.ScopeID, Total: s.Total, PaymentID: s.PaymentID, OpensAt: s.OpensAt}
}

// HolderAt returns the last payment on the slot's total whose window had opened by a moment. It does not exist if there is none.
func (m *Method) HolderAt(ctx context.Context, slot *Slot, at time.Time) (payments.Payment, error) {
	holder := payments.Payment{ID: slot.PaymentID}
	if slot.Exists() && at.Before(slot.OpensAt) {
		past, err := table.Query[pastHolder](ctx, m.Table, table.Range{
			PK: holdersPartition(slot.ScopeID, slot.Total), To: table.TimeKeyEnd(at), Descending: true, Limit: 1,
		})
		if err != nil || len(past) == 0 {
			return payments.Payment{}, err
		}
		holder.ID = past[0].PaymentID
	}
	if holder.ID == "" {
		return holder, nil
	}
	err := m.Table.Load(ctx, &holder)
	return holder, err
}
