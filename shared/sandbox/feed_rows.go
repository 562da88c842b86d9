package sandbox

import (
	"context"
	"math"
	"time"

	"lunas/shared/platform/clock"
	"lunas/shared/platform/httpapi"
	"lunas/shared/platform/reject"
	"lunas/shared/sandbox/feedsim"
)

// FeedRows describes rows for a feed.
type FeedRows struct {
	ScopeID             string   `json:"scopeId" maxLength:"64"`
	Amount              *int64   `json:"amount,omitempty" minimum:"0" maximum:"1000000000000" doc:"Needed unless id names a known row."`
	ID                  string   `json:"id,omitempty" maxLength:"128" doc:"A known id updates its row."`
	SecondsAgo          *int     `json:"secondsAgo,omitempty" minimum:"-315360000" maximum:"315360000"`
	VisibleAfterSeconds int      `json:"visibleAfterSeconds,omitempty" minimum:"0" maximum:"315360000"`
	Status              *string  `json:"status,omitempty" maxLength:"64" doc:"success (the default), pending, failed or refunded. GoPay lists anything else word for word, and ShopeePay as a number that it never used."`
	Fee                 *float64 `json:"fee,omitempty" minimum:"0" maximum:"1000000000000" doc:"Rupiah, with up to two decimals. Only GoPay's feed shows it."`
	RefundAmount        *int64   `json:"refundAmount,omitempty" minimum:"0" maximum:"1000000000000" doc:"How much of the row has gone back so far. It sets the status, unless that is given."`
	RawTime             *string  `json:"rawTime,omitempty" maxLength:"64" doc:"Replaces the time in the provider's reply."`
	RawAmount           *string  `json:"rawAmount,omitempty" maxLength:"64" doc:"Replaces the amount in the provider's reply."`
	TransactionType     int      `json:"transactionType,omitempty" minimum:"1" maximum:"99" doc:"ShopeePay's. 1, a buyer's payment, by default."`
	Count               int      `json:"count,omitempty" minimum:"1" maximum:"100000"`
}

func (b buyers) addRows(ctx context.Context, in *struct{ Body FeedRows }) (*httpapi.Reply[Sold], error) {
	rows := in.Body
	if rows.ID != "" && rows.Count > 1 {
		return nil, reject.Field("count", "rows_share_id", "rows that share an id are one row; leave id out")
	}
	scope, store, err := polledStore(ctx, b.payments.Scopes, rows.ScopeID)
	if err != nil {
		return nil, err
	}
	known, found, err := b.Feeds.Listed(ctx, store, rows.ID)
	if err != nil {
		return nil, err
	}
	if !found && rows.Amount == nil {
		return nil, reject.Field("amount", "amount_needed", "a new row needs an amount")
	}
	sale := rows.sale(known, b.Clock.Now())
	if store.Provider == "shopee" && sale.Status == partialRefund {
		return nil, reject.Field("refundAmount", "partial_refund_unlisted", "ShopeePay's feed shows only a refund of the whole amount")
	}
	return b.sell(ctx, scope, sale)
}

const partialRefund = "PARTIAL_REFUND"

// sale keeps a known row's amount, fee and refunds, unless they are given.
func (rows FeedRows) sale(known feedsim.Sale, now time.Time) feedsim.Sale {
	sale := feedsim.Sale{
		ID: rows.ID, Amount: known.Amount, Fee: known.Fee, Refunded: known.Refunded, Count: rows.Count,
		RawTime: rows.RawTime, RawAmount: rows.RawAmount, TransactionType: rows.TransactionType,
		VisibleAt: now.Add(clock.Seconds(rows.VisibleAfterSeconds)),
	}
	if rows.Amount != nil {
		sale.Amount = *rows.Amount
	}
	if rows.Fee != nil {
		sale.Fee = new(int64(math.Round(*rows.Fee * 100)))
	}
	if rows.RefundAmount != nil {
		sale.Refunded = *rows.RefundAmount
	}
	if rows.SecondsAgo != nil {
		sale.Time = now.Add(-clock.Seconds(*rows.SecondsAgo))
	}
	switch {
	case rows.Status != nil:
		sale.Status = *rows.Status
	case sale.Refunded == 0:
		sale.Status = "success"
	case sale.Refunded < sale.Amount:
		sale.Status = partialRefund
	default:
		sale.Status = "refunded"
	}
	return sale
}
