package smsactivate

import (
	"context"
	"net/url"
	"strconv"
	"time"
)

// Balance is what the merchant's account holds.
type Balance struct {
	// Dollars is only compared with a price. It is no Cost, since it may be negative or over $1,000.
	Dollars    float64
	AnsweredAt time.Time // as in Purchase
}

// Covers reports whether the account could pay that much.
func (b Balance) Covers(cost Cost) bool { return b.Dollars >= float64(cost)/float64(Dollar) }

// Balance asks what the account holds, which also shows that the provider answers and takes the key.
func (c *Client) Balance(ctx context.Context) (Balance, error) {
	a, err := c.call(ctx, c.pooled, "getBalance", url.Values{})
	if err != nil {
		return Balance{}, err
	}
	dollars, err := strconv.ParseFloat(a.rest, 64)
	if err != nil || a.token != "ACCESS_BALANCE" {
		return Balance{}, a.strange()
	}
	return Balance{dollars, a.at}, nil
}
