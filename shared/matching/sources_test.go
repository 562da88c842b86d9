package matching_test

import (
	"sync/atomic"
	"testing"
	"time"

	"lunas/shared/sandbox/sandboxtest"
	"lunas/shared/sandbox/shoptest"
)

func TestAPushedRowIsKnownByItsIdOrElseItsContentAndTime(t *testing.T) {
	t.Parallel()
	s := shoptest.Open(shoptest.Start(t), "push")
	rows := []J{
		{"amount": 100, "id": "a"},
		{"amount": 200, "id": 123456789012345678},
		{"amount": 300, "time": "2026-03-13 09:59:00"},
		{"amount": 400},
	}
	s.Push(append(rows, rows...)...)
	s.Advance(2 * time.Minute)
	s.Push(rows...)
	s.Push(J{"amount": 200, "id": "123456789012345678"}, J{"amount": 300, "time": "2026-03-13T02:59:00Z"})
	s.Rows("").Has(J{"items.#": 4})
	s.Rows("amount=300").Has(J{"items.0.time": "2026-03-13T02:59:00Z"})

	s.Advance(time.Second)
	s.Push(rows...)
	s.Rows("").Has(J{"items.#": 5, "items.0.amount": 400})
}

func TestMoneyThatTwoSourcesReportIsPairedOneToOne(t *testing.T) {
	t.Parallel()
	s := shoptest.Open(shoptest.Start(t), "gopay")
	p := s.Charge(5000)
	s.Change(J{"provider": "push"})
	s.Push(J{"amount": p.Total, "id": "mine-1"}, J{"amount": 900, "id": "mine-2"}, J{"amount": 700, "id": "shared"})
	p.Is("PAID")

	s.Advance(10 * time.Minute)
	s.Feed(p.Total, J{"id": "theirs", "secondsAgo": 570})
	s.Feed(900, J{"secondsAgo": 590, "count": 2})
	s.Feed(700, J{"id": "another", "secondsAgo": 600})
	s.Feed(700, J{"id": "shared", "secondsAgo": 590})
	s.Change(J{"provider": "gopay"})
	s.Tick()
	s.Rows("amount=5001").Has(J{"items.#": 1, "items.0.sources": []string{"push", "feed"}})
	s.Rows("amount=900").Has(J{"items.#": 2})
	s.Rows("amount=700").Has(J{"items.#": 2})

	s.Feed(p.Total, J{"id": "theirs", "status": "refunded"})
	s.Tick()
	s.Rows("amount=5001").Has(J{"items.#": 1, "items.0.outcome": "refunded", "items.0.paymentId": p.ID})
}

func TestAFeedKeyPushesOnlyIntoItsOwnPushScope(t *testing.T) {
	t.Parallel()
	l := shoptest.Start(t)
	own, other := shoptest.Open(l, "push"), shoptest.Open(l, "push")
	phone := l.KeyFor(J{"name": "phone", "role": "feed", "scopeId": own.ID})
	batch := J{"transactions": []J{{"amount": 1000}}}
	phone.Post("/api/scopes/"+own.ID+"/transactions", batch).Want(202)
	phone.Post("/api/scopes/"+other.ID+"/transactions", batch).WantError(403, "FORBIDDEN")
	phone.Post("/api/scopes/"+other.ID+"/heartbeat", nil).WantError(403, "FORBIDDEN")
	l.Post("/api/scopes/scp_demo/transactions", batch).WantError(422, "INVALID")
}

func TestASilentSourceExpiresNothingAndStopsTheStoreSelling(t *testing.T) {
	t.Parallel()
	s := shoptest.Open(shoptest.Start(t), "push")
	beat := func() { s.Post("/api/scopes/"+s.ID+"/heartbeat", nil).Want(200) }
	beat()
	p := s.Charge(1000)
	s.After(299 * time.Second)
	s.FeedIs("ok")
	s.RunFor(3*time.Minute, nil)
	s.FeedIs("failing")
	s.Ask(1000).WantError(503, "FEED_DOWN")
	p.Is("PENDING")
	s.WantEvents("feed.failing", 1)

	beat()
	beat()
	s.Tick()
	p.Is("EXPIRED")
	s.Charge(1000)
	s.WantEvents("feed.recovered", 1)
}

func TestAPendingRowIsPairedWhenItSucceeds(t *testing.T) {
	t.Parallel()
	s := shoptest.Open(shoptest.Start(t), "gopay")
	p := s.Charge(25_000)
	s.Feed(p.Total, J{"id": "theirs", "status": "pending"})
	s.Tick()
	s.Change(J{"provider": "push"})
	s.Push(J{"id": "mine", "amount": p.Total})
	s.Feed(p.Total, J{"id": "theirs"})
	s.Change(J{"provider": "gopay"})
	s.Tick()
	s.Rows("").Has(J{"items.#": 1, "items.0.outcome": "settled"})
}

func TestMoneyNeverGoesBackToPendingWhateverTheOrderOfReports(t *testing.T) {
	t.Parallel()
	var behind atomic.Int64
	s := shoptest.Open(sandboxtest.Start(t, sandboxtest.Options{Clock: func() time.Time { return sandboxtest.Friday.Add(-time.Duration(behind.Load())) }}), "push")
	pending := J{"id": "a", "amount": 25_000, "status": "pending"}
	s.Push(pending)
	behind.Store(int64(50 * time.Millisecond)) // an instance with a slower clock takes the success
	s.Post("/api/scopes/"+s.ID+"/transactions", J{"transactions": []J{shoptest.With(pending, J{"status": "success"})}}).Want(202)
	s.Advance(time.Second)
	s.Push(pending)
	s.Rows("").Has(J{"items.#": 1, "items.0.outcome": "unmatched"})
}

func TestOtherMoneyUnderAKnownIdWaitsForAPerson(t *testing.T) {
	t.Parallel()
	s := shoptest.Open(shoptest.Start(t), "push")
	p := s.Charge(7000)
	s.Push(J{"id": "1", "amount": 500_000})
	for range 2 {
		s.Advance(time.Second)
		s.Push(J{"id": "1", "amount": p.Total})
	}
	p.Is("PENDING")
	s.Rows("outcome=unmatched").Has(J{"items.#": 2, "items.0.amount": p.Total, "items.1.amount": 500_000})
}

func TestAPushScopeThatIsRegisteredAgainMayReuseIds(t *testing.T) {
	t.Parallel()
	s := shoptest.Open(shoptest.Start(t), "push")
	s.Push(J{"id": "1", "amount": 5000})
	s.Delete("/api/scopes/" + s.ID).Want(204)
	s = shoptest.Open(s.Lunas, "push", J{"merchantId": s.MerchantID})
	p := s.Charge(25_000)
	s.Push(J{"id": "1", "amount": p.Total})
	p.Is("PAID")
}
