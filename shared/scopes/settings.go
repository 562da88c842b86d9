package scopes

import (
	"time"

	"lunas/shared/platform/clock"
)

// Settings are a scope's choices. Changing them affects later payments only.
type Settings struct {
	ExpirySeconds     int    `json:"expirySeconds" doc:"How long a payment lasts, unless it says otherwise."`
	ClockSkewSeconds  int    `json:"clockSkewSeconds" doc:"How far the provider's clock may differ from Lunas's."`
	PollSeconds       int    `json:"pollSeconds" doc:"The time between reads while a payment is pending."`
	ReuseAfterSeconds int    `json:"reuseAfterSeconds" doc:"How long a total rests before it is issued again."`
	AvoidRoundTotals  bool   `json:"avoidRoundTotals" doc:"Issue multiples of 100, which walk-in buyers pay, last."`
	SettleLate        bool   `json:"settleLate" doc:"Let money paid after the window pay its expired payment."`
	KeepStaticTag     bool   `json:"keepStaticTag" doc:"Leave tag 01 of the QR at 11, for apps that refuse 12."`
	CounterSales      bool   `json:"counterSales" doc:"Book walk-in money as a counter sale, without a person."`
	IgnoreHeartbeats  bool   `json:"ignoreHeartbeats" doc:"Turn a push store's heartbeats off."`
	NotificationName  string `json:"notificationName" doc:"The store's name in notifications, if it is not the one in its QRIS."`
	Suffix            Suffix `json:"suffix" enum:"add,subtract" doc:"Whether totals lie above or below the price."`
}

// Suffix says on which side of its price a total lies. A scope of 0.1.0 has none, and adds.
type Suffix string

// The choices.
const (
	AddSuffix      Suffix = "add"
	SubtractSuffix Suffix = "subtract"
)

var defaultSettings = Settings{
	ExpirySeconds: 300, ClockSkewSeconds: 60, PollSeconds: 3, ReuseAfterSeconds: 86400, AvoidRoundTotals: true, Suffix: AddSuffix,
}

// SettingsChange names the settings to change.
type SettingsChange struct {
	ExpirySeconds     *int    `json:"expirySeconds,omitempty" minimum:"30" maximum:"86400" doc:"How long a payment lasts. 300 by default."`
	ClockSkewSeconds  *int    `json:"clockSkewSeconds,omitempty" minimum:"0" maximum:"3600" doc:"How far the provider's clock may differ from ours. 60 by default."`
	PollSeconds       *int    `json:"pollSeconds,omitempty" minimum:"1" maximum:"3600" doc:"How often the feed is read while a payment is pending. 3 by default."`
	ReuseAfterSeconds *int    `json:"reuseAfterSeconds,omitempty" minimum:"0" maximum:"2592000" doc:"How long a total rests after its payment ends; 0 turns resting off. 86400 by default."`
	AvoidRoundTotals  *bool   `json:"avoidRoundTotals,omitempty" doc:"Issue multiples of 100 last. True by default."`
	SettleLate        *bool   `json:"settleLate,omitempty" doc:"Let a late row pay the expired payment that it names. False by default."`
	KeepStaticTag     *bool   `json:"keepStaticTag,omitempty" doc:"Leave tag 01 of the QR at 11. False by default."`
	CounterSales      *bool   `json:"counterSales,omitempty" doc:"Book as a sale any sure money that names no payment and resembles none. False by default."`
	IgnoreHeartbeats  *bool   `json:"ignoreHeartbeats,omitempty" doc:"Let a push scope sell, and its payments expire, whether or not heartbeats come. False by default."`
	NotificationName  *string `json:"notificationName,omitempty" maxLength:"100" doc:"The store's name in notifications, if it is not the one in its QRIS."`
	Suffix            *Suffix `json:"suffix,omitempty" enum:"add,subtract" doc:"Whether a total is Rp1 to Rp999 above its price, or below. add by default."`
}

func (s Settings) with(change SettingsChange) Settings {
	setIfGiven(&s.ExpirySeconds, change.ExpirySeconds)
	setIfGiven(&s.ClockSkewSeconds, change.ClockSkewSeconds)
	setIfGiven(&s.PollSeconds, change.PollSeconds)
	setIfGiven(&s.ReuseAfterSeconds, change.ReuseAfterSeconds)
	setIfGiven(&s.AvoidRoundTotals, change.AvoidRoundTotals)
	setIfGiven(&s.SettleLate, change.SettleLate)
	setIfGiven(&s.KeepStaticTag, change.KeepStaticTag)
	setIfGiven(&s.CounterSales, change.CounterSales)
	setIfGiven(&s.IgnoreHeartbeats, change.IgnoreHeartbeats)
	setIfGiven(&s.NotificationName, change.NotificationName)
	setIfGiven(&s.Suffix, change.Suffix)
	return s
}

func (s Settings) shown() Settings {
	if s.Suffix == "" {
		s.Suffix = AddSuffix
	}
	return s
}

func setIfGiven[T any](field, given *T) {
	if given != nil {
		*field = *given
	}
}

// Skew is how far the provider's clock may differ from ours.
func (s Settings) Skew() time.Duration { return clock.Seconds(s.ClockSkewSeconds) }

// Rest is how long a total is spared, for buyers who pay an old screenshot or pay twice (Q3).
func (s Settings) Rest() time.Duration { return clock.Seconds(s.ReuseAfterSeconds) }
