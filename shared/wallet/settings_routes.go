package wallet

import (
	"cmp"
	"context"

	"lunas/shared/platform/httpapi"
	"lunas/shared/platform/table"
)

// WalletSettings are the settings as the API shows them.
type WalletSettings struct {
	TopUpScopeID *string `json:"topupScopeId"`
	Terms
}

// WalletSettingsChange names the settings to change.
type WalletSettingsChange struct {
	TopUpScopeID  *string `json:"topupScopeId,omitempty" maxLength:"64" doc:"The store whose QRIS takes top-ups. Empty text chooses none."`
	TopUpMin      *int64  `json:"topupMin,omitempty" minimum:"1" maximum:"9999999" doc:"10000 by default."`
	TopUpMax      *int64  `json:"topupMax,omitempty" minimum:"1" maximum:"9999999" doc:"2000000 by default."`
	RupiahPerUSD  *int64  `json:"rupiahPerUsd,omitempty" minimum:"1" maximum:"1000000" doc:"Turns the number provider's prices into rupiah. 17000 by default."`
	MarkupPercent *int64  `json:"markupPercent,omitempty" minimum:"0" maximum:"10000" doc:"Added to the number provider's prices. 30 by default."`

	MaxOpenTopUps         *int `json:"maxOpenTopups,omitempty" minimum:"0" maximum:"10000" doc:"Per account. 5 by default."`
	MaxUnpaidTopUpsPerDay *int `json:"maxUnpaidTopupsPerDay,omitempty" minimum:"0" maximum:"10000" doc:"Per account, in any 24 hours, open ones included. 20 by default."`
	MaxOpenOrders         *int `json:"maxOpenOrders,omitempty" minimum:"0" maximum:"10000" doc:"Per account. 10 by default."`
	MaxCancelsPerHour     *int `json:"maxCancelsPerHour,omitempty" minimum:"0" maximum:"10000" doc:"Per account. 20 by default."`
}

func (s *Settings) view() WalletSettings {
	return WalletSettings{httpapi.OrNull(s.TopUpScopeID), s.Terms}
}

func (s *Settings) apply(change WalletSettingsChange) error {
	s.TopUpScopeID = *cmp.Or(change.TopUpScopeID, &s.TopUpScopeID)
	s.TopUpMin = *cmp.Or(change.TopUpMin, &s.TopUpMin)
	s.TopUpMax = *cmp.Or(change.TopUpMax, &s.TopUpMax)
	s.RupiahPerUSD = *cmp.Or(change.RupiahPerUSD, &s.RupiahPerUSD)
	s.MarkupPercent = *cmp.Or(change.MarkupPercent, &s.MarkupPercent)
	s.MaxOpenTopUps = *cmp.Or(change.MaxOpenTopUps, &s.MaxOpenTopUps)
	s.MaxUnpaidTopUpsPerDay = *cmp.Or(change.MaxUnpaidTopUpsPerDay, &s.MaxUnpaidTopUpsPerDay)
	s.MaxOpenOrders = *cmp.Or(change.MaxOpenOrders, &s.MaxOpenOrders)
	s.MaxCancelsPerHour = *cmp.Or(change.MaxCancelsPerHour, &s.MaxCancelsPerHour)
	if s.TopUpMin > s.TopUpMax {
		return httpapi.Invalid("topupMin: %d is above topupMax, %d", s.TopUpMin, s.TopUpMax)
	}
	return nil
}

func (s *Service) getSettings(ctx context.Context, _ *struct{}) (*httpapi.Reply[WalletSettings], error) {
	settings := DefaultSettings()
	err := s.Table.Load(ctx, &settings)
	return httpapi.OK(settings.view()), err
}

func (s *Service) updateSettings(ctx context.Context, in *struct{ Body WalletSettingsChange }) (*httpapi.Reply[WalletSettings], error) {
	if scopeID := in.Body.TopUpScopeID; scopeID != nil && *scopeID != "" {
		if _, err := s.payments.Scopes.Scope(ctx, *scopeID); err != nil {
			return nil, err
		}
	}
	var settings Settings
	err := table.Retry(ctx, func() error {
		settings = DefaultSettings()
		if err := s.Table.Load(ctx, &settings); err != nil {
			return err
		}
		if err := settings.apply(in.Body); err != nil {
			return err
		}
		return s.Table.Commit(ctx, table.Put(&settings))
	})
	return httpapi.OK(settings.view()), err
}
