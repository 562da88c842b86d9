package matching_test

import (
	"fmt"
	"math/rand/v2"
	"net/url"
	"slices"
	"strings"
	"testing"
	"time"

	"lunas/shared/books"
	"lunas/shared/platform/httpapi"
	"lunas/shared/sandbox/shoptest"
)

// wantEntries compares the journal, oldest first, with lines such as "13 sale clearing 500, sales -500", 13 being the day.
func wantEntries(s shoptest.Shop, want ...string) {
	s.T.Helper()
	var (
		page httpapi.Page[books.JournalEntry]
		got  []string
	)
	s.Get("/api/books/entries?scopeId=" + s.ID).Want(200).Into(&page)
	for _, e := range slices.Backward(page.Items) {
		var lines []string
		for _, line := range e.Lines {
			lines = append(lines, fmt.Sprint(strings.TrimSuffix(string(line.Account), ":"+s.ID), " ", line.Debit.Minus(line.Credit)))
		}
		got = append(got, fmt.Sprint(e.Date[len("2026-03-"):], " ", e.Kind, " ", strings.Join(lines, ", ")))
	}
	if !slices.Equal(got, want) {
		s.T.Fatalf("the journal is\n%s\nwant\n%s", strings.Join(got, "\n"), strings.Join(want, "\n"))
	}
	wantTiedOut(s)
}

func wantTiedOut(s shoptest.Shop) {
	s.T.Helper()
	found, err := books.Verify(func(cursor string) (page books.AuditPage, _ error) {
		s.Get(books.AuditPath + "?cursor=" + url.QueryEscape(cursor)).Want(200).Into(&page)
		return page, nil
	})
	if err != nil || len(found.Differences) > 0 {
		s.T.Fatalf("the books do not tie out: %v %q", err, found.Differences)
	}
}

func TestASaleIsOneEntryWithItsSuffixItsFeeAndItsTill(t *testing.T) {
	t.Parallel()
	s := shoptest.Open(shoptest.Start(t), "gopay")
	till := s.KeyFor(J{"name": "till", "role": "server", "outlet": "SUB"})
	p := till.Post("/api/payments", J{"scopeId": s.ID, "amount": 150_000, "reference": "1042", "cashier": "Ani"}).Has(J{"outlet": "SUB", "cashier": "Ani"})
	s.Feed(150_001, J{"fee": 1050.01})
	s.After(3 * time.Second)
	s.After(time.Minute)

	wantEntries(s, "13 sale clearing 148950.99, fees 1050.01, sales -150000, suffixes -1")
	s.Get("/api/books/entries").Has(J{"items.0.reference": "1042", "items.0.outlet": "SUB", "items.0.cashier": "Ani", "items.0.keyId": p.Text("keyId")})
	s.Rows("").Has(J{"items.0.fee": "1050.01", "items.0.net": "148950.99"})
}

func TestAFeeThatComesLaterIsBookedOnce(t *testing.T) {
	t.Parallel()
	s := shoptest.Open(shoptest.Start(t), "gopay")
	s.Charge(1000) // keeps the feed being read
	s.Feed(20_000, J{"id": "a"})
	s.After(3 * time.Second)
	s.Feed(20_000, J{"id": "a", "fee": 60})
	s.After(3 * time.Second)
	s.After(time.Minute)

	wantEntries(s, "13 receipt clearing 20000, unapplied -20000", "13 fee fees 60, clearing -60")
}

func TestEachResolutionMovesTheMoneyOutOfUnappliedOnItsOwnDay(t *testing.T) {
	t.Parallel()
	s := shoptest.Open(shoptest.Start(t), "push")
	over, short := s.Charge(10_000), s.Charge(8000)
	rows := []string{s.Stray(15_000), s.Stray(7500), s.Stray(300)}
	s.Advance(24 * time.Hour)
	s.Post(rows[0]+"/resolve", J{"paymentId": over.ID, "acceptOver": true}).Want(200)
	s.Post(rows[1]+"/resolve", J{"paymentId": short.ID, "acceptShort": true}).Want(200)
	s.Post(rows[2]+"/resolve", J{"dismiss": true}).Want(200)
	s.Post(rows[2]+"/reopen", nil).Want(200)
	s.Post(rows[2]+"/resolve", J{"sale": true}).Want(200)

	wantEntries(s,
		"13 receipt clearing 15000, unapplied -15000", "13 receipt clearing 7500, unapplied -7500", "13 receipt clearing 300, unapplied -300",
		"13 sale unapplied 10000, sales -10000", "13 sale unapplied 7500, sales -7500",
		"13 dismissal unapplied 300, other -300", "13 receipt other 300, unapplied -300", "13 sale unapplied 300, sales -300")
}

func TestADoubtfulRowPostsNothingUntilAPersonCountsIt(t *testing.T) {
	t.Parallel()
	s := shoptest.Open(shoptest.Start(t), "push")
	s.Push(J{"id": "a", "amount": 500, "status": "odd"}, J{"id": "b", "amount": 600, "status": "odd"}, J{"id": "c", "amount": 700, "status": "pending"})
	wantEntries(s)

	s.Post("/api/transactions/"+s.Rows("amount=500").Text("items.0.id")+"/resolve", J{"dismiss": true}).Want(200)
	s.Post("/api/transactions/"+s.Rows("amount=600").Text("items.0.id")+"/resolve", J{"sale": true}).Want(200)
	wantEntries(s, "13 sale clearing 600, sales -600")
}

func TestMoneyThatGoesBackLeavesTheSalesDayAsItWas(t *testing.T) {
	t.Parallel()
	s := shoptest.Open(shoptest.Start(t), "push")
	refunded, failed := J{"id": "a", "amount": s.Charge(1000).Total}, J{"id": "b", "amount": s.Charge(2000).Total}
	s.Push(refunded)
	s.Push(failed)
	s.Advance(24 * time.Hour)
	s.Push(shoptest.With(refunded, J{"status": "refunded"}))
	s.Push(shoptest.With(failed, J{"status": "failed"}))

	wantEntries(s,
		"13 sale clearing 1001, sales -1000, suffixes -1", "13 sale clearing 2001, sales -2000, suffixes -1",
		"14 refund suffixes 1, refunds 1000, clearing -1001", "14 reversal sales 2000, suffixes 1, clearing -2001")
	s.Get("/api/reports/daily?from=2026-03-13").Has(J{
		"items.1.qris.takings.amount": 3002, "items.1.qris.refunds.amount": 0, "items.0.qris.takings.amount": -2001, "items.0.qris.refunds.amount": 1001,
	})
}

func TestATopUpIsOwedToItsCustomerAndIsNoSale(t *testing.T) {
	t.Parallel()
	s := shoptest.Open(shoptest.Start(t), "push")
	s.Patch("/api/settings", J{"topupScopeId": s.ID}).Want(200)
	s.Post("/api/accounts", J{"id": "ani"}).Want(201)
	s.Push(J{"id": "a", "amount": s.Post("/api/topups", J{"accountId": "ani", "amount": 50_000, "reference": "1"}).Int("totalAmount")})

	wantEntries(s, "13 topup clearing 50001, wallets -50000, suffixes -1")
}

func TestTheBooksTieOutWhateverSourcesAndPeopleDo(t *testing.T) {
	t.Parallel()
	for seed := range uint64(3) {
		s, random := shoptest.Open(shoptest.Start(t), "push"), rand.New(rand.NewPCG(seed, 14))
		s.Patch("/api/settings", J{"topupScopeId": s.ID, "maxOpenTopups": 100, "maxUnpaidTopupsPerDay": 100}).Want(200)
		s.Post("/api/accounts", J{"id": "ani"}).Want(201)
		var asked, rows []J
		for step := range 70 {
			reference := fmt.Sprint("r", step)
			row := "/api/transactions/" + s.Rows("").Text(fmt.Sprint("items.", random.IntN(len(rows)+1), ".id"))
			switch act := random.IntN(10); {
			case act < 3 || len(rows) == 0:
				path, request := "/api/payments", J{"scopeId": s.ID, "amount": 20_000, "reference": reference, "cashier": fmt.Sprint(act)}
				if act == 0 {
					path, request = "/api/topups", J{"accountId": "ani", "amount": 20_000, "reference": reference}
				}
				p := s.Post(path, request).Want(201)
				asked = append(asked, J{"paymentId": p.Text("id"), "acceptShort": true, "acceptOver": true})
				rows = append(rows, J{"id": reference, "amount": p.Int("totalAmount") + []int64{0, 0, 5000, -5000}[random.IntN(4)], "time": s.Now()})
				fallthrough
			case act < 6:
				status := []string{"success", "success", "success", "pending", "failed", "refunded", "odd"}[random.IntN(7)]
				s.Push(shoptest.With(rows[len(rows)-1-random.IntN(min(len(rows), 3))], J{"status": status}))
			case act < 8:
				s.Post(row+"/resolve", []J{{"sale": true}, {"dismiss": true}, asked[random.IntN(len(asked))]}[random.IntN(3)])
			case act == 8:
				s.Post(row+"/reopen", nil)
			default:
				s.Advance(9 * time.Hour)
				s.Post("/api/books/close", J{"through": s.Now().Add(-24 * time.Hour).Format(time.DateOnly)}).Want(200)
			}
		}
		wantTiedOut(s)
	}
}
