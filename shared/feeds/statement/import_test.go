package statement_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"
	"time"

	"lunas/shared/app"
	"lunas/shared/platform/awstest"
	"lunas/shared/platform/queue"
	"lunas/shared/sandbox/sandboxtest"
)

var polled = []string{"gopay", "shopee"}

func importTwice(s shop) {
	id, total := s.charge(25_000)
	file := s.report(sale{"a", total, s.Now()}, sale{"b", 7000, s.Now()}, sale{"", 8000, s.Now()}, sale{"", 8000, s.Now()})
	s.imports(file, 4, 0)
	s.wantPayment(id, "PAID")
	s.Advance(time.Hour)
	s.imports(file, 0, 4)
	s.rows("").Has(J{"items.#": 4})
	if paid := s.Events("payment.paid"); len(paid) != 1 {
		s.T.Fatalf("got %d payment.paid events, want 1", len(paid))
	}
}

func TestTheSameStatementTwiceAddsNothing(t *testing.T) {
	onEach(t, []string{"gopay", "shopee", "push"}, func(_ *testing.T, s shop) { importTwice(s) })
}

func TestTheSameStatementTwiceAddsNothingOnAWSEngines(t *testing.T) {
	importTwice(openWith(t, "gopay", sandboxtest.Options{AWSEndpoint: awstest.Endpoint(t), AWSName: awstest.Name(t)}))
}

func TestWhatThePollerSawIsKnownByID(t *testing.T) {
	onEach(t, polled, func(_ *testing.T, s shop) {
		id, total := s.charge(25_000)
		seen := s.sell(total)
		s.Tick()
		seen.at = seen.at.Add(-time.Hour) // too far for pairing
		s.imports(s.report(seen, sale{"100000000000000001", 9000, s.Now()}), 1, 1)
		s.rows(fmt.Sprint("amount=", total)).Has(J{"items.#": 1, "items.0.paymentId": id, "items.0.sources": []string{"feed", "statement"}})
	})
}

func TestARowThatThePollerMissedIsNotPairedWithOneOnTheNextPage(t *testing.T) {
	s := open(t, "gopay")
	s.charge(5000)
	seen := s.sell(10_000)
	s.Tick()
	sales := slices.Repeat([]sale{{"earlier", 500, s.Now().Add(-time.Hour)}}, 999)
	s.imports(s.report(append(sales, sale{"missed", 10_000, s.Now().Add(-time.Minute)}, seen)...), 2, 999)
	s.rows("amount=10000").Has(J{"items.#": 2})
}

func TestConfirmingKnownRowsTakesNoCommitForEach(t *testing.T) {
	s := open(t, "gopay")
	s.charge(5000)
	var sold struct{ IDs []string }
	s.Post("/sandbox/feed", J{"scopeId": s.id, "amount": 700, "count": 200}).Into(&sold)
	s.Tick()
	var sales []sale
	for _, id := range sold.IDs {
		sales = append(sales, sale{id, 700, s.Now()})
	}
	if calls := s.CallsDuring(func() { s.imports(s.report(sales...), 0, 200) }); calls.Table >= 200 {
		t.Errorf("200 known rows took %d calls to the table", calls.Table)
	}
}

func TestAnotherSourceAndAStatementReportOneTransactionInEitherOrder(t *testing.T) {
	sources := map[string]func(s shop, total int64, at time.Time){
		"push": func(s shop, total int64, at time.Time) {
			s.Post("/api/scopes/"+s.id+"/transactions", J{"transactions": []J{{"id": "mine", "amount": total, "time": at}}}).Want(202)
		},
		"notification": func(s shop, total int64, at time.Time) {
			s.Post("/api/scopes/"+s.id+"/notifications", J{"app": "id.dana", "text": fmt.Sprintf("Rp%d diterima DANA Bisnis.", total), "time": at}).Want(202)
		},
	}
	for source, report := range sources {
		for _, order := range [][]string{{source, "statement"}, {"statement", source}} {
			t.Run(strings.Join(order, " then "), func(t *testing.T) {
				s := open(t, "push")
				id, total := s.charge(25_000)
				paidAt := s.Now()
				for turn, next := range order {
					if s.Advance(time.Minute); next == "statement" {
						s.imports(s.report(sale{"theirs", total, paidAt}), 1-turn, turn)
					} else {
						report(s, total, paidAt.Add(20*time.Second))
					}
				}
				s.Drain()
				s.rows("").Has(J{"items.#": 1, "items.0.outcome": "settled", "items.0.paymentId": id, "items.0.sources": order})
			})
		}
	}
}

func TestAReportThatListsTheNewestFirstPairsEveryRowAcrossPages(t *testing.T) {
	s := open(t, "push")
	sales := slices.Repeat([]sale{{"latest", 500, s.Now()}}, 998)
	for i := range 3 {
		at := s.Now().Add(-time.Duration(i+1) * 100 * time.Second)
		s.Post("/api/scopes/"+s.id+"/transactions", J{"transactions": []J{{"amount": 10_000, "time": at}}}).Want(202)
		sales = append(sales, sale{fmt.Sprint("tx-", i), 10_000, at})
	}
	s.Drain()
	s.imports(s.report(sales...), 1, 1000)
}

func TestAnOldRowSettlesTheOldPaymentOnATotalThatWasReissued(t *testing.T) {
	s := open(t, "gopay")
	old, total := s.charge(25_000)
	paidAt := s.Now().Add(time.Minute)
	for _, wait := range []time.Duration{10 * time.Minute, 25 * time.Hour} {
		s.Advance(wait)
		s.Tick()
	}
	current, reissued := s.charge(25_000)
	if reissued != total {
		t.Fatalf("got the total %d, want %d again", reissued, total)
	}
	s.imports(s.report(sale{"old", total, paidAt}), 1, 0)
	s.rows("").Has(J{"items.0.outcome": "settled", "items.0.paymentId": old})
	s.wantPayment(current, "PENDING")
}

func TestAStatementRecoversFromAnOutage(t *testing.T) {
	onEach(t, polled, func(_ *testing.T, s shop) {
		paid, total := s.charge(25_000)
		abandoned, _ := s.charge(25_000)
		s.Fault("feed", "down")
		file := s.report(s.sell(total))
		s.Advance(3 * time.Hour)
		s.Tick()
		s.wantPayment(paid, "PENDING")

		s.imports(file, 1, 0)
		s.wantPayment(paid, "PAID")
		s.Tick()
		s.wantPayment(abandoned, "PENDING") // a file does not prove that nothing else came

		s.Fault("feed", "none")
		s.Tick()
		s.wantPayment(abandoned, "EXPIRED")
		s.rows("").Has(J{"items.#": 1, "items.0.sources": []string{"statement", "feed"}})
	})
}

func TestARefundOfAPartLeavesItsRowSettledAndCountsOnce(t *testing.T) {
	const (
		payment = "Payment,100000000000000001,,25001,2026-03-13 10:00:00,10000001\n"
		refund  = "Refund,100000000000000002,100000000000000001,5000,2026-03-13 15:00:00,10000001\n"
	)
	tests := []struct{ name, provider, refund string }{
		{"by status", "gopay", gobizHeader + "100000000000000001,G000000001,25001,2026-03-13 10:00:00,PARTIAL_REFUND\n"},
		{"by a negative amount", "gopay", gobizHeader + "100000000000000001,G000000001,(5.000),2026-03-13 15:00:00,\n"},
		{"by its column", "gopay", "Transaction ID,Penjualan,Waktu transaksi,Jumlah Refund\n100000000000000001,25001,2026-03-13 10:00:00,5000\n"},
		{"in a later report", "shopee", shopeeHeader + refund},
		{"above its payment", "shopee", shopeeHeader + refund + payment},
		{"below its payment", "shopee", shopeeHeader + payment + refund},
	}
	for _, tt := range tests {
		t.Run(tt.name, func(t *testing.T) {
			s := open(t, tt.provider)
			id, total := s.charge(25_000)
			before := s.report(sale{"100000000000000001", total, s.Now()})
			s.imports(before, 1, 0)
			for _, file := range []string{tt.refund, before, tt.refund} {
				s.send(file, "").Want(200).Has(J{"added": 0})
				s.wantRows("100000000000000001 25001 2026-03-13 10:00:00 settled")
			}
			s.wantPayment(id, "PAID")
			want := 1
			if strings.Contains(tt.refund, "PARTIAL_REFUND") {
				want = 0 // its amount is unknown
			}
			if events := s.Events("refund.done"); len(events) != want {
				t.Errorf("got %d refund.done events, want %d", len(events), want)
			}
		})
	}
	t.Run("before the payment was seen", func(t *testing.T) {
		s := open(t, "shopee")
		id, _ := s.charge(25_000)
		s.imports(shopeeHeader+refund+payment, 1, 1)
		s.imports(shopeeHeader+"Payment,1E+17,,25001,2026-03-13 10:00:00,10000001\n", 0, 1)
		s.wantRows("100000000000000001 25001 2026-03-13 10:00:00 settled")
		s.wantPayment(id, "PAID")
	})
}

func TestAnOldStatementDoesNotTurnMoneyBackToPending(t *testing.T) {
	s := open(t, "gopay")
	settled := s.report(sale{"a", 9000, s.Now()})
	pending := strings.Replace(settled, "SETTLEMENT", "PENDING", 1)
	s.imports(pending, 1, 0)
	s.rows("").Has(J{"items.0.outcome": "ignored"})
	s.imports(settled, 0, 1)
	s.imports(pending, 0, 1)
	s.rows("").Has(J{"items.0.outcome": "unmatched"})
}

func TestCopiesWhoseIDsASpreadsheetRoundedAreTheSameMoney(t *testing.T) {
	write := func(rows ...string) string {
		return shopeeHeader + fmt.Sprintf(strings.Repeat("Payment,%s,,10000,13/03/2026 09:%s,10000001\n", 3), rows[0], rows[1], rows[2], rows[3], rows[4], rows[5])
	}
	copies := []string{
		write("100200300400500601", "15:10", "100200300400500602", "15:10", "100200300400500603", "15:50"),
		write("100200300400500000", "15:10", "100200300400500000", "15:10", "100200300400500000", "15:50"),
		write("1.002E+17", "15", "1.002E+17", "15", "1E+17", "15"),
	}
	for first := range copies {
		s := open(t, "shopee")
		s.imports(copies[first], 3, 0)
		for _, file := range copies {
			s.imports(file, 0, 3)
		}
		s.rows("").Has(J{"items.#": 3, "items.0.sources": []string{"statement"}})
	}
}

func TestPagesCoverTheFileOnceAndReadItAlikeOnAnyInstance(t *testing.T) {
	s := open(t, "gopay")
	// Only the last row shows that the month comes first.
	file := gobizHeader + strings.Repeat("a,G000000001,500,03/04/2026 10:00,\n", 1000) + "b,G000000001,600,03/13/2026 09:00,\nTotal,,500600,,\n"
	s.send(file, "").Has(J{"rows": 1000, "added": 1, "known": 999, "skipped.#": 0, "nextOffset": 1000, "totalRows": 1002})
	s.Restart()
	s.send(file, "offset=1000").Has(J{"rows": 2, "added": 1, "skipped.0.line": 1003, "nextOffset": nil})
	s.wantRows("a 500 2026-03-04 10:00:00 unmatched", "b 600 2026-03-13 09:00:00 unmatched")
	s.send(file, "offset=1003").WantError(422, "INVALID")
	s.send(file, "offset=-1").WantError(422, "INVALID")
}

func TestAnImportThatTheWriterMissedIsFinishedBySendingItAgain(t *testing.T) {
	tamper := &sandboxtest.Tamper{}
	s := openWith(t, "push", sandboxtest.Options{Storage: tamper.Wrap, App: func(a *app.App) { a.Writer.Wait = 500 * time.Millisecond }})
	file := s.report(manySales(30)...)
	tamper.OnSend(func(_ queue.Name, messages []queue.Message) []queue.Message { return messages[:1] })
	s.send(file, "").WantError(503, "UNAVAILABLE")
	tamper.OnSend(nil)
	s.Drain()
	s.imports(file, 10, 20)
}

func TestAPaymentIsCreatedWhileAStatementIsHalfImported(t *testing.T) {
	tamper := &sandboxtest.Tamper{}
	s := openWith(t, "push", sandboxtest.Options{Storage: tamper.Wrap})
	var (
		sends   int
		created sandboxtest.Response
	)
	tamper.OnSend(func(_ queue.Name, messages []queue.Message) []queue.Message {
		sends++
		if sends == 2 {
			tamper.OnSend(nil)
			created = s.ask(25_000)
		}
		return messages
	})
	s.imports(s.report(manySales(300)...), 300, 0)
	created.Want(201).Has(J{"status": "PENDING"})
}

func TestAFeedKeyImportsOnlyIntoItsOwnScopeWhileThatIsOnPush(t *testing.T) {
	s := open(t, "gopay")
	file, path := s.report(sale{"a", 9000, s.Now()}), "/api/scopes/"+s.id+"/statements"
	s.KeyFor(J{"name": "k", "role": "feed", "scopeId": "scp_demo"}).Post(path, file).WantError(403, "FORBIDDEN")
	s.KeyFor(J{"name": "k", "role": "viewer"}).Post(path, file).WantError(403, "FORBIDDEN")
	phone := s.KeyFor(J{"name": "k", "role": "feed", "scopeId": s.id})
	phone.Post(path, file).WantError(403, "FORBIDDEN")
	s.Patch("/api/scopes/"+s.id, J{"provider": "push"}).Want(200)
	phone.Post(path, file).Has(J{"added": 1})
	s.KeyFor(J{"name": "k", "role": "server"}).Post(path, file).Has(J{"known": 1})
	s.Post("/api/scopes/scp_none/statements", file).WantError(404, "NOT_FOUND")
	s.Post("/api/scopes/scp_demo/statements", file).WantError(422, "INVALID").Has(J{"values.cause": "other_store"})
}

// manySales returns sales ten seconds apart, the newest first. A fifth have a round price that recurs.
func manySales(n int) []sale {
	sales := make([]sale, n)
	for i := range sales {
		sales[i] = sale{fmt.Sprint(100200300400500601 + i), int64(100_000 + i%5000), sandboxtest.Friday.Add(-time.Duration(i) * 10 * time.Second)}
		if i%5 == 0 {
			sales[i].amount = 10_000
		}
	}
	return sales
}
