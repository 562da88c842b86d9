package main

import (
	"context"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/url"
	"os"
	"time"

	"lunas/shared/books"
	"lunas/shared/platform/httpapi"
)

type exportCommand struct {
	remote
	What    string `arg:"" enum:"books,report,payouts,payments,transactions,refunds,invoices,topups,orders,points" help:"What to export: ${enum}."`
	Month   string `xor:"from,to" placeholder:"2026-03" help:"A whole month, in Jakarta."`
	From    string `xor:"from" placeholder:"DATE" help:"The first day."`
	To      string `xor:"to" placeholder:"DATE" help:"The last day."`
	Scope   string `placeholder:"ID" help:"Only this store."`
	Format  string `enum:"csv,xero,hledger" default:"csv" help:"For the books: ${enum}."`
	Summary bool   `help:"For the books: one entry for each day and store."`
	Paid    bool   `help:"For payments: by the day paid, instead of the day created."`
}

// exports says where each list is, and whether it can be narrowed to a store.
var exports = map[string]struct {
	path    string
	byStore bool
}{
	"books":        {"/api/books/entries", true},
	"report":       {"/api/reports/daily", true},
	"payouts":      {"/api/payouts", true},
	"payments":     {"/api/payments", true},
	"transactions": {"/api/transactions", true},
	"refunds":      {"/api/refunds", false},
	"invoices":     {"/api/invoices", false},
	"topups":       {"/api/topups", false},
	"orders":       {"/api/orders", false},
	"points":       {"/api/as400/ledger", false},
}

func (exportCommand) Help() string {
	return `The file goes to standard output, and may be of any size.

Examples:

	lunas export books --month 2026-03 --format xero --summary > march.csv
	lunas export payments --month 2026-03 --paid > paid.csv`
}

func (c exportCommand) Run(ctx context.Context) error {
	if err := c.export(ctx, os.Stdout); err != nil {
		return errors.New(failureOf(err).Message)
	}
	return nil
}

func (c exportCommand) export(ctx context.Context, out io.Writer) error {
	query, err := c.query()
	if err != nil {
		return err
	}
	for {
		reply, err := whenCaughtUp(func() (*http.Response, error) {
			return c.send(ctx, http.MethodGet, exports[c.What].path+"?"+query.Encode(), nil)
		})
		if err != nil {
			return err
		}
		_, err = io.Copy(out, reply.Body)
		reply.Body.Close()
		next := reply.Header.Get("Next-Cursor")
		if err != nil || next == "" {
			return err
		}
		query.Set("cursor", next)
	}
}

func (c exportCommand) query() (url.Values, error) {
	switch {
	case c.Key == "":
		return nil, errNoKey
	case c.What != "books" && (c.Format != "csv" || c.Summary):
		return nil, errors.New("--format and --summary are for the books alone")
	case c.What != "payments" && c.Paid:
		return nil, errors.New("--paid is for payments alone")
	case c.Scope != "" && !exports[c.What].byStore:
		return nil, fmt.Errorf("--scope: %s are not listed by store", c.What)
	}
	if c.Month != "" {
		first, err := time.Parse("2006-01", c.Month)
		if err != nil {
			return nil, fmt.Errorf("--month: expected a month such as 2026-03, not %q", c.Month)
		}
		c.From, c.To = first.Format(time.DateOnly), first.AddDate(0, 1, -1).Format(time.DateOnly)
	}
	query := url.Values{"format": {c.Format}}
	for name, value := range map[string]string{"from": c.From, "to": c.To, "scopeId": c.Scope} {
		if value != "" {
			query.Set(name, value)
		}
	}
	if c.What != "report" { // which always fits one reply
		query.Set("parts", "true")
	}
	if c.Summary {
		query.Set("summary", "true")
	}
	if c.Paid {
		query.Set("by", "paid")
	}
	return query, nil
}

// whenCaughtUp asks again for as long as Lunas is posting entries. Each request does some of that work.
func whenCaughtUp[Answer any](ask func() (Answer, error)) (Answer, error) {
	for {
		answer, err := ask()
		rejection, rejected := errors.AsType[*httpapi.Error](err)
		if !rejected || rejection.Reason != books.ReasonCatchingUp {
			return answer, err
		}
	}
}
