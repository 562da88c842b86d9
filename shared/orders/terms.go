package orders

import (
	"lunas/shared/platform/table"
	"lunas/shared/wallet"
)

// Terms are the merchant's prices and limits for orders.
type Terms struct {
	RupiahPerUSD  int64 `json:"rupiahPerUsd" doc:"Turns the number provider's prices into rupiah."` // 1 to 1,000,000
	MarkupPercent int64 `json:"markupPercent" doc:"Added to the number provider's prices."`         // 0 to 10,000

	// Each limit is per account, from 0 (none allowed) to 10,000.
	MaxOpenOrders     int `json:"maxOpenOrders" doc:"The most orders that an account may have waiting."`
	MaxCancelsPerHour int `json:"maxCancelsPerHour" doc:"The most orders that an account may cancel in an hour."`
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
