package webhooks_test

import (
	"fmt"
	"testing"
	"time"

	"lunas/shared/platform/clock"
	"lunas/shared/sandbox/sandboxtest"
)

// The time from sending a row to a push scope until its payment.paid reaches the merchant.
func BenchmarkPushedRowToWebhook(b *testing.B) {
	for _, backlog := range []int{0, 3000} {
		b.Run(fmt.Sprintf("%d-waiting-for-a-hanging-endpoint", backlog), func(b *testing.B) {
			l := sandboxtest.Start(b, sandboxtest.Options{Clock: clock.System})
			scopeID := openPushScope(l)
			merchant := listen(l, J{"events": []string{"payment.paid", "order.completed"}})
			if backlog > 0 {
				listen(l).hang()
				// In steps, each of which is in its queue by the time its marker arrives.
				for range backlog / 500 {
					announce(l, "order.active", 500)
					announce(l, "order.completed", 1)
					merchant.next()
				}
			}
			var took []time.Duration
			for n := range 300 {
				id, total := charge(l, scopeID, int64(10_000+50*n))
				began := time.Now()
				l.Post("/api/scopes/"+scopeID+"/transactions", J{"transactions": []J{{"id": id, "amount": total}}}).Want(202)
				got := merchant.next()
				if got.Data.ID != id || got.Data.Status != "PAID" {
					b.Fatalf("got %s, want %s paid", got.body, id)
				}
				took = append(took, got.at.Sub(began))
			}
			b.ReportMetric(sandboxtest.Percentile(took, 50), "p50-ms")
			b.ReportMetric(sandboxtest.Percentile(took, 99), "p99-ms")
		})
	}
}
