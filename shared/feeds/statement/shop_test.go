package statement_test

import (
	"fmt"
	"os"
	"slices"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"lunas/shared/app"
	"lunas/shared/feeds/statement"
	"lunas/shared/matching/transaction"
	"lunas/shared/platform/clock"
	"lunas/shared/sandbox/feedsim"
	"lunas/shared/sandbox/sandboxtest"
)

type J = sandboxtest.JSON

const (
	gobizHeader  = "Transaction ID,Merchant ID,Amount,Transaction time,Transaction Status\n"
	shopeeHeader = "Transaction Type,Transaction ID,Parent ID,Transaction Amount,Create Time,Entity ID\n"
)

var (
	merchantIDs = map[string]string{"gopay": "G000000001", "shopee": "10000001", "push": "kasir"}
	references  atomic.Int64
)

// shop is one scope of a running Lunas.
type shop struct {
	*sandboxtest.Lunas
	id, provider string
}

func open(t testing.TB, provider string) shop { return openWith(t, provider, sandboxtest.Options{}) }

func openWith(t testing.TB, provider string, options sandboxtest.Options) shop {
	if options.App == nil {
		options.App = func(a *app.App) { a.Writer.Wait = time.Minute }
	}
	l, merchantID := sandboxtest.Start(t, options), merchantIDs[provider]
	request := J{"provider": provider, "merchantId": merchantID, "accountId": "4100200", "staticQris": feedsim.Sticker(strings.Replace(provider, "push", "dana", 1), merchantID, "TOKO UJI", "BANDUNG")}
	if provider != "push" {
		request["credentials"] = J{"token": "token"}
	}
	id := l.Post("/api/scopes", request).Want(201).Text("id")
	l.Drain()
	return shop{l, id, provider}
}

func onEach(t *testing.T, providers []string, test func(*testing.T, shop)) {
	for _, provider := range providers {
		t.Run(provider, func(t *testing.T) { test(t, open(t, provider)) })
	}
}

// sale is a payment that a provider's report lists.
type sale struct {
	id     string
	amount int64
	at     time.Time
}

// report writes sales as the shop's provider does.
func (s shop) report(sales ...sale) string {
	var file strings.Builder
	file.WriteString(map[bool]string{true: shopeeHeader, false: gobizHeader}[s.provider == "shopee"])
	for _, row := range sales {
		if at := row.at.In(clock.Jakarta); s.provider == "shopee" {
			fmt.Fprintf(&file, "Payment,%s,,%d,%s,10000001\n", row.id, row.amount, at.Format(time.DateTime))
		} else {
			fmt.Fprintf(&file, "'%s,G000000001,%d,%s,SETTLEMENT\n", row.id, row.amount, at.Format(time.RFC3339))
		}
	}
	return file.String()
}

func (s shop) send(file, query string) sandboxtest.Response {
	return s.Post("/api/scopes/"+s.id+"/statements?"+query, file)
}

// imports sends every page of a file, and ends the test unless that many rows were added and known.
func (s shop) imports(file string, added, known int) (sum statement.Imported) {
	s.T.Helper()
	for offset := new(0); offset != nil; {
		var page statement.Imported
		s.send(file, fmt.Sprint("offset=", *offset)).Want(200).Into(&page)
		sum.Added, sum.Known, sum.Skipped = sum.Added+page.Added, sum.Known+page.Known, append(sum.Skipped, page.Skipped...)
		offset = page.NextOffset
	}
	if sum.Added != added || sum.Known != known {
		s.T.Fatalf("got %+v, want %d added and %d known", sum, added, known)
	}
	return sum
}

func (s shop) ask(amount int64) sandboxtest.Response {
	return s.Post("/api/payments", J{"scopeId": s.id, "amount": amount, "reference": fmt.Sprint("order-", references.Add(1))})
}

func (s shop) charge(amount int64) (id string, total int64) {
	s.T.Helper()
	created := s.ask(amount).Want(201)
	s.Drain()
	return created.Text("id"), created.Int("totalAmount")
}

func (s shop) wantPayment(id, status string) {
	s.T.Helper()
	s.Get("/api/payments/" + id).Has(J{"status": status})
}

// sell puts a row in the provider's feed, and returns it as the provider's report will have it.
func (s shop) sell(amount int64) sale {
	s.T.Helper()
	return sale{s.Post("/sandbox/feed", J{"scopeId": s.id, "amount": amount}).Want(200).Text("ids.0"), amount, s.Now()}
}

func (s shop) rows(query string) sandboxtest.Response {
	s.T.Helper()
	return s.Get("/api/transactions?limit=200&scopeId=" + s.id + "&" + query).Want(200)
}

// wantRows compares the scope's transactions, each as "id amount time outcome" with its time in Jakarta, in any order.
func (s shop) wantRows(want ...string) {
	s.T.Helper()
	var page struct{ Items []transaction.TransactionView }
	s.rows("").Into(&page)
	var got []string
	for _, row := range page.Items {
		if row.ProviderID == nil {
			row.ProviderID = new("-")
		}
		got = append(got, fmt.Sprint(*row.ProviderID, " ", row.Amount, " ", row.Time.In(clock.Jakarta).Format(time.DateTime), " ", row.Outcome))
	}
	if slices.Sort(got); !slices.Equal(got, slices.Sorted(slices.Values(want))) {
		s.T.Fatalf("got the rows %q, want %q", got, want)
	}
}

func fixture(t testing.TB, name string) string {
	t.Helper()
	file, err := os.ReadFile("testdata/" + name)
	if err != nil {
		t.Fatal(err)
	}
	return string(file)
}

// reasons lists the skipped rows, each as "line: reason".
func reasons(imported statement.Imported) string {
	var rows []string
	for _, row := range imported.Skipped {
		rows = append(rows, fmt.Sprint(row.Line, ": ", row.Reason))
	}
	return fmt.Sprint(rows)
}
