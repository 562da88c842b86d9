// Package catalog keeps what the number provider offers. Prices are cached a country at a time, and only
// for countries that someone asks for. The provider's whole list, about 1 MB, is never fetched.
package catalog

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"
	"time"

	"lunas/shared/orders/provider"
	"lunas/shared/orders/smsactivate"
	"lunas/shared/platform/reject"
	"lunas/shared/platform/table"
)

const (
	pricesLife = 5 * time.Minute
	namesLife  = 24 * time.Hour
	// maxOffers keeps a country within one item, even with the longest names. Providers have about 1,000.
	maxOffers = 1400
)

// CatalogCountry is a country that the provider has numbers in.
type CatalogCountry struct {
	Country int    `json:"country" doc:"The protocol's own number for it."`
	Name    string `json:"name" doc:"The country's name."`
}

// Catalog is the cache, as one request uses it.
type Catalog struct {
	Provider *provider.Provider
	// ForPurchase spares a fetch the readers' budget, which they may have used up (O5).
	ForPurchase bool
}

// Offer is a line of the provider's price list, with readable names.
type Offer struct {
	Service     string           `json:"s"`
	ServiceName string           `json:"n"`
	Cost        smsactivate.Cost `json:"c"`
	Stock       int              `json:"k"`

	Country     int    `json:"-"`
	CountryName string `json:"-"`
}

const indonesia = 6

// Countries returns Indonesia, and then the others by name.
func (c Catalog) Countries(ctx context.Context) ([]CatalogCountry, error) {
	part, err := fromCache(ctx, c, "countries", namesLife, func(ctx context.Context) (all []CatalogCountry, _ error) {
		names, err := c.Provider.Countries(ctx)
		for number, name := range names {
			all = append(all, CatalogCountry{number, name})
		}
		slices.SortFunc(all, func(a, b CatalogCountry) int {
			return cmp.Or(strings.Compare(a.sortName(), b.sortName()), a.Country-b.Country)
		})
		return all, err
	})
	return part.Value, err
}

func (c CatalogCountry) sortName() string {
	if c.Country == indonesia {
		return ""
	}
	return c.Name
}

func pricesName(country int) string { return fmt.Sprint("prices#", country) }

// Offers returns a country's offers, by service.
func (c Catalog) Offers(ctx context.Context, country CatalogCountry) (Cached[[]Offer], error) {
	part, err := fromCache(ctx, c, pricesName(country.Country), pricesLife, func(asking context.Context) (offers []Offer, _ error) {
		listed, err := c.Provider.Prices(asking, country.Country)
		if err != nil {
			return nil, err
		}
		names, _ := fromCache(ctx, c, "services", namesLife, c.Provider.Services) // without them, codes stand in
		for _, line := range listed {
			offers = append(offers, Offer{Service: line.Service, ServiceName: cmp.Or(names.Value[line.Service], line.Service), Cost: line.Cost, Stock: line.Stock})
		}
		slices.SortFunc(offers, func(a, b Offer) int { return b.Stock - a.Stock })
		offers = offers[:min(len(offers), maxOffers)]
		slices.SortFunc(offers, func(a, b Offer) int { return strings.Compare(a.Service, b.Service) })
		return offers, nil
	})
	for i := range part.Value {
		part.Value[i].Country, part.Value[i].CountryName = country.Country, country.Name
	}
	return part, err
}

// ForgetPrices has the next caller fetch a country's prices anew.
func (c Catalog) ForgetPrices(ctx context.Context, country int) {
	_ = c.Provider.TryCommit(ctx, table.Delete(&provider.Lease{Subject: pricesName(country)}).Regardless())
}

// Find returns what the catalog has for an order.
func (c Catalog) Find(ctx context.Context, service string, country int) (Offer, error) {
	countries, err := c.Countries(ctx)
	if err != nil {
		return Offer{}, err
	}
	i := slices.IndexFunc(countries, func(listed CatalogCountry) bool { return listed.Country == country })
	if i < 0 {
		return Offer{}, reject.Field("country", "unknown_country", "the catalog has no country {country}", country)
	}
	offers, err := c.Offers(ctx, countries[i])
	if err != nil {
		return Offer{}, err
	}
	if at := slices.IndexFunc(offers.Value, func(f Offer) bool { return f.Service == service }); at >= 0 {
		return offers.Value[at], nil
	}
	return Offer{}, reject.Field("service", "unknown_service", `the catalog has no service "{service}" in {country}`, service, countries[i].Name)
}
