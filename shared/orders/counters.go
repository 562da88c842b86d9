package orders

import (
	"slices"
	"time"

	"lunas/shared/platform/clock"
	"lunas/shared/platform/reject"
	"lunas/shared/platform/table"
)

// An account may have maxRefused orders refused by the provider within refusedWindow.
const (
	maxRefused    = 20
	refusedWindow = 10 * time.Minute
)

// counters are what an account's limits count. The limits guard the merchant's account at the provider,
// which bans those who call too often or leave most of their numbers unused. The counters are
// written in the commit of the change that they count, so the limits hold under any race.
type counters struct {
	table.Stored
	AccountKey string `json:"accountKey"`
	Open       int    `json:"open"`
	// These are times in Unix milliseconds.
	Cancels []int64 `json:"cancels,omitempty"` // when each was asked for
	Expired []int64 `json:"expired,omitempty"` // when each had been placed
	Refused []int64 `json:"refused,omitempty"` // when each failed
}

func (c *counters) Place() table.Place {
	return table.Place{Key: table.Key{PK: "order-tally#" + c.AccountKey, SK: "tally"}}
}

func (c *counters) keepRecent(now time.Time) {
	recent := func(times []int64, window time.Duration) []int64 {
		return slices.DeleteFunc(times, func(ms int64) bool { return !clock.IsRecent(time.UnixMilli(ms), now, window) })
	}
	c.Cancels, c.Expired, c.Refused = recent(c.Cancels, time.Hour), recent(c.Expired, time.Hour), recent(c.Refused, refusedWindow)
}

// countOrder admits a new order. An expiry leaves a number as unused as a cancel
// does, and cannot be rejected, so going over the limit that way stops the next order.
func (c *counters) countOrder(now time.Time, limits Terms) error {
	c.keepRecent(now)
	unused := len(c.Cancels) + len(c.Expired)
	switch {
	case c.Open >= limits.MaxOpenOrders:
		return reject.LimitReached.Because("too_many_open_orders",
			"the account has {count} open orders, and maxOpenOrders is {limit}; complete or cancel one first", c.Open, limits.MaxOpenOrders)
	case unused > limits.MaxCancelsPerHour:
		return reject.LimitReached.Because("too_many_unused_numbers",
			"the account has left {count} numbers unused in the last hour, and maxCancelsPerHour is {limit}; order again later", unused, limits.MaxCancelsPerHour)
	case len(c.Refused) >= maxRefused:
		return reject.LimitReached.Because("too_many_refused_orders",
			"the provider has refused {count} of the account's orders in {minutes} minutes; order again later", len(c.Refused), refusedWindow.Minutes())
	}
	c.Open++
	return nil
}

func (c *counters) countEnding(o *order) {
	c.Open--
	switch {
	case o.State == expired:
		c.Expired = append(c.Expired, o.CreatedAt.UnixMilli())
	case o.Failure.Token != "":
		c.Refused = append(c.Refused, o.EndedAt.UnixMilli())
	}
}

func (c *counters) countCancel(now time.Time, limits Terms) error {
	c.keepRecent(now)
	if len(c.Cancels) >= limits.MaxCancelsPerHour {
		return reject.LimitReached.Because("too_many_cancels",
			"the account has cancelled {count} orders in the last hour, and maxCancelsPerHour is {limit}; an order that gets no SMS still expires, free of charge",
			len(c.Cancels), limits.MaxCancelsPerHour)
	}
	c.Cancels = append(c.Cancels, now.UnixMilli())
	return nil
}

// forgetCancel takes back a cancel that did not happen.
func (c *counters) forgetCancel(askedAt time.Time) {
	if i := slices.Index(c.Cancels, askedAt.UnixMilli()); i >= 0 {
		c.Cancels = slices.Delete(c.Cancels, i, i+1)
	}
}
