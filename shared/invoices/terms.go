package invoices

import (
	"lunas/shared/platform/table"
	"lunas/shared/wallet"
)

// Terms are the merchant's settings for invoices.
type Terms struct {
	RupiahPerCP *int64 `json:"rupiahPerCp" doc:"What a point pays of an invoice. While it is null, points are no tender."`
}

// settings reads that part of the item that holds every domain's terms.
type settings struct {
	table.Stored
	Terms
}

func (*settings) Place() table.Place { return table.Place{Key: wallet.SettingsKey} }
