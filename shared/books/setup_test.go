package books_test

import (
	"bytes"
	"encoding/csv"
	"net/url"
	"slices"
	"testing"
	"time"

	"lunas/shared/books"
	"lunas/shared/platform/httpapi"
	"lunas/shared/platform/table"
	"lunas/shared/sandbox"
	"lunas/shared/sandbox/sandboxtest"
)

type J = sandboxtest.JSON

const (
	store = sandbox.DemoScope
	day   = 24 * time.Hour
)

var (
	friday   = sandboxtest.Friday // 2026-03-13
	clearing = books.Clearing(store)
)

// keeper is a Lunas into whose books a test writes as a domain would.
type keeper struct{ *sandboxtest.Lunas }

func start(t testing.TB) keeper { return keeper{sandboxtest.Start(t, sandboxtest.Options{})} }

func tampered(t testing.TB) (keeper, *sandboxtest.Tamper) {
	var tamper sandboxtest.Tamper
	return keeper{sandboxtest.Start(t, sandboxtest.Options{Storage: tamper.Wrap})}, &tamper
}

func sale(amount int64, at time.Time) books.Entry {
	e := books.Entry{Kind: books.KindSale, EffectiveAt: at, Origin: books.Origin{ScopeID: store}}
	e.Transfer(clearing, books.Sales, books.Rupiah(amount))
	e.Count(books.TakingsCount, 1)
	e.Count(books.TakingsAmount, amount)
	return e
}

func (k keeper) record(entries ...books.Entry) {
	k.T.Helper()
	for chunk := range slices.Chunk(entries, table.MaxCommitItems) {
		var writes []table.Write
		for _, e := range chunk {
			writes = append(writes, books.Record(e, k.Now())...)
		}
		k.must(k.App.Table.Commit(k.T.Context(), writes...))
	}
}

func (k keeper) must(err error) {
	k.T.Helper()
	if err != nil {
		k.T.Fatal(err)
	}
}

func (k keeper) close(through string) {
	k.T.Helper()
	k.Post("/api/books/close", J{"through": through}).Want(200)
}

// balances returns those that are not zero.
func (k keeper) balances(query string) map[books.Account]string {
	k.T.Helper()
	var page httpapi.Page[books.Balance]
	k.Get("/api/books/balances?" + query).Want(200).Into(&page)
	balances := map[books.Account]string{}
	for _, b := range page.Items {
		if !b.Balance.IsZero() {
			balances[b.Account] = b.Balance.String()
		}
	}
	return balances
}

func (k keeper) wantBalance(query string, account books.Account, want string) {
	k.T.Helper()
	if got := k.balances(query)[account]; got != want {
		k.T.Fatalf("%s holds %q with %q, want %q", account, got, query, want)
	}
}

// file joins the parts of an export, and counts them.
func (k keeper) file(query string) (text []byte, parts int) {
	k.T.Helper()
	for cursor := ""; parts == 0 || cursor != ""; parts++ {
		part := k.Get("/api/books/entries?parts=true&cursor=" + cursor + "&" + query).Want(200)
		text, cursor = append(text, part.Body...), part.Header.Get("Next-Cursor")
	}
	return text, parts
}

func (k keeper) rows(query string) [][]string {
	k.T.Helper()
	text, _ := k.file(query)
	rows, err := csv.NewReader(bytes.NewReader(text)).ReadAll()
	k.must(err)
	return rows
}

func (k keeper) auditPage(cursor string) (page books.AuditPage, _ error) {
	k.Get(books.AuditPath + "?cursor=" + url.QueryEscape(cursor)).Want(200).Into(&page)
	return page, nil
}
