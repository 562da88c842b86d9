package orders

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"
	"time"

	"lunas/shared/platform/table"
)

// The catalog is cached a country at a time, and only for countries that someone asks for.
// The provider's whole list, about 1 MB, is never fetched.
const (
	pricesLife = 5 * time.Minute
	namesLife  = 24 * time.Hour
	// maxOffers keeps a country within one item, even with the longest names. Providers have about 1,000.
	maxOffers = 1400
)

// CatalogCountry is a country that the provider has numbers in.
type CatalogCountry struct {
	Country int    `json:"country" doc:"The protocol's own number for it."`
	Name    string `json:"name"`
}

const indonesia = 6

// countries returns Indonesia, and then the others by name.
func (s catalog) countries(ctx context.Context) ([]CatalogCountry, error) {
	part, err := fromCache(ctx, s, "countries", namesLife, func(ctx context.Context) (all []CatalogCountry, _ error) {
		names, err := s.provider.Countries(ctx)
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

// offers returns a country's offers, by service.
func (s catalog) offers(ctx context.Context, country CatalogCountry) (cached[[]offer], error) {
	part, err := fromCache(ctx, s, pricesName(country.Country), pricesLife, func(asking context.Context) (offers []offer, _ error) {
		listed, err := s.provider.Prices(asking, country.Country)
		if err != nil {
			return nil, err
		}
		names, _ := fromCache(ctx, s, "services", namesLife, s.provider.Services) // without them, codes stand in
		for _, line := range listed {
			offers = append(offers, offer{Service: line.Service, ServiceName: cmp.Or(names.Value[line.Service], line.Service), Cost: line.Cost, Stock: line.Stock})
		}
		slices.SortFunc(offers, func(a, b offer) int { return b.Stock - a.Stock })
		offers = offers[:min(len(offers), maxOffers)]
		slices.SortFunc(offers, func(a, b offer) int { return strings.Compare(a.Service, b.Service) })
		return offers, nil
	})
	for i := range part.Value {
		part.Value[i].Country, part.Value[i].CountryName = country.Country, country.Name
	}
	return part, err
}

// forgetPrices has the next caller fetch a country's prices anew.
func (s *Service) forgetPrices(ctx context.Context, country int) {
	_ = s.tryCommit(ctx, table.Delete(&turn{Subject: pricesName(country)}).Regardless())
}
