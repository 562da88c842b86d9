package orders

import (
	"lunas/shared/orders/catalog"
	"lunas/shared/orders/smsactivate"
)

// quote is an offer at the merchant's terms. An order keeps it, so later changes do not touch the order.
type quote struct {
	Name  string `json:"name"`
	Price int64  `json:"price"`
	// Cost is what the price was made from, and so the most that the provider may be paid.
	Cost         smsactivate.Cost `json:"cost"`
	RupiahPerUSD int64            `json:"rupiahPerUsd"`
}

func quoteOf(f catalog.Offer, terms Terms) quote {
	return quote{
		Name:  f.ServiceName + " (" + f.CountryName + ")",
		Price: rupiah(f.Cost, terms.RupiahPerUSD, terms.MarkupPercent), Cost: f.Cost, RupiahPerUSD: terms.RupiahPerUSD,
	}
}

// rupiah converts a cost and adds a markup, rounding up once. The bounds on all three keep the product under 2^57.
func rupiah(cost smsactivate.Cost, perUSD, markupPercent int64) int64 {
	const unit = int64(smsactivate.Dollar) * 100
	return (int64(cost)*perUSD*(100+markupPercent) + unit - 1) / unit
}

func (o *order) costInRupiah() int64 { return rupiah(o.Cost, o.Quote.RupiahPerUSD, 0) }
