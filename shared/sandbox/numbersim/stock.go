package numbersim

import (
	"context"
	"encoding/json"
	"maps"
	"slices"

	"lunas/shared/sandbox/sim"
)

// stock is what the provider claims of everything, even when it is sold out.
const stock = 500

var countries = map[string]struct {
	name, prefix string
	percent      int64 // of a service's price
}{
	"4":   {"Philippines", "63917", 90},
	"6":   {"Indonesia", "62812", 100},
	"7":   {"Malaysia", "6012", 150},
	"187": {"USA", "1202", 300},
}

var services = map[string]struct {
	name string
	cost int64
}{
	"fb": {"Facebook", 600},
	"go": {"Google", 1250},
	"ig": {"Instagram", 475},
	"lf": {"TikTok", 333},
	"tg": {"Telegram", 2000},
	"wa": {"WhatsApp", 2500},
}

func (v *visit) price(country, service string) int64 {
	if cost, changed := v.account.Prices[country+"/"+service]; changed {
		return cost
	}
	return services[service].cost * countries[country].percent / 100
}

func (r request) balance(context.Context) (any, error) {
	return "ACCESS_BALANCE:" + dollars(r.account.Funds).String(), nil
}

func (r request) countries(context.Context) (any, error) {
	type row struct {
		ID      any    `json:"id"`
		Eng     string `json:"eng"`
		Visible int    `json:"visible"`
	}
	rows := map[string]row{}
	for id, country := range countries {
		rows[id] = row{r.dialect.number(id), country.name, 1}
	}
	return rows, nil
}

func (r request) services(context.Context) (any, error) {
	type row struct {
		Code string `json:"code"`
		Name string `json:"name"`
	}
	var rows []row
	for _, code := range slices.Sorted(maps.Keys(services)) {
		rows = append(rows, row{code, services[code].name})
	}
	return struct {
		Status   string `json:"status"`
		Services []row  `json:"services"`
	}{"success", rows}, nil
}

func (r request) prices(context.Context) (any, error) {
	type offer struct {
		Cost  json.Number `json:"cost"`
		Count any         `json:"count"`
		Held  *int        `json:"physicalCount,omitempty"` // HeroSMS's alone
	}
	var held *int
	if r.dialect == HeroSMS {
		held = new(stock)
		if r.faults.Is(sim.SoldOut) {
			held = new(0)
		}
	}
	asked := func(name, value string) bool { return !r.Has(name) || r.Get(name) == value }
	list := map[string]map[string]offer{}
	for country := range countries {
		offers := map[string]offer{}
		for service := range services {
			if asked("country", country) && asked("service", service) {
				offers[service] = offer{dollars(r.price(country, service)), r.dialect.number(stock), held}
				list[country] = offers
			}
		}
	}
	return list, nil
}
