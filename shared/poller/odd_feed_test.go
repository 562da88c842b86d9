package poller_test

import (
	"fmt"
	"net/http"
	"net/http/httptest"
	"net/http/httputil"
	"net/url"
	"sync/atomic"
	"testing"
	"time"

	"lunas/shared/app"
	"lunas/shared/sandbox/sandboxtest"
	"lunas/shared/sandbox/shoptest"
)

// onOddGoPay opens a shop whose feed lists whatever row is put in the value, at any time asked.
func onOddGoPay(t *testing.T) (shoptest.Shop, *atomic.Value) {
	var row atomic.Value
	row.Store("")
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
		fmt.Fprintf(w, `{"transactions":[%s]}`, row.Load())
	}))
	t.Cleanup(server.Close)
	return shoptest.Open(sandboxtest.Start(t, sandboxtest.Options{Config: func(c *app.Config) { c.GoPay.FeedURL = server.URL }}), "gopay"), &row
}

func TestAnUnreadableRowHoldsBackOnlyTheWindowsThatItIsInAndAPersonIsTold(t *testing.T) {
	t.Parallel()
	shoptest.OnEachProvider(t, func(_ *testing.T, s shoptest.Shop) {
		during := s.Charge(25_000)
		s.Feed(0, J{"rawAmount": "25rb"})
		s.Tick()
		wantProblems(s, "feed_row_unreadable")
		s.After(10 * time.Minute)
		afterwards := s.Charge(25_000)
		s.After(10 * time.Minute)
		during.Is("PENDING")
		afterwards.Is("EXPIRED")

		odd := s.Rows("").Has(J{"items.#": 1, "items.0.outcome": "unmatched", "items.0.amount": 0}).Text("items.0.id")
		s.Post("/api/transactions/"+odd+"/resolve", J{"dismiss": true}).Want(200)
		wantProblems(s)
		s.Tick()
		during.Is("EXPIRED")
		s.After(time.Hour) // the lookback meets the row again
		wantProblems(s)
	})
}

func TestARowWhoseStoreIsUnreadableHoldsBackOnlyThePaymentOfItsAmount(t *testing.T) {
	t.Parallel()
	s, row := onOddGoPay(t)
	p, other := s.Charge(25_000), s.Charge(25_000)
	row.Store(fmt.Sprintf(`{"id":"odd","gross_amount":%d,"transaction_time":%q}`, p.Total*100, s.Now().Format(time.RFC3339)))
	s.After(10 * time.Minute)
	p.Is("PENDING")
	other.Is("EXPIRED")
	wantProblems(s, "feed_row_unreadable")
}

func TestAFeedRowWithNeitherIdNorTimeIsStoredOnce(t *testing.T) {
	t.Parallel()
	s, row := onOddGoPay(t)
	p := s.Charge(25_000)
	s.Charge(9000)
	row.Store(fmt.Sprintf(`{"merchant_id":%q,"gross_amount":%d}`, s.MerchantID, p.Total*100))
	s.RunFor(20*time.Second, nil)
	p.Is("PAID")
	s.Rows("").Has(J{"items.#": 1})
}

// withSlowShopee starts a Lunas in which each call to ShopeePay takes two seconds.
func withSlowShopee(t *testing.T) *sandboxtest.Lunas {
	var slow atomic.Int64
	return sandboxtest.Start(t, sandboxtest.Options{
		Clock: func() time.Time { return sandboxtest.Friday.Add(time.Duration(slow.Load())) },
		Config: func(c *app.Config) {
			simulator, _ := url.Parse(c.Shopee.FeedURL)
			proxy := httputil.NewSingleHostReverseProxy(simulator)
			server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
				slow.Add(int64(2 * time.Second))
				proxy.ServeHTTP(w, r)
			}))
			t.Cleanup(server.Close)
			c.Shopee.FeedURL = server.URL
		},
	})
}

func TestABurstOnASlowFeedIsReadOverSeveralPolls(t *testing.T) {
	t.Parallel()
	s := shoptest.Open(withSlowShopee(t), "shopee", J{"settings": J{"pollSeconds": 3600}})
	paid, abandoned := s.Charge(25_000), s.Charge(25_000)
	paid.Pay()
	s.Advance(time.Second)
	s.Feed(7000, J{"count": 250})
	s.Tick()
	paid.Is("PAID")
	s.After(6 * time.Minute)
	abandoned.Is("EXPIRED")
	s.WantEvents("feed.failing", 0)
}

func TestARowThatAppearsLateIsFoundThoughTheNextSweepIsHoursLate(t *testing.T) {
	t.Parallel()
	s := shoptest.Open(withSlowShopee(t), "shopee")
	s.Charge(25_000).Pay()
	s.Feed(900, J{"visibleAfterSeconds": 150})
	s.After(time.Minute)
	s.Fault("feed", "down")
	s.After(time.Minute)
	s.Feed(7000, J{"count": 100}) // so that the catch-up takes several polls, and no sweep begins in the first
	s.Advance(3 * time.Hour)
	s.Fault("feed", "none")
	s.Tick()
	s.Rows("amount=900").Has(J{"items.#": 1})
}

func TestPaymentsExpireAgainAfterASlowFeedWasDownForDays(t *testing.T) {
	t.Parallel()
	s := shoptest.Open(withSlowShopee(t), "shopee")
	abandoned := s.Charge(25_000)
	s.Fault("feed", "down")
	s.After(72 * time.Hour)
	s.Fault("feed", "none")
	s.Tick()
	abandoned.Is("EXPIRED")
}

func TestAClockThatIsSetBackDoesNotStopThePoll(t *testing.T) {
	t.Parallel()
	var ahead atomic.Int64
	ahead.Store(int64(7 * time.Hour))
	s := shoptest.Open(sandboxtest.Start(t, sandboxtest.Options{Clock: func() time.Time { return sandboxtest.Friday.Add(time.Duration(ahead.Load())) }}), "gopay")
	s.Charge(1000)
	ahead.Store(0)
	p := s.Charge(25_000)
	p.Pay()
	s.RunFor(time.Minute, nil)
	p.Is("PAID")
}

func TestThePollResumesAsSoonAsTheFeedDoes(t *testing.T) {
	t.Parallel()
	s := shoptest.Open(shoptest.Start(t), "gopay")
	s.Charge(25_000, J{"expiresInSeconds": 3600})
	s.Fault("feed", "unauthorized")
	s.RunFor(3*time.Minute+2*time.Second, nil)
	s.Fault("feed", "none")
	s.Change(J{"credentials": J{"token": "a new one"}})
	p := s.Charge(9000)
	p.Pay()
	s.RunFor(4*time.Second, nil)
	p.Is("PAID")
}
