package matching_test

import (
	"context"
	"fmt"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"lunas/shared/app"
	"lunas/shared/app/local"
	"lunas/shared/matching/transaction"
	"lunas/shared/platform/actor"
	"lunas/shared/platform/audit"
	"lunas/shared/platform/table"
	"lunas/shared/sandbox/sandboxtest"
	"lunas/shared/sandbox/shoptest"
)

// crowd fills a store with sales of one amount, at one moment, that a push and a statement have both reported.
func crowd(s shoptest.Shop, size int) {
	scope, err := s.App.Scopes.Scope(s.T.Context(), s.ID)
	for _, source := range []string{transaction.PushSource, transaction.StatementSource} {
		rows := make([]transaction.Row, size)
		for n := range rows {
			rows[n] = transaction.Row{ProviderID: fmt.Sprint(s.ID, source, n), Amount: 10_000, Time: s.Now()}
		}
		if err == nil {
			_, err = s.App.Matching.NewImporting(actor.Lunas, audit.Entry{}).Import(s.T.Context(), scope, source, rows)
		}
	}
	if err != nil {
		s.T.Fatal(err)
	}
	s.Drain()
}

// oneMore has each of those sources report one more sale of the amount.
func oneMore(s shoptest.Shop, n int) {
	s.Push(J{"id": fmt.Sprint("more-", n), "amount": 10_000})
	s.Import(line{ID: fmt.Sprint(s.ID, "more-", n), Amount: 10_000, Time: s.Now()}).Has(J{"added": 0})
}

// itemCounter counts the items that the amount index returns.
type itemCounter struct {
	table.Engine
	items atomic.Int64
}

func (e *itemCounter) Query(ctx context.Context, r table.Range) ([]table.Item, error) {
	found, err := e.Engine.Query(ctx, r)
	if strings.HasPrefix(r.PK, "sightings#") {
		e.items.Add(int64(len(found)))
	}
	return found, err
}

func TestARowReadsNoMoreAmongManyOfItsAmountThanAmongFew(t *testing.T) {
	t.Parallel()
	var engine itemCounter
	l := sandboxtest.Start(t, sandboxtest.Options{
		Storage: func(storage *local.Storage) { engine.Engine, storage.Table = storage.Table, &engine },
		App:     func(a *app.App) { a.Writer.Wait = time.Minute },
	})
	var read []int64
	for _, size := range []int{10, 200} {
		s := shoptest.Open(l, "push")
		crowd(s, size)
		engine.items.Store(0)
		oneMore(s, 0)
		announceSale(s, 10_000)
		read = append(read, engine.items.Load())
	}
	if read[0] == 0 || read[1] != read[0] {
		t.Errorf("read %d entries among 10, and %d among 200", read[0], read[1])
	}
}

func TestASaleAfterALateNotificationThatPaidReadsNoMoreAmongManyOfItsAmount(t *testing.T) {
	t.Parallel()
	var engine itemCounter
	l := sandboxtest.Start(t, sandboxtest.Options{
		Storage: func(storage *local.Storage) { engine.Engine, storage.Table = storage.Table, &engine },
	})
	var read []int64
	for _, size := range []int{5, 15} {
		s := shoptest.Open(l, "push")
		for n := range size {
			s.Push(J{"id": fmt.Sprint("tx-", n), "amount": 9001})
			announceSale(s, 9001)
			s.Advance(5 * time.Minute)
		}
		s.Advance(time.Hour)
		p, paidAt := s.Charge(9000).WantTotal(9001), s.Now()
		s.Advance(10 * time.Minute)
		s.Post("/api/scopes/"+s.ID+"/notifications", J{"app": bni, "text": "Transaksi Sebesar Rp 9001 dari BANK UJI telah berhasil", "time": paidAt}).Want(202)
		s.Drain()
		p.Is("PAID")
		engine.items.Store(0)
		s.Push(J{"id": "one-more", "amount": 9001, "time": s.Now().Add(-time.Minute)})
		read = append(read, engine.items.Load())
	}
	if read[0] == 0 || read[1] != read[0] {
		t.Errorf("read %d entries among 5, and %d among 15", read[0], read[1])
	}
}

// A sale that is pushed and then imported. The two stores take turns, so both meet the same noise.
func BenchmarkARowAmongManyOfItsAmount(b *testing.B) {
	l := shoptest.Patient(b)
	sizes, shops := []int{10, 10_000}, []shoptest.Shop{shoptest.Open(l, "push"), shoptest.Open(l, "push")}
	crowd(shops[0], sizes[0])
	crowd(shops[1], sizes[1])
	took := make([][]time.Duration, len(shops))
	for n := range 100 {
		began := time.Now()
		oneMore(shops[n%2], n)
		took[n%2] = append(took[n%2], time.Since(began))
	}
	for i, size := range sizes {
		b.ReportMetric(sandboxtest.Percentile(took[i], 50), fmt.Sprintf("ms/sale-among-%d", size))
	}
}
