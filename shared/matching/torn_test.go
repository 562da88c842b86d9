package matching_test

import (
	"testing"
	"time"

	"lunas/shared/sandbox/shoptest"
)

func TestANotificationPairsWithASaleThatItFirstReadAsStillPending(t *testing.T) {
	t.Parallel()
	l, tamper := shoptest.Tampered(t)
	s := shoptest.Open(l, "push")
	tear := tamper.WatchItem("transaction#")
	s.Push(J{"id": "tx-1", "amount": 9000, "time": s.Now(), "status": "pending"})
	s.Push(J{"id": "tx-1", "amount": 9000, "time": s.Now(), "status": "success"})
	s.Advance(time.Minute)

	tear()
	forward(s, s.Now())
	s.Rows("").Has(J{"items.#": 1, "items.0.providerId": "tx-1", "items.0.sources.#": 2})
}
