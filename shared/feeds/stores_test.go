package feeds_test

import (
	"strings"
	"testing"
	"time"

	"lunas/shared/sandbox/sandboxtest"
	"lunas/shared/sandbox/shoptest"
)

type J = sandboxtest.JSON

func wantFeedError(t *testing.T, s shoptest.Shop, state, says string) {
	t.Helper()
	if got := s.Get("/api/scopes/" + s.ID).Has(J{"feed.state": state}).Text("feed.error"); !strings.Contains(got, says) {
		t.Errorf("the feed's error is %q; want it to say %q", got, says)
	}
}

func TestOnlyShopeesTransactionTypeOnePays(t *testing.T) {
	s := shoptest.Open(shoptest.Start(t), "shopee")
	p := s.Charge(25_000)
	s.Feed(p.Total, J{"transactionType": 2})
	s.Tick()
	p.Is("PENDING")
	s.Rows("").Has(J{"items.#": 1, "items.0.outcome": "ignored", "items.0.status": "3, transactionType 2"})

	s.Feed(p.Total, J{"transactionType": 1})
	s.Tick()
	p.Is("PAID")
}

func TestAnotherAccountsTokenStopsTheStoreAndExpiresNothing(t *testing.T) {
	for name, otherHasSold := range map[string]bool{"the other account has sold something": true, "it has sold nothing": false} {
		t.Run(name, func(t *testing.T) {
			l := shoptest.Start(t)
			s := shoptest.Open(l, "shopee", J{"credentials": J{"token": "account:4100200"}})
			other := shoptest.Open(l, "shopee", J{"accountId": "9", "credentials": J{"token": "account:9"}})
			p := s.Charge(25_000)
			says := "has no store"
			if otherHasSold {
				other.Feed(700)
				says = "not of the scope's accountId 4100200"
			}
			s.Change(J{"credentials": J{"token": "account:9"}})
			wantFeedError(t, s, "unauthorized", says)
			p.Pay()
			s.After(time.Hour)
			p.Is("PENDING")
			s.Ask(5000).WantError(503, "FEED_DOWN")

			s.Change(J{"credentials": J{"token": "account:4100200"}}).Has(J{"feed.state": "ok"})
			p.Is("PAID")
			other.FeedIs("ok")
		})
	}
}

func TestATokenThatShowsOnlyAnotherAccountsRowsIsWrongEvenWithoutAListOfStores(t *testing.T) {
	_, err := listing(t, "shopee", `{"transactionId":"x","merchantId":9,"storeId":7,"amount":"1"}`).read(t)
	if err == nil || !strings.Contains(err.Error(), `the token is of account "9"`) {
		t.Errorf("got %v", err)
	}
}

func TestA403IsAFailureOfTheFeedAndNotOfItsToken(t *testing.T) {
	shoptest.OnEachProvider(t, func(t *testing.T, s shoptest.Shop) {
		s.Charge(25_000)
		s.Fault("feed", "forbidden")
		s.Tick()
		wantFeedError(t, s, "failing", "HTTP 403")
	})
}

func TestAFaultWithAScopeBreaksOnlyThatStoresFeed(t *testing.T) {
	shoptest.OnEachProvider(t, func(_ *testing.T, s shoptest.Shop) {
		other := shoptest.Open(s.Lunas, s.Provider)
		p, unharmed := s.Charge(25_000), other.Charge(25_000)
		p.Pay()
		unharmed.Pay()
		for fault, state := range map[string]string{"down": "failing", "unauthorized": "unauthorized"} {
			s.Post("/sandbox/faults", J{"target": "feed", "fault": fault, "scopeId": s.ID}).Want(200)
			s.Tick()
			s.FeedIs(state)
			other.FeedIs("ok")
			s.Get("/sandbox/faults").Has(J{"items.0.fault": "none", "items.4.scopeId": s.ID, "items.4.fault": fault})
		}
		p.Is("PENDING")
		unharmed.Is("PAID")

		s.Post("/sandbox/faults", J{"target": "feed", "fault": "none", "scopeId": s.ID}).Want(200)
		s.Tick()
		p.Is("PAID")
		s.Post("/sandbox/faults", J{"target": "as400", "fault": "down", "scopeId": s.ID}).WantError(422, "INVALID")
		s.Post("/sandbox/faults", J{"target": "feed", "fault": "down", "scopeId": "scp_none"}).WantError(404, "NOT_FOUND")
	})
}

func TestTheSandboxListsAFeeAndRefundsAndAnyStatusAtGoPay(t *testing.T) {
	s := shoptest.Open(shoptest.Start(t), "gopay")
	c := connect(t, "gopay", s.Sandbox.Feeds.GoPay())
	c.query.Identity.MerchantID, c.query.Credentials.Token, c.query.From, c.query.To = s.MerchantID, token, s.Now(), s.Now()
	for _, tt := range []struct {
		change   J
		status   string
		refunded int64
	}{
		{J{"amount": 20_000, "fee": 60.55}, "SETTLEMENT", 0},
		{J{"status": "Transaksi Gagal"}, "Transaksi Gagal", 0},
		{J{"refundAmount": 1000}, "PARTIAL_REFUND", 1000},
		{J{"refundAmount": 20_000}, "REFUND", 20_000},
	} {
		s.Post("/sandbox/feed", shoptest.With(J{"scopeId": s.ID, "id": "a"}, tt.change)).Want(200)
		row := c.readAll(t, nil)[0]
		if row.Amount != 20_000 || *row.Fee != 6055 || row.Status != tt.status || row.RefundedSoFar != tt.refunded {
			t.Errorf("%v: got %+v", tt.change, row)
		}
	}
	s.Post("/sandbox/feed", J{"scopeId": s.ID, "id": "new", "refundAmount": 1}).WantError(422, "INVALID")
}
