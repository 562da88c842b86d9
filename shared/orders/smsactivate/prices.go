package smsactivate

import (
	"cmp"
	"context"
	"net/url"
	"regexp"
	"strconv"

	"lunas/shared/platform/upstream"
)

const maxNameLength = 48

// Offer is what a number for a service costs. Stock is the provider's claim, and promises nothing.
type Offer struct {
	Service string
	Cost    Cost
	Stock   int
}

var servicePattern = regexp.MustCompile(`^[\w-]{1,16}$`)

// Prices returns a country's offers, in no order. One without a readable price is left out.
func (c *Client) Prices(ctx context.Context, country int) ([]Offer, error) {
	var countries keyed[keyed[struct{ Cost, Count, PhysicalCount upstream.Text }]]
	if err := c.fetch(ctx, "getPrices", url.Values{"country": {strconv.Itoa(country)}}, &countries); err != nil {
		return nil, err
	}
	var offers []Offer
	for service, listed := range countries[strconv.Itoa(country)] {
		stock, _ := strconv.ParseUint(string(listed.Count), 10, 31)
		// HeroSMS counts numbers that it does not hold, and gives those that it does apart.
		if physical, err := strconv.ParseUint(string(listed.PhysicalCount), 10, 31); err == nil {
			stock = min(stock, physical)
		}
		if cost := readCost(listed.Cost); cost > 0 && servicePattern.MatchString(service) {
			offers = append(offers, Offer{service, cost, int(stock)})
		}
	}
	return offers, nil
}

// Countries returns the English name of each country, by the protocol's number for it.
func (c *Client) Countries(ctx context.Context) (map[int]string, error) {
	var listed keyed[struct{ ID, Eng, Visible upstream.Text }]
	if err := c.fetch(ctx, "getCountries", url.Values{}, &listed); err != nil {
		return nil, err
	}
	names := map[int]string{}
	for _, country := range listed {
		if id, err := strconv.ParseUint(string(country.ID), 10, 31); err == nil && country.Visible != "0" {
			names[int(id)] = clip(cmp.Or(country.Eng, country.ID), maxNameLength)
		}
	}
	if len(names) == 0 {
		return nil, answer{action: "getCountries"}.strange()
	}
	return names, nil
}

// Services returns the name of each service, by its code.
func (c *Client) Services(ctx context.Context) (map[string]string, error) {
	var listed struct {
		Services []struct{ Code, Name upstream.Text }
	}
	if err := c.fetch(ctx, "getServicesList", url.Values{}, &listed); err != nil {
		return nil, err
	}
	names := map[string]string{}
	for _, service := range listed.Services {
		if servicePattern.MatchString(string(service.Code)) {
			names[string(service.Code)] = clip(service.Name, maxNameLength)
		}
	}
	if len(names) == 0 {
		return nil, answer{action: "getServicesList"}.strange()
	}
	return names, nil
}

func (c *Client) fetch(ctx context.Context, action string, query url.Values, into any) error {
	a, err := c.call(ctx, c.pooled, action, query)
	if err == nil && !a.decode(into) {
		err = a.strange()
	}
	return err
}
