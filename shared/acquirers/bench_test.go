package acquirers_test

import (
	"io"
	"net/http"
	"net/http/httptest"
	"testing"
	"time"

	"lunas/shared/platform/clock"
	"lunas/shared/sandbox/sandboxtest"
	"lunas/shared/sandbox/shoptest"
)

// BenchmarkNotificationToWebhook times from the acquirer's notification to the arrival of payment.paid, with the query between them.
func BenchmarkNotificationToWebhook(b *testing.B) {
	const payments = 300
	s := openIn(sandboxtest.Start(b, sandboxtest.Options{Clock: clock.System}))
	arrived := make(chan time.Time, payments)
	receiver := httptest.NewServer(http.HandlerFunc(func(_ http.ResponseWriter, r *http.Request) {
		_, _ = io.Copy(io.Discard, r.Body)
		arrived <- time.Now()
	}))
	defer receiver.Close()
	s.Post("/api/webhooks", J{"url": receiver.URL, "events": []string{"payment.paid"}}).Want(201)
	lunas := s.App.Handler()

	var took []time.Duration
	for b.Loop() {
		for range payments {
			n := s.payQuietly(s.Charge(25000))
			sent := time.Now()
			n.SendTo(b.Context(), lunas)
			took = append(took, (<-arrived).Sub(sent))
		}
	}
	b.ReportMetric(sandboxtest.Percentile(took, 50), "p50-ms")
	b.ReportMetric(sandboxtest.Percentile(took, 99), "p99-ms")
}

// BenchmarkUnpaidPayment counts what a five-minute payment costs that nobody pays, with the acquirer's notifications lost.
func BenchmarkUnpaidPayment(b *testing.B) {
	s := openIn(shoptest.Start(b))
	before := s.acquirer.Calls("query")
	for b.Loop() {
		p := s.Charge(25000)
		s.RunFor(10*time.Minute, nil)
		p.Is("EXPIRED")
	}
	b.ReportMetric(float64(s.acquirer.Calls("query")-before)/float64(b.N), "queries/op")
}
