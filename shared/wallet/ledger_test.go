package wallet_test

import (
	"bytes"
	"encoding/csv"
	"maps"
	"strconv"
	"testing"
	"time"

	"lunas/shared/app"
	"lunas/shared/platform/clock"
	"lunas/shared/platform/httpapi"
	"lunas/shared/report"
	"lunas/shared/sandbox/sandboxtest"
)

// export returns the rows of a CSV, each by its column names.
func (s shop) export(url string) (rows []map[string]string) {
	s.T.Helper()
	lines, err := csv.NewReader(bytes.NewReader(s.Get(url).Want(200).Body)).ReadAll()
	s.must(err)
	for _, line := range lines[1:] {
		row := map[string]string{}
		for i, name := range lines[0] {
			row[name] = line[i]
		}
		rows = append(rows, row)
	}
	return rows
}

// wantTotalsAsExported compares the daily report with the sums of the accounts' exported ledgers, and returns it.
func (s shop) wantTotalsAsExported(from, to string, accountIDs ...string) map[string]report.WalletTotals {
	s.T.Helper()
	want := map[string]report.WalletTotals{}
	for _, id := range accountIDs {
		for _, row := range s.export(path(id) + "/ledger?format=csv&from=" + from + "&to=" + to) {
			at, _ := time.Parse(time.RFC3339, row["at"])
			amount, _ := strconv.ParseInt(row["amount"], 10, 64)
			date := clock.Date(at)
			day := want[date]
			if sum := map[string]*int64{"topup": &day.TopUps, "capture": &day.Captured, "adjustment": &day.Adjustments}[row["type"]]; sum != nil {
				*sum += amount
				want[date] = day
			}
		}
	}
	var days httpapi.Page[report.Day]
	s.Get("/api/reports/daily?from=" + from + "&to=" + to).Want(200).Into(&days)
	got := map[string]report.WalletTotals{}
	for _, day := range days.Items {
		if day.Wallet != (report.WalletTotals{}) {
			got[day.Date] = day.Wallet
		}
	}
	if !maps.Equal(got, want) {
		s.T.Fatalf("the totals are %v, but the ledgers add up to %v", got, want)
	}
	return got
}

func TestEachEntryNamesWhereItsMoneyCameFromAndWent(t *testing.T) {
	s := start(t)
	s.open("sari", 500)
	topUp := s.topUp("sari", 50_000, "first").Want(201)
	s.pay(topUp)
	hold := s.Post(s.held("sari", 20_000, "cart")+"/capture", JSON{"amount": 15_000}).Want(200).Text("id")

	s.Get(path("sari") + "/ledger").Want(200).Has(JSON{
		"items.4.from": "merchant", "items.4.to": "available", "items.4.reason": "for the test",
		"items.3.from": "qris", "items.3.to": "available", "items.3.sourceId": topUp.Text("id"), "items.3.reference": "first",
		"items.2.from": "available", "items.2.to": "held", "items.2.balanceAfter": 50_500, "items.2.heldAfter": 20_000,
		"items.1.from": "held", "items.1.to": "merchant", "items.1.balanceAfter": 35_500, "items.1.heldAfter": 5_000,
		"items.0.from": "held", "items.0.to": "available", "items.0.heldAfter": 0, "items.0.sourceId": hold, "items.0.seq": 5,
	})
}

func TestDaysAreJakartasInTheLedgerAndItsTotals(t *testing.T) {
	s := start(t)
	s.open("sari", 1000)
	s.open("budi", 0)
	s.pay(s.topUp("budi", 10_000, "first").Want(201))
	hold := s.held("budi", 4000, "cart")
	s.Advance(14*time.Hour - time.Millisecond)
	s.adjust("sari", -100, "last of Friday").Want(201)
	s.Advance(time.Millisecond)
	s.Post(hold+"/capture", JSON{"amount": 3000}).Want(200)
	s.adjust("sari", -5, "first of Saturday").Want(201)

	s.Get(path("sari") + "/ledger?to=2026-03-13").Has(JSON{"items.#": 2, "items.0.reference": "last of Friday"})
	s.Get(path("sari") + "/ledger?from=2026-03-14").Has(JSON{"items.#": 1, "items.0.reference": "first of Saturday"})
	want := map[string]report.WalletTotals{"2026-03-13": {TopUps: 10_000, Adjustments: 900}, "2026-03-14": {Captured: 3000, Adjustments: -5}}
	if got := s.wantTotalsAsExported("2026-03-01", "2026-03-31", "sari", "budi"); !maps.Equal(got, want) {
		t.Errorf("got %v, want %v", got, want)
	}
	s.wantTotalsAsExported("2026-03-13", "2026-03-13", "sari", "budi")
	s.wantTotalsAsExported("2026-03-14", "2026-03-14", "sari", "budi")
}

func TestAnExportKeepsTextAsTextAndNumbersAsNumbers(t *testing.T) {
	s := start(t)
	s.open("sari", 1000)
	s.adjust("sari", -5, "=1+1").Want(201)
	if row := s.export(path("sari") + "/ledger?format=csv")[0]; row["amount"] != "-5" || row["reference"] != "'=1+1" {
		t.Errorf("got %v", row)
	}
}

func TestTheLedgerStaysInOrderWhenAnInstancesClockIsBehind(t *testing.T) {
	var lag time.Duration
	s := startWith(t, sandboxtest.Options{App: func(a *app.App) {
		now, behind := a.Now, lag
		a.Wallet.Now = func() time.Time { return now().Add(-behind) }
	}})
	lag = 50 * time.Second
	slow := shop{s.Another()}

	s.open("sari", 1)
	slow.adjust("sari", 2, "b").Want(201)
	s.Advance(time.Second)
	s.adjust("sari", 3, "c").Want(201)
	slow.adjust("sari", 4, "d").Want(201)

	s.wantLedger("sari", "adjustment 1", "adjustment 2", "adjustment 3", "adjustment 4")
	s.Get(path("sari") + "/ledger").Has(JSON{"items.0.at": "2026-03-13T03:00:01Z", "items.2.at": "2026-03-13T03:00:00Z"})
	s.wantVerified()
}
