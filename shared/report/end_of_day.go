package report

import (
	"cmp"
	"context"
	"maps"
	"net/http"
	"slices"

	"lunas/shared/books"
	"lunas/shared/platform/actor"
	"lunas/shared/platform/clock"
	"lunas/shared/platform/httpapi"
	"lunas/shared/platform/needs"
	"lunas/shared/platform/reject"
	"lunas/shared/points/cp"
)

// EndOfDay is what one cashier sold at one outlet on a day, and how it was paid.
type EndOfDay struct {
	Date        string       `json:"date" format:"date" doc:"The day, in Jakarta."`
	Outlet      string       `json:"outlet" doc:"Empty for keys that have none."`
	Cashier     string       `json:"cashier" doc:"Empty for sales that named none."`
	Invoices    Sum          `json:"invoices" doc:"The invoices that were paid on the day."`
	QRIS        int64        `json:"qris" doc:"What QRIS paid of them, without suffixes."`
	Wallet      int64        `json:"wallet" doc:"What wallets paid of them."`
	Points      int64        `json:"points" doc:"What points paid of them, in rupiah."`
	CP          cp.Amount    `json:"cp" doc:"Those points."`
	Suffixes    int64        `json:"suffixes" doc:"What made totals unique. The provider's app shows it as part of each sale."`
	Sales       books.Amount `json:"sales" doc:"All that was sold: the invoices, and any payments and holds."`
	Refunds     books.Amount `json:"refunds" doc:"What went back on the day of this cashier's sales, by any method."`
	CashRefunds books.Amount `json:"cashRefunds" doc:"What left the till as cash."`
	Net         books.Amount `json:"net" doc:"sales less refunds."`
}

// EndOfDayQuery selects a day, and whose it is.
type EndOfDayQuery struct {
	Date string `query:"date" format:"date" doc:"In Jakarta. Today by default."`
	books.OriginQuery
}

func (s Service) endOfDayRoute() httpapi.Route {
	return httpapi.NewRoute(httpapi.Operation{
		Name: "get-end-of-day", Method: http.MethodGet, Path: "/api/reports/end-of-day", Allow: []actor.Role{actor.Viewer, actor.POS},
		Confines:    httpapi.ToStore | httpapi.ToOutlet,
		Summary:     "Sum up a day for each outlet and cashier",
		Description: "A pos key gets its own outlet's. It is drawn from the journal, as the daily report is.",
		Rejects:     httpapi.Rejects{reject.NotFound: http.StatusNotFound},
		Needs:       needs.Needs{Table: needs.Write}, // a reader of the books first posts what has been recorded
	}, func(ctx context.Context, in *EndOfDayQuery) (*httpapi.Reply[httpapi.Page[EndOfDay]], error) {
		rows, err := s.EndOfDay(ctx, httpapi.CallerOf(ctx), *in)
		return httpapi.OK(httpapi.Page[EndOfDay]{Items: rows}), err
	})
}

// EndOfDay returns a row for each outlet and cashier that sold or refunded anything on the day.
func (s Service) EndOfDay(ctx context.Context, by actor.Actor, q EndOfDayQuery) ([]EndOfDay, error) {
	if by.Role == actor.POS {
		if by.Outlet == "" {
			return nil, reject.Forbidden.Because("till_without_outlet", "a pos key without an outlet has no end of day")
		}
		q.Outlet = cmp.Or(q.Outlet, by.Outlet)
		if q.Outlet != by.Outlet {
			return nil, actor.ErrConfined
		}
	}
	within, err := s.Books.Within(ctx, by, books.Origin(q.OriginQuery))
	if err != nil {
		return nil, err
	}
	date := cmp.Or(q.Date, clock.Date(s.Books.Now()))
	summaries, err := s.Books.Days(ctx, date, date, within)
	if err != nil {
		return nil, err
	}

	totals := map[row]books.Totals{}
	for _, summary := range summaries {
		r := rowOf(summary, within, "cashier")
		sum := totals[r]
		sum.Add(summary.Totals)
		totals[r] = sum
	}
	rows := []EndOfDay{}
	for _, r := range slices.SortedFunc(maps.Keys(totals), row.compare) {
		if sold(totals[r]) {
			rows = append(rows, endOfDayOf(r, totals[r]))
		}
	}
	return rows, nil
}

func sold(t books.Totals) bool {
	moved := func(account books.Account) bool { return !t.Lines[account].IsZero() }
	return t.Figures[books.InvoicesCount] > 0 || slices.ContainsFunc([]books.Account{books.Sales, books.Refunds, books.Cash}, moved)
}

func endOfDayOf(r row, t books.Totals) EndOfDay {
	f := t.Figures
	sales, refunds := t.Lines[books.Sales].Negated(), t.Lines[books.Refunds]
	return EndOfDay{
		Date: r.date, Outlet: r.Outlet, Cashier: r.Cashier,
		Invoices: Sum{f[books.InvoicesCount], f[books.InvoicesByQRIS] + f[books.InvoicesByWallet] + f[books.InvoicesByPoints]},
		QRIS:     f[books.InvoicesByQRIS], Wallet: f[books.InvoicesByWallet], Points: f[books.InvoicesByPoints], CP: cp.Amount(f[books.InvoicesCP]),
		Suffixes: f[books.TakingsSuffixes], Sales: sales, Refunds: refunds, CashRefunds: t.Lines[books.Cash].Negated(), Net: sales.Minus(refunds),
	}
}
