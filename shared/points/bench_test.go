package points_test

import (
	"fmt"
	"net/url"
	"runtime"
	"runtime/metrics"
	"slices"
	"testing"
	"time"

	"lunas/shared/platform/table"
	"lunas/shared/points/deductions"
	"lunas/shared/sandbox/hostsim"
	"lunas/shared/sandbox/sandboxtest"
)

// benchStore has members SH-0 onwards, and a host that answers at once.
func benchStore(b *testing.B, members int) store {
	s := store{tamper: &sandboxtest.Tamper{}}
	s.Lunas = sandboxtest.Start(b, sandboxtest.Options{Storage: s.tamper.Wrap})
	s.till = s.KeyFor(J{"name": "till", "role": "pos", "outlet": "SUB"})
	for i := range members {
		s.setMember(fmt.Sprint("SH-", i), 1_000_000)
	}
	s.scan(lia).Want(200)
	return s
}

// measure times requests made one after another, over HTTP, and counts their calls to the table.
func measure(b *testing.B, s store, name string, status int, request func(i int) Response) {
	const requests = 1000
	samples := make([]time.Duration, requests)
	calls := s.CallsDuring(func() {
		for i := range samples {
			began := time.Now()
			request(i).Want(status)
			samples[i] = time.Since(began)
		}
	})
	b.ReportMetric(float64(calls.Table)/requests, name+"-table-calls")
	b.ReportMetric(sandboxtest.Percentile(samples, 50), name+"-p50-ms")
	b.ReportMetric(sandboxtest.Percentile(samples, 99), name+"-p99-ms")
}

func BenchmarkTill(b *testing.B) {
	for _, members := range []int{1, 1000} {
		b.Run(fmt.Sprint(members, "-members"), func(b *testing.B) {
			s := benchStore(b, members)
			member := func(i int) string { return fmt.Sprint("SH-", i%members) }
			tokens := make([]string, members)
			for i := range tokens {
				tokens[i] = url.QueryEscape(s.token(member(i)))
			}
			deduct := func(i int) Response { return s.deductFrom(member(i), fmt.Sprint("receipt-", i), 0.29) }

			measure(b, s, "info", 200, func(i int) Response { return s.till.Get("/api/as400/member-info?token=" + tokens[i%members]) })
			measure(b, s, "deduct", 200, deduct)
			measure(b, s, "repeat", 200, deduct)
			s.Fault("as400", "down") // an unknown outcome keeps its lock, and the clock stands still
			for i := range members {
				s.deductFrom(member(i), fmt.Sprint("holder-", i), 1).Want(504)
			}
			measure(b, s, "locked", 423, func(i int) Response { return s.deductFrom(member(i), "second", 1) })
			b.ReportMetric(0, "ns/op")
		})
	}
}

func BenchmarkComparingADayOf100000(b *testing.B) {
	const count, lost, perCommit = 100_000, 50, 80
	s := benchStore(b, 10)
	refs := make([]string, count)
	for i := range refs {
		refs[i] = fmt.Sprint("REF-SUB-", i)
	}
	for i, batch := range slices.Collect(slices.Chunk(refs, perCommit)) {
		var (
			member    = fmt.Sprint("SH-", i%10)
			rows      []table.Write
			movements []hostsim.Movement
		)
		for _, ref := range batch {
			rows = append(rows, table.Put(olderDeduction(b, ref, member, 29, s.Now(), "")))
			movements = append(movements, hostsim.Movement{Type: "DEDUCT", Ref: deductions.HostRef(ref), MemberID: member, Hundredths: -29})
		}
		if err := s.App.Table.Commit(b.Context(), rows...); err != nil {
			b.Fatal(err)
		}
		s.onHost(movements...)
		if i%100 == 99 {
			s.Advance(time.Hour)
		}
	}
	for _, ref := range refs[:lost] {
		s.Delete("/sandbox/journal/" + ref).Want(204)
	}

	runtime.GC()
	peak, began := watchHeap(), time.Now()
	calls := s.CallsDuring(func() { s.compare("").Has(J{"matched": count - lost, "total": lost}) })
	b.ReportMetric(time.Since(began).Seconds(), "s")
	b.ReportMetric(float64(peak())/(1<<20), "peak-heap-MB") // the simulated host's included
	b.ReportMetric(float64(calls.Table), "table-calls")
	b.ReportMetric(float64(calls.AS400), "host-calls")
	b.ReportMetric(0, "ns/op")
}

// watchHeap samples the heap until the function that it returns is asked for the peak.
func watchHeap() (peak func() uint64) {
	result := make(chan uint64)
	go func() {
		heap := []metrics.Sample{{Name: "/memory/classes/heap/objects:bytes"}}
		for highest := uint64(0); ; {
			metrics.Read(heap)
			highest = max(highest, heap[0].Value.Uint64())
			select {
			case result <- highest:
				return
			case <-time.After(2 * time.Millisecond):
			}
		}
	}()
	return func() uint64 { return <-result }
}
