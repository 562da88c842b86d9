package payments_test

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"testing"
	"time"

	"lunas/shared/app"
	"lunas/shared/payments"
	"lunas/shared/platform/clock"
	"lunas/shared/platform/queue"
	"lunas/shared/sandbox/sandboxtest"
	"lunas/shared/sandbox/shoptest"
	"lunas/shared/writer"
)

// The writer's time for a row that settles a payment. The two stores take turns, so both meet the same noise.
func BenchmarkMatchingARow(b *testing.B) {
	tamper := &sandboxtest.Tamper{}
	l := sandboxtest.Start(b, sandboxtest.Options{Storage: tamper.Wrap, App: func(a *app.App) { a.Writer.Wait = time.Minute }})
	sizes, shops := []int{10, 10_000}, []shoptest.Shop{shoptest.Open(l, "push"), shoptest.Open(l, "push")}
	for i, s := range shops {
		for batch := range sizes[i] / 10 {
			sandboxtest.AtOnce(10, func(n int) sandboxtest.Response { return s.Ask(int64(100_000 + 70*batch + 7*n)) })
		}
	}
	var commands queue.Consumer
	for _, consumer := range l.App.Consumers() {
		if consumer.Queue == writer.Queue {
			commands = consumer
		}
	}
	took := make([][]time.Duration, len(shops))
	for n := range 600 {
		p := shops[n%2].Charge(int64(1000 + 50*n))
		var held []queue.Message
		tamper.OnSend(func(to queue.Name, messages []queue.Message) []queue.Message {
			if to != writer.Queue {
				return messages
			}
			held = messages
			return nil
		})
		p.Pay()
		tamper.OnSend(nil)
		began := time.Now()
		if err := commands.Handle(b.Context(), held[0].Body); err != nil {
			b.Fatal(err)
		}
		took[n%2] = append(took[n%2], time.Since(began))
		p.Is("PAID")
	}
	for i, size := range sizes {
		b.ReportMetric(sandboxtest.Percentile(took[i], 50), fmt.Sprintf("ms/row-with-%d-pending", size))
	}
}

func BenchmarkShopeeCallsInFiveBusyMinutes(b *testing.B) {
	l := shoptest.Start(b)
	l.Delete("/api/scopes/scp_demo").Want(204)
	s := shoptest.Open(l, "shopee")
	sell := func() {
		if s.Now().Second()%3 == 1 {
			s.Feed(20_000)
		}
	}
	// The store was just as busy before, and its earlier payment has kept the feed read.
	s.Charge(1000).Cancel().Want(200)
	s.RunFor(11*time.Minute, sell)
	calls := s.CallsDuring(func() {
		s.Charge(5000)
		s.RunFor(5*time.Minute, sell)
	})
	b.ReportMetric(float64(calls.Feed), "feed-calls")
}

// On the real clock, through the real ticks: 300 payments in 10 stores, each paid at a random moment of 12 seconds.
func BenchmarkFromARowToPaid(b *testing.B) {
	l := sandboxtest.Start(b, sandboxtest.Options{Clock: clock.System})
	var pending []shoptest.Payment
	for range 10 {
		s := shoptest.Open(l, "gopay")
		for range 30 {
			pending = append(pending, s.Charge(5000))
		}
	}
	took := make([]time.Duration, len(pending))
	sandboxtest.AtOnce(len(pending), func(i int) sandboxtest.Response {
		time.Sleep(rand.N(12 * time.Second))
		paid := l.Post("/sandbox/pay", J{"paymentId": pending[i].ID})
		for began := time.Now(); took[i] < 10*time.Second; time.Sleep(10 * time.Millisecond) {
			p, err := l.App.Payments.Payment(b.Context(), pending[i].ID)
			if took[i] = time.Since(began); err == nil && p.Status == payments.Paid {
				break
			}
		}
		return paid
	})
	b.ReportMetric(sandboxtest.Percentile(took, 50), "p50-ms")
	b.ReportMetric(sandboxtest.Percentile(took, 99), "p99-ms")
}

// Each figure is the median of 21 and counts every function involved, in a new store and in one with a history.
func BenchmarkCalls(b *testing.B) {
	for _, history := range []int{0, 2000} {
		b.Run(fmt.Sprint("history=", history), func(b *testing.B) {
			s := shoptest.Open(shoptest.Patient(b), "gopay")
			for batch := range history / 20 {
				for _, created := range sandboxtest.AtOnce(20, func(n int) sandboxtest.Response { return s.Ask(int64(100_000 + 1000*n + batch)) }) {
					s.Feed(created.Int("totalAmount"))
				}
			}
			s.Tick()
			s.Charge(500, J{"expiresInSeconds": 86_400}) // keeps the ticks coming
			s.RunFor(30*time.Second, nil)

			counts := map[string][]int64{}
			count := func(name string, act func()) {
				calls := s.CallsDuring(act)
				counts["table/"+name] = append(counts["table/"+name], calls.Table)
				counts["queue/"+name] = append(counts["queue/"+name], calls.Queue)
			}
			for range 21 {
				var p shoptest.Payment
				count("create", func() { p = s.Charge(5000) })
				count("quiet-poll", func() { s.Advance(3 * time.Second) })
				p.Pay()
				count("settling-poll", func() { s.Advance(3 * time.Second) })
				s.RunFor(24*time.Second, nil)
			}
			for name, samples := range counts {
				slices.Sort(samples)
				b.ReportMetric(float64(samples[len(samples)/2]), name)
			}
		})
	}
}

func BenchmarkCreatingPaymentsOverHTTP(b *testing.B) {
	s := shoptest.Open(shoptest.Patient(b), "gopay")
	var took []time.Duration
	for range 300 {
		began := time.Now()
		s.Ask(1000 + rand.Int64N(500_000)).Want(201)
		took = append(took, time.Since(began))
	}
	b.ReportMetric(sandboxtest.Percentile(took, 50), "p50-ms")
	b.ReportMetric(sandboxtest.Percentile(took, 99), "p99-ms")

	began := time.Now()
	for range 100 {
		for _, created := range sandboxtest.AtOnce(16, func(int) sandboxtest.Response { return s.Ask(1000 + rand.Int64N(500_000)) }) {
			created.Want(201)
		}
	}
	b.ReportMetric(1600/time.Since(began).Seconds(), "payments/s")
}
