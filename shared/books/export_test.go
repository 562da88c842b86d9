package books_test

import (
	"bytes"
	"encoding/csv"
	"fmt"
	"maps"
	"math/rand/v2"
	"os/exec"
	"slices"
	"strings"
	"testing"
	"time"

	"lunas/shared/books"
	"lunas/shared/sandbox/shoptest"
)

func TestEachLayoutHasItsColumnsAndTheMerchantsCodes(t *testing.T) {
	k := start(t)
	dawn := sale(150_000, friday.Add(-5*time.Hour))
	dawn.Reference, dawn.SourceID, dawn.Outlet, dawn.Cashier = "x;=1+1;y", "txn_1", "SUB", "=Ani"
	dawn.Transfer(books.Fees, clearing, books.Sen(105_050))
	k.record(dawn, sale(50, friday))
	k.Patch("/api/books", J{"codes": J{"clearing": "1-1200", "sales": "4-1000", "fees": "6-100"}}).Want(200)
	k.Patch("/api/books", J{"codes": J{"fees": ""}, "xeroTaxRate": "No Tax"}).Has(J{"codes.sales": "4-1000", "codes.fees": nil})

	for query, want := range map[string]string{
		"format=csv&cashier==Ani": `id,date,code,account,debit,credit,kind,reference,sourceId,scopeId,outlet,cashier,effectiveAt
jrn_1,2026-03-13,1-1200,clearing:scp_demo,148949.50,0.00,sale,x;'=1+1;y,txn_1,scp_demo,SUB,'=Ani,2026-03-13T05:00:00+07:00
jrn_1,2026-03-13,,fees,1050.50,0.00,sale,x;'=1+1;y,txn_1,scp_demo,SUB,'=Ani,2026-03-13T05:00:00+07:00
jrn_1,2026-03-13,4-1000,sales,0.00,150000.00,sale,x;'=1+1;y,txn_1,scp_demo,SUB,'=Ani,2026-03-13T05:00:00+07:00
`,
		"format=xero&summary=true": `*Narration,*Date,Description,*AccountCode,*TaxRate,*Amount
Lunas sum_2026-03-13_scp_demo summary,13 Mar 2026,clearing:scp_demo,1-1200,No Tax,148999.50
Lunas sum_2026-03-13_scp_demo summary,13 Mar 2026,fees,fees,No Tax,1050.50
Lunas sum_2026-03-13_scp_demo summary,13 Mar 2026,sales,4-1000,No Tax,-150050.00
`,
	} {
		if got := string(k.Get("/api/books/entries?" + query).Want(200).Body); got != want {
			t.Errorf("%s: got\n%s\nwant\n%s", query, got, want)
		}
	}
}

func TestABadAccountCodeIsRejected(t *testing.T) {
	k := start(t)
	for _, codes := range []J{{"sale": "4"}, {"sales:x": "4"}, {"sales": "4  1000"}, {"sales": "=1"}, {"sales": strings.Repeat("1", 21)}} {
		k.Patch("/api/books", J{"codes": codes}).WantError(422, "INVALID")
	}
	k.Patch("/api/books", J{"codes": J{"clearing:scp_none": "1"}}).WantError(404, "NOT_FOUND")
}

// twoMonths records entries of two stores between every pair of accounts, with awkward text, some after their day was closed.
func twoMonths(k keeper) (otherStore string) {
	otherStore = shoptest.Open(k.Lunas, "push").ID
	random := rand.New(rand.NewPCG(14, 1))
	texts := []string{"", "a;b", "x\n2026-01-01 y\n  bank  5 IDR", "date:2020-01-01, date2:x", "[2020/01/01]", "* (7) | é\u2028 \t", `"`}
	for i := range 300 {
		scopeID := []string{store, otherStore, ""}[i%3]
		accounts := []books.Account{books.Bank, books.Cash, books.Unapplied, books.Wallets, books.Points, books.Sales, books.Suffixes, books.Other, books.Refunds, books.Fees, books.Withheld, books.Adjustments}
		if scopeID != "" {
			accounts = append(accounts, books.Clearing(scopeID))
		}
		e := books.Entry{
			Kind: books.KindSale, EffectiveAt: friday.Add(-time.Duration(random.Int64N(int64(40 * day)))), Reference: texts[i%7],
			Origin: books.Origin{ScopeID: scopeID, Outlet: texts[i%5], Cashier: texts[i%7]},
		}
		for range 2 {
			e.Transfer(accounts[random.IntN(len(accounts))], accounts[random.IntN(len(accounts))], books.Sen(random.Int64N(1e9)))
		}
		k.record(e)
		if i == 200 {
			k.close("2026-02-20")
		}
	}
	return otherStore
}

func hledger(t *testing.T, journal []byte, args ...string) []byte {
	t.Helper()
	command := exec.CommandContext(t.Context(), "hledger", append([]string{"-f", "-"}, args...)...)
	command.Stdin, command.Env = bytes.NewReader(journal), []string{"LC_ALL=C.UTF-8"}
	output, err := command.CombinedOutput()
	if err != nil {
		t.Fatalf("hledger %s: %v\n%s", args, err, output)
	}
	return output
}

func TestHledgerAcceptsTheJournalAndAgreesOnEveryBalance(t *testing.T) {
	if _, err := exec.LookPath("hledger"); err != nil {
		t.Skip("hledger is not on PATH")
	}
	k := start(t)
	otherStore := twoMonths(k)
	k.Patch("/api/books", J{"codes": J{"clearing": "1-1200", "sales": "4.1", "suffixes": "4.1"}}).Want(200)

	for name, tt := range map[string]struct {
		files    []string
		balances string
	}{
		"all":                 {[]string{""}, ""},
		"in parts":            {[]string{"limit=40&from=2026-02-10"}, ""},
		"summarised in parts": {[]string{"summary=true&limit=25"}, ""},
		"a week":              {[]string{"from=2026-02-25&to=2026-03-03"}, "date=2026-03-03"},
		"month after month":   {[]string{"from=2026-02-10&to=2026-02-28", "from=2026-03-01&summary=true"}, ""},
		"one store":           {[]string{"from=2026-03-01&scopeId=" + otherStore}, "scopeId=" + otherStore},
	} {
		var journal []byte
		for _, query := range tt.files {
			text, _ := k.file("format=hledger&" + query)
			journal = append(journal, text...)
		}
		hledger(t, journal, "check", "--strict", "ordereddates")
		rows, err := csv.NewReader(bytes.NewReader(hledger(t, journal, "balance", "--no-total", "-O", "csv"))).ReadAll()
		k.must(err)

		got := map[books.Account]string{}
		for _, row := range rows[1:] {
			var amount books.Amount
			k.must(amount.UnmarshalJSON([]byte(strings.TrimSuffix(row[1], " IDR"))))
			got[books.Account(row[0][strings.Index(row[0], " ")+1:])] = amount.String()
		}
		if want := k.balances(tt.balances); len(want) < 13 || !maps.Equal(got, want) {
			t.Errorf("%s: hledger has\n%v\nand Lunas\n%v", name, got, want)
		}
	}
}

func TestEverySpreadsheetAddsUpToTheBalances(t *testing.T) {
	k := start(t)
	twoMonths(k)
	number := func(text string) (amount books.Amount) {
		k.must(amount.UnmarshalJSON([]byte(text)))
		return amount
	}
	for _, query := range []string{"format=csv", "format=csv&summary=true&limit=9", "format=xero&limit=33", "format=xero&summary=true"} {
		var sums books.Lines
		for _, row := range k.rows(query)[1:] {
			if strings.Contains(query, "xero") {
				sums.Add(books.Account(row[2]), number(row[5]))
			} else {
				sums.Add(books.Account(row[3]), number(row[4]).Minus(number(row[5])))
			}
		}
		if got, want := fmt.Sprint(sums), fmt.Sprint(k.balances("")); got != want {
			t.Errorf("%s adds up to\n%s, want\n%s", query, got, want)
		}
	}
}

func TestAFileOverFourMegabytesComesInParts(t *testing.T) {
	k := start(t)
	e := sale(1, friday)
	e.Reference = strings.Repeat("😀", 128)
	const sales = 4000
	k.record(slices.Repeat([]books.Entry{e}, sales)...)

	k.Get("/api/books/entries?format=csv").WantError(413, "TOO_LARGE")
	text, parts := k.file("format=csv")
	if lines := bytes.Count(text, []byte("\n")); parts < 2 || lines != 1+2*sales {
		t.Errorf("got %d lines in %d parts, want a header and %d", lines, parts, 2*sales)
	}
}
