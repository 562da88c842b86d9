// Package report shows each Jakarta day's figures, as the books have summed them.
package report

import (
	"cmp"
	"context"
	"maps"
	"net/http"
	"slices"
	"time"

	"lunas/shared/books"
	"lunas/shared/platform"
	"lunas/shared/platform/actor"
	"lunas/shared/platform/clock"
	"lunas/shared/platform/httpapi"
	"lunas/shared/platform/needs"
	"lunas/shared/platform/reject"
)

// maxDays is a quarter.
const maxDays = 92

// Service draws reports from the books.
type Service struct {
	Books *books.Service
}

// Module returns the reports' routes.
func (s Service) Module() platform.Module {
	return platform.Module{Routes: []httpapi.Route{httpapi.NewRoute(httpapi.Operation{
		Name: "get-daily-report", Method: http.MethodGet, Path: "/api/reports/daily", Allow: []actor.Role{actor.Viewer},
		Confines:    httpapi.ToStore | httpapi.ToOutlet,
		Summary:     "Sum up each day",
		Description: "Today by default, and at most 92 days, in one page, the latest first. It is drawn from the journal, so a closed day never changes.",
		Rejects:     httpapi.Rejects{reject.NotFound: http.StatusNotFound, reject.TooLarge: http.StatusRequestEntityTooLarge},
		Needs:       needs.Needs{Table: needs.Write}, // a reader of the books first posts what has been recorded
	}, s.getDaily), s.endOfDayRoute()}}
}

// Query selects the days of a report, and whose they are.
type Query struct {
	httpapi.Days
	books.OriginQuery
	By string `query:"by" enum:"store,outlet,cashier" doc:"Split each day into a row for each of these that has any figure."`
}

// Daily returns the figures of each day, the latest first.
func (s Service) Daily(ctx context.Context, by actor.Actor, q Query) ([]Day, error) {
	q.To = cmp.Or(q.To, max(q.From, clock.Date(s.Books.Now())))
	q.From = cmp.Or(q.From, q.To)
	first, last, err := q.Span()
	if err != nil {
		return nil, err
	}
	if last.Sub(first) > maxDays*24*time.Hour {
		return nil, reject.Field("from", "too_many_days", "a report covers at most {limit} days", maxDays)
	}
	within, err := s.Books.Within(ctx, by, books.Origin(q.OriginQuery))
	if err != nil {
		return nil, err
	}
	summaries, err := s.Books.Days(ctx, q.From, q.To, within)
	if err != nil {
		return nil, err
	}

	rows := map[row][]books.Summary{}
	for at := first; q.By == "" && at.Before(last); at = at.AddDate(0, 0, 1) {
		rows[row{clock.Date(at), within}] = nil // a day with nothing is listed too
	}
	for _, summary := range summaries {
		if !summary.Empty() {
			r := rowOf(summary, within, q.By)
			rows[r] = append(rows[r], summary)
		}
	}
	days := make([]Day, 0, len(rows))
	for _, r := range slices.SortedFunc(maps.Keys(rows), row.compare) {
		days = append(days, dayOf(r, rows[r]))
	}
	return days, nil
}

// row names one item of a report.
type row struct {
	date string
	books.Origin
}

func rowOf(summary books.Summary, within books.Origin, by string) row {
	r := row{summary.Period, within}
	switch by {
	case "store":
		r.ScopeID = summary.ScopeID
	case "outlet":
		r.Outlet = summary.Outlet
	case "cashier":
		r.Outlet, r.Cashier = summary.Outlet, summary.Cashier // two outlets may each have an Ani
	}
	return r
}

func (r row) compare(other row) int {
	return cmp.Or(cmp.Compare(other.date, r.date), cmp.Compare(r.ScopeID, other.ScopeID), cmp.Compare(r.Outlet, other.Outlet), cmp.Compare(r.Cashier, other.Cashier))
}

type dailyQuery struct {
	Query
	Format string `query:"format" enum:"json,csv" doc:"csv gives a row for each item, with its points added up."`
}

func (s Service) getDaily(ctx context.Context, in *dailyQuery) (*httpapi.Exported[Day], error) {
	days, err := s.Daily(ctx, httpapi.CallerOf(ctx), in.Query)
	if err != nil {
		return nil, err
	}
	if in.Format != "csv" {
		return httpapi.AsJSON(httpapi.Page[Day]{Items: days}), nil
	}
	text, err := sheetOf(days)
	return httpapi.AsFile[Day]("lunas-report.csv", httpapi.CSVType, text, ""), err
}
