package orders

import (
	"context"
	"errors"
	"fmt"
	"math"
	"time"

	"lunas/shared/orders/smsactivate"
	"lunas/shared/platform/clock"
	"lunas/shared/platform/reject"
	"lunas/shared/platform/table"
)

const (
	// usualStop and usualBan apply when the provider does not say for how long.
	usualStop = 30 * time.Second
	usualBan  = 5 * time.Minute
	// longestStop is when one purchase finds out whether a long ban has been lifted.
	longestStop = time.Hour

	stopsPartition = "purchase-stops"
	allOffers      = "all"
)

// stop keeps purchases from being sent while the provider would only refuse them (O6).
type stop struct {
	table.Stored
	Covers  string    `json:"covers"` // allOffers, or one service and country
	Token   string    `json:"token"`  // the provider's refusal
	NoStock bool      `json:"noStock,omitzero"`
	From    time.Time `json:"from"`
	Until   time.Time `json:"until"`
}

func (s *stop) Place() table.Place {
	return table.Place{Key: table.Key{PK: stopsPartition, SK: s.Covers}, DeleteAt: s.Until.Add(time.Hour)}
}

func offerName(service string, country int) string { return fmt.Sprint(service, "#", country) }

func (s *stop) inForce(now time.Time) bool {
	return now.Before(s.Until) && !clock.IsFuture(s.From, now)
}

// stopAfter returns the stop that the outcome of an order's purchase calls for, or nil.
func stopAfter(o *order, outcome error, now time.Time) *stop {
	next := &stop{Covers: allOffers, Token: "RATE_LIMIT", From: now}
	if pause := pauseAfter(outcome); pause > 0 {
		next.Until = now.Add(pause)
		return next
	}
	refusal, refused := errors.AsType[*smsactivate.Refusal](outcome)
	if !refused || refusal.Cause == smsactivate.TooDear || refusal.Cause == smsactivate.NotSent {
		return nil
	}
	// Too little money for one number may be enough for a cheaper one.
	if refusal.OneOffer || (refusal.Cause != smsactivate.Denied && refusal.Cause != smsactivate.Busy) {
		next.Covers = offerName(o.Service, o.Country)
	}
	next.Token, next.NoStock, next.Until = refusal.Token, refusal.Cause == smsactivate.SoldOut, now.Add(stopLength(refusal, now))
	return next
}

func stopLength(refusal *smsactivate.Refusal, now time.Time) time.Duration {
	switch {
	case refusal.RetryAfter > 0:
		return min(refusal.RetryAfter, longestStop)
	case refusal.Until.After(now):
		return min(refusal.Until.Sub(now), longestStop)
	case refusal.Token == "BANNED":
		return usualBan
	default:
		return usualStop
	}
}

// rejection tells the customer what they can act on, and nothing of the merchant's account.
func (s *stop) rejection(now time.Time) error {
	seconds := int(math.Ceil(s.Until.Sub(now).Seconds()))
	if s.NoStock {
		return ErrSoldOut.Because("sold_out", "no number is in stock; try another country, or again in {seconds} seconds", seconds)
	}
	return reject.Unavailable.Because("purchases_stopped", "numbers cannot be ordered at the moment; try again in {seconds} seconds", seconds)
}

// stops are the two that could cover one offer.
type stops struct{ all, offer stop }

// stopsOn is ready for table.Load.
func stopsOn(service string, country int) stops {
	return stops{stop{Covers: allOffers}, stop{Covers: offerName(service, country)}}
}

// inForce returns the one that stops a purchase now, or nil.
func (s *stops) inForce(now time.Time) *stop {
	for _, one := range []*stop{&s.all, &s.offer} {
		if one.inForce(now) {
			return one
		}
	}
	return nil
}

// LiftStops lets the next purchase be sent, whatever the provider last said. The sandbox calls it when it mends the provider.
func (s *Service) LiftStops(ctx context.Context) error {
	for lifted, err := range table.All[stop](ctx, s.Table, table.Range{PK: stopsPartition, Limit: 100}) {
		if err != nil {
			return err
		}
		if err := s.Table.Commit(ctx, table.Delete(&lifted).Regardless()); err != nil {
			return err
		}
	}
	return nil
}
