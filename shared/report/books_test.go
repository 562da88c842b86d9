package report_test

import (
	"slices"
	"strings"
	"testing"
	"time"

	"lunas/shared/sandbox/sandboxtest"
	"lunas/shared/sandbox/shoptest"
)

const member = "SH-100238"

// sell has a key make a payment, pushes its money, and returns that row.
func sell(s shoptest.Shop, key sandboxtest.Client, amount int64, reference, cashier string) J {
	p := key.Post("/api/payments", J{"scopeId": s.ID, "amount": amount, "reference": reference, "cashier": cashier}).Want(201)
	row := J{"id": reference, "amount": p.Int("totalAmount")}
	s.Push(row)
	return row
}

func TestAClosedDayIsByteForByteTheSame(t *testing.T) {
	s := shoptest.Open(shoptest.Start(t), "push")
	till := s.KeyFor(J{"name": "till", "role": "pos", "outlet": "SUB"})
	refunded, unseen, stray := sell(s, s.Client, 1000, "refunded", "Ani"), s.Charge(2000), s.Stray(300)
	till.Post("/api/as400/deduct-cp", J{"memberId": member, "cp": 3, "ref": "voided", "invoiceNo": "1"}).Want(200)
	s.Advance(48 * time.Hour)
	s.Post("/api/books/close", J{"through": "2026-03-13"}).Want(200)
	friday := func() (shown []string) {
		const day = "from=2026-03-13&to=2026-03-13"
		for _, path := range []string{
			"reports/daily?" + day, "reports/daily?by=cashier&format=csv&" + day, "books/balances?date=2026-03-13",
			"books/entries?" + day, "books/entries?format=csv&" + day, "books/entries?format=xero&summary=true&" + day, "books/entries?format=hledger&" + day,
		} {
			shown = append(shown, string(s.Get("/api/"+path).Want(200).Body))
		}
		return shown
	}
	before := friday()

	s.Push(J{"id": "late", "amount": unseen.Total, "time": sandboxtest.Friday})
	s.Push(shoptest.With(refunded, J{"status": "refunded"}))
	s.Post(stray+"/resolve", J{"sale": true}).Want(200)
	s.Post("/api/as400/void-cp", J{"memberId": member, "ref": "voided"}).Want(200)
	s.Post("/api/payouts", J{"scopeId": s.ID, "amount": 500, "reference": "late", "at": sandboxtest.Friday}).Want(201)

	if after := friday(); !slices.Equal(after, before) {
		t.Errorf("the closed day changed from\n%s\nto\n%s", before, after)
	}
	s.Get("/api/reports/daily?from=2026-03-13").Has(J{
		"items.2.qris.takings.amount": 1001, "items.2.qris.inbox.amount": 300, "items.2.points.0.cp": 3,
		"items.1.sales": 2300, "items.1.qris.inbox.amount": -300,
		"items.0.qris.refunds.amount": 1001, "items.0.points.0.cp": -3,
	})
}

func TestTheReportIsNarrowedAndSplitByStoreOutletAndCashier(t *testing.T) {
	l := shoptest.Start(t)
	one, other := shoptest.Open(l, "push"), shoptest.Open(l, "push")
	surabaya := l.KeyFor(J{"name": "shop", "role": "server", "outlet": "SUB"})
	sell(one, surabaya, 1000, "a", "Ani")
	sell(one, l.Client, 20_000, "b", "Ani")
	sell(other, surabaya, 300_000, "c", "x;=1+1;y")

	for query, want := range map[string]J{
		"":                              {"items.#": 1, "items.0.sales": 321_000, "items.0.scopeId": nil},
		"scopeId=" + one.ID:             {"items.0.sales": 21_000, "items.0.qris.takings.count": 2, "items.0.scopeId": one.ID},
		"outlet=SUB":                    {"items.0.qris.takings.amount": 301_002},
		"outlet=SUB&scopeId=" + one.ID:  {"items.0.sales": 1000},
		"by=store":                      {"items.#": 2},
		"by=outlet":                     {"items.#": 2, "items.0.sales": 20_000, "items.1.outlet": "SUB", "items.1.sales": 301_000},
		"by=cashier&from=2026-03-01":    {"items.#": 3, "items.0.cashier": "Ani", "items.1.cashier": "Ani", "items.1.outlet": "SUB"},
		"by=store&cashier=x%3B%3D1%2B1": {"items.#": 0},
	} {
		l.Get("/api/reports/daily?" + query).Want(200).Has(want)
	}
	l.Get("/api/reports/daily?scopeId=scp_none").WantError(404, "NOT_FOUND")

	viewer := l.KeyFor(J{"name": "Surabaya's manager", "role": "viewer", "outlet": "SUB"})
	viewer.Get("/api/reports/daily?outlet=JKT").WantError(403, "FORBIDDEN")
	lines := strings.Split(string(viewer.Get("/api/reports/daily?by=cashier&format=csv").Want(200).Body), "\n")
	if len(lines) != 4 || !strings.HasPrefix(lines[0], "date,scopeId,outlet,cashier,sales,refunds,payments,takings,") ||
		!strings.HasPrefix(lines[2], "2026-03-13,,SUB,x;'=1+1;y,300000,0,1,300001,") {
		t.Errorf("got %q", lines)
	}
}
