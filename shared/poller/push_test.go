package poller_test

import (
	"testing"
	"time"

	"lunas/shared/sandbox/shoptest"
)

func TestTopUpsThatWerePendingAtASwitchToPushEndAndAreStillCreditedIfTheyWerePaid(t *testing.T) {
	t.Parallel()
	s := shoptest.Shop{Lunas: shoptest.Start(t), ID: "scp_demo"} // it takes the top-ups
	s.Post("/api/accounts", J{"id": "siti"}).Want(201)
	topUp := func(reference string) shoptest.Response {
		return s.Post("/api/topups", J{"accountId": "siti", "amount": 50_000, "reference": reference})
	}
	var last string
	for _, reference := range []string{"a", "b", "c", "d", "e"} {
		last = topUp(reference).Want(201).Text("id")
	}
	s.Fault("feed", "down")
	s.Post("/sandbox/pay", J{"paymentId": last}).Want(200)
	s.Change(J{"provider": "push"})
	s.After(23 * time.Hour)
	topUp("f").WantError(429, "LIMIT_REACHED")

	s.After(time.Hour + 7*time.Minute)
	s.Get("/api/topups/" + last).Has(J{"status": "EXPIRED"})
	topUp("f").Want(201)

	s.Fault("feed", "none")
	s.Change(J{"provider": "gopay"})
	s.Tick()
	s.Get("/api/accounts/siti").Has(J{"balance": 50_000})
}

func TestAnAdminCanTurnHeartbeatsOffAndOnAgain(t *testing.T) {
	t.Parallel()
	s := shoptest.Open(shoptest.Start(t), "push")
	heartbeat(s)
	p := s.Charge(25_000)
	s.After(10 * time.Minute)
	s.Ask(5000).WantError(503, "FEED_DOWN")
	wantProblems(s, "feed_silent")

	s.Change(J{"settings": J{"ignoreHeartbeats": true}}).Has(J{"feed.state": "idle"})
	s.Tick()
	p.Is("EXPIRED")
	s.WantEvents("feed.recovered", 1)
	wantProblems(s)
	heartbeat(s) // a stray one does not turn them on
	s.After(time.Hour)
	s.Charge(5000)

	s.Change(J{"settings": J{"ignoreHeartbeats": false}}).Has(J{"feed.state": "failing"})
	heartbeat(s)
	s.FeedIs("ok")
}
