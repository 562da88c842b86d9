package wallet

import "lunas/shared/platform/table"

// SettingsKey is the item that holds every domain's terms. Only package settings writes it.
var SettingsKey = table.Key{PK: "wallet", SK: "settings"}

// Settings reads the wallet's part of that item.
// Load it into DefaultSettings(), since it is absent until an admin first changes it.
type Settings struct {
	table.Stored
	TopUpScopeID string `json:"topupScopeId" doc:"The store that takes top-ups."` // empty until a store is chosen
	Terms
}

// Terms are the limits on every customer's top-ups.
type Terms struct {
	TopUpMin int64 `json:"topupMin" doc:"The smallest top-up, in rupiah."`
	TopUpMax int64 `json:"topupMax" doc:"The largest top-up, in rupiah."`

	// Each is per account, from 0 (none allowed) to 10,000.
	MaxOpenTopUps         int `json:"maxOpenTopups" doc:"The most top-ups that an account may have open."`
	MaxUnpaidTopUpsPerDay int `json:"maxUnpaidTopupsPerDay" doc:"The most top-ups that an account may leave unpaid in 24 hours."`
}

// DefaultSettings returns the settings of a new installation, ready for table.Load.
func DefaultSettings() Settings {
	return Settings{Terms: Terms{TopUpMin: 10_000, TopUpMax: 2_000_000, MaxOpenTopUps: 5, MaxUnpaidTopUpsPerDay: 20}}
}

// Place implements table.Record.
func (*Settings) Place() table.Place { return table.Place{Key: SettingsKey} }
