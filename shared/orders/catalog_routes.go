package orders

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"time"

	"lunas/shared/orders/catalog"
	"lunas/shared/orders/provider"
	"lunas/shared/platform/httpapi"
	"lunas/shared/platform/reject"
)

// countriesPerPage bounds the calls to the provider that one page can cause.
const countriesPerPage = 5

// CatalogItem is a number that can be ordered.
type CatalogItem struct {
	Service     string    `json:"service" doc:"The service's code in the catalog, such as wa."`
	Country     int       `json:"country" doc:"The country's number in the catalog."`
	Name        string    `json:"name" example:"WhatsApp (Indonesia)" doc:"The service and the country, for showing."`
	ServiceName string    `json:"serviceName" doc:"The service's name."`
	CountryName string    `json:"countryName" doc:"The country's name."`
	Price       int64     `json:"price" doc:"In rupiah, with the markup."`
	Stock       int       `json:"stock" doc:"What the provider claims. An order can still find it sold out."`
	AsOf        time.Time `json:"asOf" doc:"When the provider gave the price and the stock."`
}

type catalogQuery struct {
	httpapi.ListQuery
	Country string `query:"country" pattern:"^(0|[1-9][0-9]{0,8})$" patternDescription:"a country's number, such as 6" doc:"Without it, every country in turn."`
	Search  string `query:"search" maxLength:"64" doc:"Part of a service's name, or its code, in any letter case."`
}

func (q *catalogQuery) matches(f catalog.Offer) bool {
	return strings.EqualFold(f.Service, q.Search) || strings.Contains(strings.ToLower(f.ServiceName), strings.ToLower(q.Search))
}

func (s *Service) listCatalog(ctx context.Context, in *catalogQuery) (*httpapi.Reply[httpapi.Page[CatalogItem]], error) {
	began, settings := time.Now(), defaultSettings()
	countries, err := s.catalog.Countries(ctx)
	if err != nil {
		return nil, err
	}
	if in.Country != "" {
		countries = slices.DeleteFunc(countries, func(c catalog.CatalogCountry) bool { return strconv.Itoa(c.Country) != in.Country })
	}
	// A cursor is the country and the service at which its page starts.
	firstCountry, firstService, _ := strings.Cut(in.Cursor, ".")
	if in.Cursor != "" {
		start := slices.IndexFunc(countries, func(c catalog.CatalogCountry) bool { return strconv.Itoa(c.Country) == firstCountry })
		if start < 0 {
			return nil, reject.Field("cursor", "bad_cursor", "pass the nextCursor of the previous page, unchanged")
		}
		countries = countries[start:]
	}
	if err := s.Table.Load(ctx, &settings); err != nil {
		return nil, err
	}

	page := httpapi.Page[CatalogItem]{Items: []CatalogItem{}}
	endBefore := func(country int, service string) (*httpapi.Reply[httpapi.Page[CatalogItem]], error) {
		page.NextCursor = new(fmt.Sprint(country, ".", service))
		return httpapi.OK(page), nil
	}
	for i, country := range countries {
		if i == countriesPerPage || (i > 0 && time.Since(began) > provider.ReaderTimeout) {
			return endBefore(country.Country, "")
		}
		offers, err := s.catalog.Offers(ctx, country)
		if err != nil && i > 0 {
			return endBefore(country.Country, "")
		} else if err != nil {
			return nil, err
		}
		for _, f := range offers.Value {
			if (i == 0 && f.Service < firstService) || !in.matches(f) {
				continue
			}
			if len(page.Items) == cmp.Or(in.Limit, 50) {
				return endBefore(f.Country, f.Service)
			}
			quoted := quoteOf(f, settings.Terms)
			page.Items = append(page.Items, CatalogItem{f.Service, f.Country, quoted.Name, f.ServiceName, f.CountryName, quoted.Price, f.Stock, offers.FetchedAt})
		}
	}
	return httpapi.OK(page), nil
}

func (s *Service) listCountries(ctx context.Context, _ *struct{}) (*httpapi.Reply[httpapi.Page[catalog.CatalogCountry]], error) {
	countries, err := s.catalog.Countries(ctx)
	return httpapi.OK(httpapi.Page[catalog.CatalogCountry]{Items: countries}), err
}
