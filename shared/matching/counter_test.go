package matching_test

import (
	"fmt"
	"testing"
	"time"

	"lunas/shared/platform/queue"
	"lunas/shared/sandbox/shoptest"
	"lunas/shared/writer"
)

func TestACounterSaleIsTakingsUntilItIsReopened(t *testing.T) {
	t.Parallel()
	s := shoptest.Open(shoptest.Start(t), "push")
	row := s.Stray(20_000)
	s.Post(row+"/resolve", J{"sale": true, "dismiss": true}).WantError(422, "INVALID")
	for range 2 {
		s.Post(row+"/resolve", J{"sale": true}).Want(200).Has(J{"outcome": "sale"})
	}
	takings(s).Has(J{"items.0.qris.takings.amount": 20_000, "items.0.qris.inbox.count": 0})
	for range 2 {
		s.Post(row+"/reopen", nil).Want(200).Has(J{"outcome": "unmatched", "resolution": nil})
	}
	takings(s).Has(J{"items.0.qris.takings.amount": 0, "items.0.qris.inbox.count": 1})
	s.WantEvents("transaction.unmatched", 2)

	s.Post(row+"/resolve", J{"paymentId": s.Charge(20_000).ID}).Want(200)
	s.Post(row+"/reopen", nil).WantError(409, "ALREADY_USED")
}

func TestAReopenedRowNamesItsPaymentAgainAndRepeatedCommandsChangeNothing(t *testing.T) {
	t.Parallel()
	l, tamper := shoptest.Tampered(t)
	s := shoptest.Open(l, "push")
	p := s.Charge(20_000)
	p.Cancel().Want(200)
	row := s.Stray(p.Total)
	sent := make(chan queue.Message, 3)
	tamper.OnSend(func(to queue.Name, messages []queue.Message) []queue.Message {
		if to == writer.Queue {
			sent <- messages[0]
		}
		return messages
	})
	s.Post(row+"/resolve", J{"dismiss": true}).Want(200)
	s.Post(row+"/reopen", nil).Want(200).Has(J{"outcome": "late", "paymentId": p.ID})
	tamper.OnSend(nil)
	repeat := func(want string) {
		if err := s.App.Queues.Send(t.Context(), writer.Queue, <-sent); err != nil {
			t.Fatal(err)
		}
		s.Drain()
		s.Get(row).Has(J{"outcome": want})
	}
	repeat("late")
	s.Post(row+"/resolve", J{"sale": true}).Want(200)
	repeat("sale")
}

func TestManyRowsOfSeveralStoresAreResolvedInOneCall(t *testing.T) {
	t.Parallel()
	l := shoptest.Patient(t)
	one, other := shoptest.Open(l, "push"), shoptest.Open(l, "push")
	var walkIns []J
	for n := range 196 {
		walkIns = append(walkIns, J{"id": n, "amount": 10_000})
	}
	one.Push(walkIns...)
	other.Push(J{"amount": 5000})
	other.Charge(1000).Pay()
	l.Drain()
	listed, ids := l.Get("/api/transactions?limit=200"), []string{"txn_none"}
	for n := range 198 {
		ids = append(ids, listed.Text(fmt.Sprintf("items.%d.id", n)))
	}
	ids = append(ids, ids[1])

	l.Post("/api/transactions/resolve", J{"ids": ids}).WantError(422, "INVALID")
	l.Post("/api/transactions/resolve", J{"ids": append(ids, "one too many"), "sale": true}).WantError(422, "INVALID")
	for range 2 {
		l.Post("/api/transactions/resolve", J{"ids": ids, "sale": true, "note": "Friday"}).Want(200).Has(J{
			"items.#": 197, "items.0.resolution.note": "Friday", "waiting.#": 0,
			"rejected.#": 2, "rejected.0.code": "NOT_FOUND", "rejected.1.code": "ALREADY_USED",
		})
	}
	takings(one).Has(J{"items.0.qris.takings.amount": 1_966_001, "items.0.qris.inbox.count": 0})
}

func TestCounterSalesTakesOnlySureMoneyThatResemblesNoPayment(t *testing.T) {
	t.Parallel()
	s := shoptest.Open(shoptest.Start(t), "push", J{"settings": J{"counterSales": true}})
	s.Charge(75_000)
	paid := s.Charge(30_000)
	paid.Pay()
	s.Post("/api/accounts", J{"id": "budi"})
	s.Post("/api/topups", J{"accountId": "budi", "scopeId": s.ID, "amount": 40_000, "reference": "a"}).Want(201)
	s.Drain()
	for amount, want := range map[int64]string{20_000: "sale", 75_000: "unmatched", 57_001: "unmatched", 40_000: "unmatched"} {
		s.Get(s.Stray(amount)).Has(J{"outcome": want})
	}
	s.Push(J{"id": "again", "amount": paid.Total}, J{"id": "unsure", "amount": 11_000, "status": "zzz"}, J{"id": "walk-in", "amount": 12_000})
	s.Rows("outcome=duplicate").Has(J{"items.#": 1})
	s.Rows("amount=11000").Has(J{"items.0.outcome": "unmatched"})

	s.Push(J{"id": "walk-in", "amount": 12_000, "status": "failed"})
	s.Rows("amount=12000").Has(J{"items.0.outcome": "reversed"})
}

func TestAStatementsWalkInsWaitInTheInboxWithoutAnEventEach(t *testing.T) {
	t.Parallel()
	s := shoptest.Open(shoptest.Start(t), "push")
	s.Import(line{ID: "old", Amount: 9000, Time: s.Now().Add(-25 * time.Hour)}, line{ID: "recent", Amount: 9000, Time: s.Now().Add(-23 * time.Hour)})
	s.Rows("outcome=unmatched").Has(J{"items.#": 2})
	s.WantEvents("transaction.unmatched", 0)
}
