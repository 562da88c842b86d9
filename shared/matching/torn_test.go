package matching_test

import (
	"strings"
	"testing"
	"time"

	"lunas/shared/platform/table"
	"lunas/shared/sandbox/shoptest"
)

func TestANotificationPairsWithASaleThatItFirstReadAsStillPending(t *testing.T) {
	t.Parallel()
	l, tamper := shoptest.Tampered(t)
	s := shoptest.Open(l, "push")
	var pending table.Item
	tamper.OnCommit(func(changes []table.Change, apply func() error) error {
		for _, c := range changes {
			if strings.HasPrefix(c.Item.PK, "transaction#") {
				pending = c.Item
			}
		}
		return apply()
	})
	s.Push(J{"id": "tx-1", "amount": 9000, "time": s.Now(), "status": "pending"})
	tamper.OnCommit(nil)
	s.Push(J{"id": "tx-1", "amount": 9000, "time": s.Now(), "status": "success"})
	s.Advance(time.Minute)

	tamper.ReadStaleOnce(pending)
	forward(s, s.Now())
	s.Rows("").Has(J{"items.#": 1, "items.0.providerId": "tx-1", "items.0.sources.#": 2})
}
