package wallet

import "lunas/shared/platform/table"

// SettingsKey is the item that holds every domain's terms. Only package settings writes it.
var SettingsKey = table.Key{PK: "wallet", SK: "settings"}

// Settings reads the wallet's part of that item.
// Load it into DefaultSettings(), since it is absent until an admin first changes it.
type Settings struct {
	table.Stored
	TopUpScopeID string `json:"topupScopeId"` // empty until a store is chosen
	Terms
}

// Terms are the limits on every customer's top-ups.
type Terms struct {
	TopUpMin int64 `json:"topupMin"`
	TopUpMax int64 `json:"topupMax"`

	// Each is per account, from 0 (none allowed) to 10,000.
	MaxOpenTopUps         int `json:"maxOpenTopups"`
	MaxUnpaidTopUpsPerDay int `json:"maxUnpaidTopupsPerDay"`
}

// DefaultSettings returns the settings of a new installation, ready for table.Load.
func DefaultSettings() Settings {
	return Settings{Terms: Terms{TopUpMin: 10_000, TopUpMax: 2_000_000, MaxOpenTopUps: 5, MaxUnpaidTopUpsPerDay: 20}}
}

// Place implements table.Record.
func (*Settings) Place() table.Place { return table.Place{Key: SettingsKey} }
