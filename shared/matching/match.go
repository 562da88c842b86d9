package matching

import (
	"lunas/shared/payments"
	"lunas/shared/uniqueamount"
)

// match decides what a received row is, given the last payment on its total whose window opened before it.
func match(t Transaction, holder payments.Payment) Outcome {
	switch {
	case !holder.Exists() || t.Fractional || t.Doubtful || holder.Number > t.IssuedBefore:
		return Unmatched
	case holder.Status == payments.Pending && !t.Time.After(holder.ClosesAt):
		return Settled
	case holder.Status != payments.Pending && t.Time.Sub(holder.EndedAt) > uniqueamount.LateMoneyWindow:
		return Unmatched
	case holder.Status == payments.Paid:
		return Duplicate
	case holder.Status != payments.Cancelled && !holder.SettlesLateFrom.IsZero() && !t.Time.Before(holder.SettlesLateFrom):
		return Settled
	default:
		return Late
	}
}
