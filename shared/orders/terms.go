package orders

import (
	"lunas/shared/platform/table"
	"lunas/shared/wallet"
)

// Terms are the merchant's prices and limits for orders.
type Terms struct {
	RupiahPerUSD  int64 `json:"rupiahPerUsd"`  // 1 to 1,000,000
	MarkupPercent int64 `json:"markupPercent"` // 0 to 10,000

	// Each limit is per account, from 0 (none allowed) to 10,000.
	MaxOpenOrders     int `json:"maxOpenOrders"`
	MaxCancelsPerHour int `json:"maxCancelsPerHour"`
}

// DefaultTerms returns those of a new installation.
func DefaultTerms() Terms {
	return Terms{RupiahPerUSD: 17_000, MarkupPercent: 30, MaxOpenOrders: 10, MaxCancelsPerHour: 20}
}

// storedTerms reads the orders' part of the settings. Only package settings writes that item.
type storedTerms struct {
	table.Stored
	Terms
}

// defaultSettings is ready for table.Load, since the item is absent until an admin first changes it.
func defaultSettings() storedTerms { return storedTerms{Terms: DefaultTerms()} }

func (*storedTerms) Place() table.Place { return table.Place{Key: wallet.SettingsKey} }
