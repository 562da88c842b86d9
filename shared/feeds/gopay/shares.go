package gopay

import (
	"encoding/json"
	"strconv"

	"lunas/shared/platform/upstream"
)

// share says how a sale, or a refund of it, was divided. Its amounts are hundredths.
type share struct {
	Fee      upstream.Text `json:"platform_total_fee"`
	Refund   upstream.Text `json:"refund_amount"`
	IsRefund upstream.Text `json:"is_refund_action"`
}

// readShares returns a row's fee and all that has gone back of it, in hundredths. What cannot be read is not reported.
func readShares(raw json.RawMessage) (fee *int64, refunded int64) {
	var shares []share
	if json.Unmarshal(raw, &shares) != nil {
		return nil, 0
	}
	var sales, refunds []share
	for _, s := range shares {
		if s.IsRefund == "true" {
			refunds = append(refunds, s)
		} else {
			sales = append(sales, s)
		}
	}
	if total, ok := sumOf(sales, func(s share) upstream.Text { return s.Fee }); ok {
		fee = &total
	}
	// No refunded row has been seen. The sale's share may hold the total, each refund may have its own, or both.
	onSale, _ := sumOf(sales, func(s share) upstream.Text { return s.Refund })
	onRefunds, _ := sumOf(refunds, func(s share) upstream.Text { return s.Refund })
	return fee, max(onSale, onRefunds)
}

// sumOf adds up one field, whatever its sign. It fails unless there is a share, and each has an integer there.
func sumOf(shares []share, field func(share) upstream.Text) (sum int64, ok bool) {
	const bits = 48 // so that no sum overflows
	for _, s := range shares {
		hundredths, err := strconv.ParseInt(string(field(s)), 10, bits)
		if err != nil {
			return 0, false
		}
		sum += max(hundredths, -hundredths)
	}
	return sum, len(shares) > 0
}
