package settings

import (
	"lunas/shared/platform/httpapi"
	"lunas/shared/platform/reject"
)

// WalletSettingsChange names the settings to change.
type WalletSettingsChange struct {
	TopUpScopeID  *string `json:"topupScopeId,omitempty" maxLength:"64" doc:"The store whose QRIS takes top-ups. Empty text chooses none."`
	TopUpMin      *int64  `json:"topupMin,omitempty" minimum:"1" maximum:"9999999" doc:"10000 by default."`
	TopUpMax      *int64  `json:"topupMax,omitempty" minimum:"1" maximum:"9999999" doc:"2000000 by default."`
	RupiahPerUSD  *int64  `json:"rupiahPerUsd,omitempty" minimum:"1" maximum:"1000000" doc:"Turns the number provider's prices into rupiah. 17000 by default."`
	MarkupPercent *int64  `json:"markupPercent,omitempty" minimum:"0" maximum:"10000" doc:"Added to the number provider's prices. 30 by default."`
	RupiahPerCP   *int64  `json:"rupiahPerCp,omitempty" minimum:"0" maximum:"1000000" doc:"What a point pays of an invoice. Until it is set, and again after 0, points are no tender."`

	MaxOpenTopUps         *int `json:"maxOpenTopups,omitempty" minimum:"0" maximum:"10000" doc:"Per account. 5 by default."`
	MaxUnpaidTopUpsPerDay *int `json:"maxUnpaidTopupsPerDay,omitempty" minimum:"0" maximum:"10000" doc:"Per account, in any 24 hours, open ones included. 20 by default."`
	MaxOpenOrders         *int `json:"maxOpenOrders,omitempty" minimum:"0" maximum:"10000" doc:"Per account. 10 by default."`
	MaxCancelsPerHour     *int `json:"maxCancelsPerHour,omitempty" minimum:"0" maximum:"10000" doc:"Per account. 20 by default."`
}

func (r *record) apply(change WalletSettingsChange) error {
	set(&r.TopUpScopeID, change.TopUpScopeID)
	set(&r.TopUpMin, change.TopUpMin)
	set(&r.TopUpMax, change.TopUpMax)
	set(&r.MaxOpenTopUps, change.MaxOpenTopUps)
	set(&r.MaxUnpaidTopUpsPerDay, change.MaxUnpaidTopUpsPerDay)
	set(&r.RupiahPerUSD, change.RupiahPerUSD)
	set(&r.MarkupPercent, change.MarkupPercent)
	set(&r.MaxOpenOrders, change.MaxOpenOrders)
	set(&r.MaxCancelsPerHour, change.MaxCancelsPerHour)
	if change.RupiahPerCP != nil {
		r.RupiahPerCP = httpapi.OrNull(*change.RupiahPerCP)
	}
	if r.TopUpMin > r.TopUpMax {
		return reject.Field("topupMin", "topup_min_above_max", "{min} is above topupMax, {max}", r.TopUpMin, r.TopUpMax)
	}
	return nil
}

func set[T any](setting, given *T) {
	if given != nil {
		*setting = *given
	}
}
