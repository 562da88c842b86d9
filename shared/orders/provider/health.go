package provider

import (
	"errors"
	"time"

	"lunas/shared/orders/smsactivate"
	"lunas/shared/platform/clock"
	"lunas/shared/platform/table"
)

const (
	remindEvery  = time.Hour
	longestPause = 5 * time.Minute
	// downAfter is how long the provider may give no answer before a person is told.
	downAfter = 2 * time.Minute
	// ClockTolerance is how far the provider's clock may be from ours.
	ClockTolerance = time.Minute
)

// Health is what is known of the provider and of the merchant's account there. It is written only when that changes.
type Health struct {
	table.Stored
	// Reason is the refusal that only the merchant can put right, for as long as it lasts.
	Reason      string    `json:"reason,omitempty"`
	AnnouncedAt time.Time `json:"announcedAt,omitzero"`
	// RefusedSince is when such refusals began, and Needs is the price that an empty account could not pay.
	RefusedSince time.Time        `json:"refusedSince,omitzero"`
	Needs        smsactivate.Cost `json:"needs,omitzero"`
	// PausedUntil keeps readers away from a provider that has asked for fewer calls.
	PausedUntil time.Time `json:"pausedUntil,omitzero"`

	// SilentSince is when calls began to go unanswered. Down is set once that has lasted for downAfter.
	SilentSince time.Time `json:"silentSince,omitzero"`
	Down        bool      `json:"down,omitzero"`

	// ClockOff is how far the provider's clock was ahead of ours, or zero if they agreed.
	ClockOff time.Duration `json:"clockOff,omitzero"`
	// ZoneOff is the same for the time of a purchase, read in the setting Zone. Zone is empty until a purchase has shown one.
	Zone    string        `json:"zone,omitempty"`
	ZoneOff time.Duration `json:"zoneOff,omitzero"`
}

// Place implements table.Record.
func (*Health) Place() table.Place { return table.Place{Key: table.Key{PK: "provider", SK: "health"}} }

// needsChecking reports whether something is wrong that may mend without a purchase to show it.
func (h *Health) needsChecking() bool {
	return !h.RefusedSince.IsZero() || !h.SilentSince.IsZero() || h.ClockOff != 0 || h.ZoneOff != 0
}

func (h *Health) paused(now time.Time) bool {
	return now.Before(h.PausedUntil) && !clock.IsFuture(h.PausedUntil, now.Add(longestPause))
}

// PauseAfter is how long to leave the provider alone after a call that ended so: zero, unless it asked for fewer calls.
func PauseAfter(outcome error) time.Duration {
	if pause, asked := smsactivate.PauseAsked(outcome); asked {
		return min(max(pause, AskEvery), longestPause)
	}
	return 0
}

// accountRefusal returns the outcome if it is a refusal that only the merchant can put right, and otherwise nil.
func accountRefusal(outcome error) *smsactivate.Refusal {
	refusal, refused := errors.AsType[*smsactivate.Refusal](outcome)
	if !refused || advice(refusal) == "" {
		return nil
	}
	return refusal
}

// advice is what the event provider.failing says of a refusal.
func advice(refusal *smsactivate.Refusal) string {
	switch {
	case refusal.Cause == smsactivate.NoFunds:
		return "Your account at the number provider is empty. Orders fail until you add funds."
	case refusal.Cause == smsactivate.Denied:
		return "The number provider refuses your key, or has blocked your account, or one service and country of it."
	case refusal.Cause == smsactivate.Busy && refusal.Token != "RATE_LIMIT":
		return "The number provider lets your account open no more numbers."
	default:
		return ""
	}
}

// refuse records a refusal of the account, and reports whether to announce it: when it is new, and then hourly.
func (h *Health) refuse(refusal *smsactivate.Refusal, now time.Time) (announce bool) {
	if h.RefusedSince.IsZero() {
		h.RefusedSince = now
	}
	if refusal.Token == h.Reason && clock.IsRecent(h.AnnouncedAt, now, remindEvery) {
		return false
	}
	h.Reason, h.AnnouncedAt = refusal.Token, now
	return true
}

func (h *Health) accountWorks() { h.Reason, h.RefusedSince, h.Needs = "", time.Time{}, 0 }

func (h *Health) answered() { h.SilentSince, h.Down = time.Time{}, false }

func (h *Health) silent(now time.Time) {
	if h.SilentSince.IsZero() || clock.IsFuture(h.SilentSince, now) {
		h.SilentSince = now
	}
}

// TestedZone reports whether a purchase has tested the setting, and whether that showed it to be wrong.
func (h *Health) TestedZone(setting smsactivate.Zone) (tested, wrong bool) {
	tested = h.Zone == setting.String()
	return tested, tested && h.ZoneOff != 0
}

// offBy is how far the provider's time for a call lies outside the call, or zero if that is within the tolerance.
func offBy(theirs, began, ended time.Time) time.Duration {
	switch {
	case theirs.Before(began.Add(-ClockTolerance)):
		return theirs.Sub(began).Round(time.Minute)
	case theirs.After(ended.Add(ClockTolerance)):
		return theirs.Sub(ended).Round(time.Minute)
	default:
		return 0
	}
}

// compareClock takes the time at which the provider says that it answered a call.
func (h *Health) compareClock(answeredAt, began, ended time.Time) {
	if !answeredAt.IsZero() {
		h.ClockOff = offBy(answeredAt, began, ended)
	}
}

// bought takes all that a purchase shows: the account works, and how the provider tells the time.
func (h *Health) bought(number smsactivate.Purchase, zone smsactivate.Zone, began, ended time.Time) {
	h.accountWorks()
	h.answered()
	h.compareClock(number.AnsweredAt, began, ended)
	// While the clocks differ, a time that is off says nothing of the zone.
	if h.ClockOff == 0 && !number.BoughtAt.IsZero() {
		h.Zone, h.ZoneOff = zone.String(), offBy(number.BoughtAt, began, ended)
	}
}
