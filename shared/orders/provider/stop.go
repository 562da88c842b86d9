package provider

import (
	"context"
	"errors"
	"fmt"
	"time"

	"lunas/shared/orders/smsactivate"
	"lunas/shared/platform/clock"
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

// Stop keeps purchases from being sent while the provider would only refuse them (O6).
type Stop struct {
	table.Stored
	Covers  string    `json:"covers"` // allOffers, or one service and country
	Token   string    `json:"token"`  // the provider's refusal
	NoStock bool      `json:"noStock,omitzero"`
	From    time.Time `json:"from"`
	Until   time.Time `json:"until"`
}

// Place implements table.Record.
func (s *Stop) Place() table.Place {
	return table.Place{Key: table.Key{PK: stopsPartition, SK: s.Covers}, DeleteAt: s.Until.Add(time.Hour)}
}

func offerName(service string, country int) string { return fmt.Sprint(service, "#", country) }

func (s *Stop) inForce(now time.Time) bool {
	return now.Before(s.Until) && !clock.IsFuture(s.From, now)
}

// StopAfter stores the stop that a purchase's outcome calls for, if any.
func (p *Provider) StopAfter(ctx context.Context, service string, country int, outcome error) {
	if next := stopAfter(service, country, outcome, p.Now()); next != nil {
		_ = p.TryCommit(ctx, table.Put(next).Regardless())
	}
}

// stopAfter returns the stop that the outcome of a purchase calls for, or nil.
func stopAfter(service string, country int, outcome error, now time.Time) *Stop {
	next := &Stop{Covers: allOffers, Token: "RATE_LIMIT", From: now}
	if pause := PauseAfter(outcome); pause > 0 {
		next.Until = now.Add(pause)
		return next
	}
	refusal, refused := errors.AsType[*smsactivate.Refusal](outcome)
	if !refused || refusal.Cause == smsactivate.TooDear || refusal.Cause == smsactivate.NotSent {
		return nil
	}
	// Too little money for one number may be enough for a cheaper one.
	if refusal.OneOffer || (refusal.Cause != smsactivate.Denied && refusal.Cause != smsactivate.Busy) {
		next.Covers = offerName(service, country)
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

// Stops are the two that could cover one offer.
type Stops struct{ All, Offer Stop }

// StopsOn is ready for table.Load.
func StopsOn(service string, country int) Stops {
	return Stops{Stop{Covers: allOffers}, Stop{Covers: offerName(service, country)}}
}

// InForce returns the one that stops a purchase now, or nil.
func (s *Stops) InForce(now time.Time) *Stop {
	for _, one := range []*Stop{&s.All, &s.Offer} {
		if one.inForce(now) {
			return one
		}
	}
	return nil
}

// LiftStops lets the next purchase be sent, whatever the provider last said. The sandbox calls it when it mends the provider.
func (p *Provider) LiftStops(ctx context.Context) error {
	for lifted, err := range table.All[Stop](ctx, p.Table, table.Range{PK: stopsPartition, Limit: 100}) {
		if err != nil {
			return err
		}
		if err := p.Table.Commit(ctx, table.Delete(&lifted).Regardless()); err != nil {
			return err
		}
	}
	return nil
}
