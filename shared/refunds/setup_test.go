package refunds_test

import (
	"fmt"
	"net/url"
	"slices"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"lunas/shared/books"
	"lunas/shared/platform/httpapi"
	"lunas/shared/sandbox/shoptest"
	"lunas/shared/wallet"
)

type J = shoptest.J

const day = 24 * time.Hour

var serial atomic.Int64

// shop is a store that sells top-ups too, with one customer, ani.
type shop struct{ shoptest.Shop }

func open(t *testing.T, provider string) shop {
	t.Parallel()
	s := shop{shoptest.Open(shoptest.Start(t), provider)}
	s.Patch("/api/settings", J{"topupScopeId": s.ID}).Want(200)
	s.Post("/api/accounts", J{"id": "ani"}).Want(201)
	return s
}

func (s shop) refund(request ...J) shoptest.Response {
	return s.Post("/api/refunds", shoptest.With(J{"reference": fmt.Sprint("refund-", serial.Add(1))}, request...))
}

// sell has a payment paid by a pushed row, which it returns too.
func (s shop) sell(price int64) (shoptest.Payment, J) {
	p := s.Charge(price)
	row := J{"id": "row-" + p.ID, "amount": p.Total}
	s.Push(row)
	return p, row
}

// askTopUp returns a top-up's id, and the row that would pay it.
func (s shop) askTopUp(amount int64) (string, J) {
	topUp := s.Post("/api/topups", J{"accountId": "ani", "amount": amount, "reference": fmt.Sprint(serial.Add(1))}).Want(201)
	return topUp.Text("id"), J{"id": "row-" + topUp.Text("id"), "amount": topUp.Int("totalAmount")}
}

func (s shop) topUp(amount int64) (string, J) {
	id, row := s.askTopUp(amount)
	s.Push(row)
	return id, row
}

func (s shop) hold(amount int64) string {
	return s.Post("/api/holds", J{"accountId": "ani", "amount": amount, "reference": fmt.Sprint(serial.Add(1))}).Want(201).Text("id")
}

func (s shop) spend(amount int64) string {
	id := s.hold(amount)
	s.Post("/api/holds/"+id+"/capture", nil).Want(200)
	return id
}

func (s shop) stray(amount int64) string {
	return strings.TrimPrefix(s.Stray(amount), "/api/transactions/")
}

func (s shop) wantAccount(balance, held, debt int64) {
	s.T.Helper()
	s.Get("/api/accounts/ani").Has(J{"balance": balance, "held": held, "debt": debt})
}

// wantRefunds compares the amounts of all refunds, in any order.
func (s shop) wantRefunds(want ...int64) {
	s.T.Helper()
	var page httpapi.Page[struct{ Amount int64 }]
	s.Get("/api/refunds").Want(200).Into(&page)
	var got []int64
	for _, r := range page.Items {
		got = append(got, r.Amount)
	}
	slices.Sort(got)
	slices.Sort(want)
	if !slices.Equal(got, want) {
		s.T.Fatalf("the refunds are %v, want %v", got, want)
	}
}

// wantBalances compares every account that is not at zero, as in "clearing 500, sales -500", and verifies the books.
func (s shop) wantBalances(want string) {
	s.T.Helper()
	var page httpapi.Page[struct {
		Account string
		Balance books.Amount
	}]
	s.Get("/api/books/balances").Want(200).Into(&page)
	var got []string
	for _, item := range page.Items {
		if !item.Balance.IsZero() {
			got = append(got, fmt.Sprint(strings.TrimSuffix(item.Account, ":"+s.ID), " ", item.Balance))
		}
	}
	if strings.Join(got, ", ") != want {
		s.T.Fatalf("the balances are %s, want %s", strings.Join(got, ", "), want)
	}
	s.verify()
}

func (s shop) verify() {
	s.T.Helper()
	found, err := books.Verify(func(cursor string) (page books.AuditPage, _ error) {
		s.Get(books.AuditPath + "?cursor=" + url.QueryEscape(cursor)).Want(200).Into(&page)
		return page, nil
	})
	if err != nil || len(found.Differences) > 0 {
		s.T.Fatalf("the books do not tie out: %v %q", err, found.Differences)
	}
	s.Get(wallet.VerificationPath).Want(200).Has(J{"differences.#": 0})
}

func (s shop) wantProblems(want ...string) {
	s.T.Helper()
	all, err := s.App.Problems.All(s.T.Context())
	var got []string
	for _, p := range all {
		if strings.HasPrefix(p.Kind, "refund") {
			got = append(got, p.Kind)
		}
	}
	if err != nil || !slices.Equal(got, want) {
		s.T.Fatalf("the problems are %v, %v; want %v", got, err, want)
	}
}

func (s shop) importFile(file string) shoptest.Response {
	s.T.Helper()
	defer s.Drain()
	return s.Post("/api/scopes/"+s.ID+"/statements", file).Want(200)
}
