package writer_test

import (
	"slices"
	"sync"
	"testing"
	"time"

	"lunas/shared/platform/queue"
	"lunas/shared/sandbox/sandboxtest"
	"lunas/shared/sandbox/shoptest"
	"lunas/shared/writer"
)

// queuedUp holds back the commands that work sends, and then has the writer take them as one batch.
func queuedUp(t *testing.T, s shoptest.Shop, tamper *sandboxtest.Tamper, work func()) {
	var (
		mu   sync.Mutex
		held []queue.Message
	)
	tamper.OnSend(func(to queue.Name, messages []queue.Message) []queue.Message {
		mu.Lock()
		defer mu.Unlock()
		if to == writer.Queue {
			held = append(held, messages...)
		}
		return nil
	})
	work()
	tamper.OnSend(nil)
	if err := s.App.Queues.Send(t.Context(), writer.Queue, held...); err != nil {
		t.Fatal(err)
	}
	s.Drain()
}

func TestCommandsThatQueueUpAreDecidedAsIfOneByOne(t *testing.T) {
	t.Parallel()
	l, tamper := shoptest.Tampered(t)
	s := shoptest.Open(l, "push")
	s.App.Writer.Wait = 0
	var ids []string
	queuedUp(t, s, tamper, func() {
		for range 5 {
			ids = append(ids, s.Ask(1000).Want(202).Text("id"))
		}
		s.Post("/api/payments/"+ids[1]+"/cancel", nil).Want(202)
		s.Push(J{"id": "first", "amount": 1001})
		s.Push(J{"id": "first", "amount": 1001})
		s.Push(J{"id": "second", "amount": 1001})
		s.Push(J{"id": "third", "amount": 1004})
	})
	for i, status := range []string{"PAID", "CANCELLED", "PENDING", "PAID", "PENDING"} {
		s.Get("/api/payments/" + ids[i]).Has(J{"status": status, "totalAmount": 1001 + i})
	}
	s.WantEvents("payment.paid", 2)
	s.WantEvents("transaction.duplicate", 1)
}

func TestACommandThatAlwaysFailsLosesNoneOfItsBatch(t *testing.T) {
	t.Parallel()
	l, tamper := shoptest.Tampered(t)
	s := shoptest.Open(l, "push")
	s.App.Writer.Wait = 0
	var before, behind string
	queuedUp(t, s, tamper, func() {
		before = s.Ask(1000).Want(202).Text("id")
		if err := s.App.Writer.Send(t.Context(), writer.Kind[string]("unheard-of").For(s.ID, "")); err != nil {
			t.Fatal(err)
		}
		behind = s.Ask(2000).Want(202).Text("id")
		s.Push(J{"id": "a", "amount": 1001})
	})
	s.Get("/api/payments/" + before).Has(J{"status": "PENDING"})
	for range queue.MaxReceives + 2 { // those behind it go to the dead letters with it, and are sent again
		s.Advance(time.Minute)
		s.RunSchedule()
		s.Drain()
	}
	s.Get("/api/payments/" + before).Has(J{"status": "PAID"})
	s.Get("/api/payments/" + behind).Has(J{"status": "PENDING"})
}

// A rival can see the counters of a joined commit before any of its index entries, so they must name them all (Q5).
func TestTheCountersNameEveryRowOfAJoinedCommit(t *testing.T) {
	t.Parallel()
	l, tamper := shoptest.Tampered(t)
	s := shoptest.Open(l, "push")
	queuedUp(t, s, tamper, func() {
		s.Push(J{"id": "a", "amount": 7000})
		s.Push(J{"id": "b", "amount": 8000})
	})
	st, err := s.App.Payments.Scopes.Load(t.Context(), s.ID)
	var amounts []int64
	for _, row := range st.Counters.Newest {
		amounts = append(amounts, row.Amount)
	}
	if err != nil || !slices.Equal(amounts, []int64{7000, 8000}) {
		t.Errorf("they name the rows of %v: %v", amounts, err)
	}
}

func TestALaterCommandOfABatchNoticesThatTheLastCommitIsStillLanding(t *testing.T) {
	t.Parallel()
	l, tamper := shoptest.Tampered(t)
	s := shoptest.Open(l, "push")
	tear := tamper.WatchItem("transaction#")
	s.Push(J{"id": "tx-1", "amount": 9000, "time": s.Now(), "status": "pending"})
	s.Push(J{"id": "tx-1", "amount": 9000, "time": s.Now(), "status": "success"})

	queuedUp(t, s, tamper, func() {
		s.Push(J{"id": "tx-2", "amount": 5000})
		s.Notify("id.dana", "Rp9.000 diterima DANA Bisnis.")
		tear()
	})
	s.Rows("amount=9000").Has(J{"items.#": 1, "items.0.sources.#": 2})
}
