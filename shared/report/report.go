// Package report closes the day: it sums each domain's rows by Jakarta date.
package report

import (
	"cmp"
	"context"
	"net/http"
	"time"

	"golang.org/x/sync/errgroup"

	"lunas/shared/matching"
	"lunas/shared/orders"
	"lunas/shared/platform"
	"lunas/shared/platform/actor"
	"lunas/shared/platform/clock"
	"lunas/shared/platform/httpapi"
	"lunas/shared/platform/needs"
	"lunas/shared/points"
	"lunas/shared/wallet"
)

// maxDays bounds a report, which reads every row that it sums.
const maxDays = 92

// Books are the domains that a report reads.
type Books struct {
	Matching *matching.Service
	Points   *points.Service
	Wallet   *wallet.Service
	Orders   *orders.Service
	Now      clock.Clock
}

// Module returns the report's route.
func (b Books) Module() platform.Module {
	return platform.Module{Routes: []httpapi.Route{httpapi.NewRoute(httpapi.Operation{
		Name: "get-daily-report", Method: http.MethodGet, Path: "/api/reports/daily", Allow: []actor.Role{actor.Viewer},
		Summary:     "Sum up each day",
		Description: "Today by default, and at most 92 days, in one page. Each figure is the sum of the rows that its list exports for that day.",
		Needs:       needs.Needs{MemoryMB: 1024}, // for its share of a processor
	}, b.daily)}}
}

// Day is one Jakarta day's figures, in rupiah but for the points.
type Day struct {
	Date   string               `json:"date" format:"date"`
	QRIS   matching.QRISTotals  `json:"qris"`
	Points []points.OutletTotal `json:"points"`
	Wallet wallet.Totals        `json:"wallet"`
	Orders orders.Sales         `json:"orders"`
}

func (b Books) daily(ctx context.Context, in *httpapi.Days) (*httpapi.Reply[httpapi.Page[Day]], error) {
	to := cmp.Or(in.To, max(in.From, clock.Date(b.Now())))
	first, last, err := httpapi.Days{From: cmp.Or(in.From, to), To: to}.Span()
	if err != nil {
		return nil, err
	}
	if last.Sub(first) > maxDays*24*time.Hour {
		return nil, httpapi.Invalid("from: a report covers at most %d days", maxDays)
	}

	var (
		reading errgroup.Group
		qris    map[string]matching.QRISTotals
		outlets []points.OutletTotal
		wallets map[string]wallet.Totals
		sales   map[string]orders.Sales
	)
	reading.Go(func() (err error) { qris, err = b.Matching.DayTotals(ctx, first, last); return err })
	reading.Go(func() (err error) { outlets, err = b.Points.DayTotals(ctx, first, last); return err })
	reading.Go(func() (err error) { wallets, err = b.Wallet.DayTotals(ctx, first, last); return err })
	reading.Go(func() (err error) { sales, err = b.Orders.DayTotals(ctx, first, last); return err })
	if err := reading.Wait(); err != nil {
		return nil, err
	}

	var page httpapi.Page[Day]
	for at := last; !at.Before(first); at = at.AddDate(0, 0, -1) {
		date := clock.Date(at)
		day := Day{Date: date, QRIS: qris[date], Points: []points.OutletTotal{}, Wallet: wallets[date], Orders: sales[date]}
		for _, outlet := range outlets {
			if outlet.Date == date {
				day.Points = append(day.Points, outlet)
			}
		}
		page.Items = append(page.Items, day)
	}
	return httpapi.OK(page), nil
}
