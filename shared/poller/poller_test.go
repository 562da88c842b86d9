package poller_test

import (
	"strings"
	"testing"
	"time"

	"lunas/shared/sandbox/shoptest"
)

func TestABrokenFeedExpiresNothing(t *testing.T) {
	t.Parallel()
	for _, fault := range []string{"down", "unauthorized", "garbage", "drop-reply"} {
		t.Run(fault, func(t *testing.T) {
			shoptest.OnEachProvider(t, func(_ *testing.T, s shoptest.Shop) {
				paid, abandoned := s.Charge(5000), s.Charge(5000)
				s.Fault("feed", fault)
				s.Advance(time.Minute)
				paid.Pay()
				s.After(time.Hour)
				s.After(time.Hour)
				paid.Is("PENDING")
				abandoned.Is("PENDING")

				s.Fault("feed", "none")
				s.Tick()
				paid.Is("PAID")
				abandoned.Is("EXPIRED")
				s.WantEvents("feed.failing", 1)
				s.WantEvents("feed.recovered", 1)
			})
		})
	}
}

func TestSwitchingToPushExpiresNothingThatTheFeedMayHold(t *testing.T) {
	t.Parallel()
	s := shoptest.Open(shoptest.Start(t), "gopay")
	before := s.Charge(5000)
	s.Fault("feed", "down")
	before.Pay()
	s.After(10 * time.Minute)
	s.Change(J{"provider": "push"}).Has(J{"provider": "push", "feed.state": "idle"})
	since := s.Charge(5000)
	s.After(10 * time.Minute)
	before.Is("PENDING")
	since.Is("EXPIRED")

	s.Fault("feed", "none")
	s.Change(J{"provider": "gopay"}).Has(J{"feed.state": "ok"})
	before.Is("PAID")
}

func TestAPaymentExpiresOnlyAfterItsWindowHasBeenRead(t *testing.T) {
	t.Parallel()
	shoptest.OnEachProvider(t, func(_ *testing.T, s shoptest.Shop) {
		long, abandoned := s.Charge(5000, J{"expiresInSeconds": 7200}), s.Charge(6000)
		s.Feed(long.Total, J{"visibleAfterSeconds": 7300}) // between two ages of the lookback
		s.After(6 * time.Minute)
		abandoned.Is("PENDING")
		s.After(time.Second)
		abandoned.Is("EXPIRED")
		s.After(30 * time.Minute)
		s.After(time.Hour)
		long.Is("PENDING")
		s.After(time.Hour)
		long.Is("PAID")
	})
}

func TestNewerRowsDoNotBuryTheOneThatMatters(t *testing.T) {
	t.Parallel()
	for provider, newer := range map[string]int{"gopay": 1200, "shopee": 250} {
		s := shoptest.Open(shoptest.Patient(t), provider)
		p := s.Charge(5000)
		s.Fault("feed", "down")
		p.Pay()
		s.Advance(10 * time.Second)
		s.Feed(20_000, J{"count": newer})
		s.Advance(7 * time.Minute)
		s.Fault("feed", "none")
		s.Tick()
		p.Is("PAID")
		s.Rows("amount=5001").Has(J{"items.#": 1})
		if rows := strings.Count(string(s.Get("/api/transactions?format=csv&outcome=unmatched").Body), "\n") - 1; rows != newer {
			t.Errorf("%s: %d of the %d other rows are stored", provider, rows, newer)
		}
	}
}

func TestARowThatAppearsMinutesLateIsFoundByTheOrdinaryTicks(t *testing.T) {
	t.Parallel()
	shoptest.OnEachProvider(t, func(_ *testing.T, s shoptest.Shop) {
		p := s.Charge(5000)
		s.Feed(p.Total, J{"visibleAfterSeconds": 150})
		s.RunFor(149*time.Second, func() { s.Feed(777) })
		p.Is("PENDING")
		s.RunFor(63*time.Second, nil)
		p.Is("PAID")
	})
}

func TestATokenThatDiesOnFridayAndIsRenewedOnMondaySettlesFridaysPayments(t *testing.T) {
	t.Parallel()
	shoptest.OnEachProvider(t, func(t *testing.T, s shoptest.Shop) {
		paid, abandoned := s.Charge(5000), s.Charge(5000)
		if err := s.Sandbox.Feeds.RevokeToken(t.Context(), "token-"+s.MerchantID); err != nil {
			t.Fatal(err)
		}
		s.After(time.Minute)
		paid.Pay()
		for range 3 {
			s.After(24 * time.Hour)
			s.Feed(900)
		}
		s.FeedIs("unauthorized")
		s.Ask(5000, J{"reference": "monday"}).WantError(503, "FEED_DOWN")

		s.Change(J{"credentials": J{"token": "renewed"}}).Has(J{"feed.state": "ok", "feed.error": nil})
		s.Drain()
		paid.Is("PAID")
		abandoned.Is("EXPIRED")
		s.Rows("outcome=unmatched").Has(J{"items.#": 3})
		s.Ask(5000, J{"reference": "monday"}).Want(201)
	})
}

func TestOnePollerRefreshesAGoPayTokenAndTheNewOneIsKept(t *testing.T) {
	t.Parallel()
	s := shoptest.Open(shoptest.Start(t), "gopay", J{"credentials": J{"token": "old", "refreshToken": "refresh"}})
	s.Another()
	p := s.Charge(5000)
	if err := s.Sandbox.Feeds.RevokeToken(t.Context(), "old"); err != nil {
		t.Fatal(err)
	}
	p.Pay()
	s.Advance(time.Minute) // twenty ticks come at once, to two instances
	p.Is("PAID")
	s.After(time.Minute)
	s.FeedIs("ok")
	if refreshes := s.Sandbox.Feeds.Refreshes(); refreshes != 1 {
		t.Errorf("the token was refreshed %d times", refreshes)
	}
}

func TestAFailingStoreStopsSellingAfterFiveMinutes(t *testing.T) {
	t.Parallel()
	s := shoptest.Open(shoptest.Start(t), "shopee")
	s.Charge(1000)
	s.Fault("feed", "down")
	s.Tick()
	s.FeedIs("failing")
	s.After(299 * time.Second)
	s.Charge(1000, J{"reference": "in time"})
	s.After(time.Second)
	s.Ask(1000).WantError(503, "FEED_DOWN")
	s.Ask(1000, J{"reference": "in time"}).Want(200)

	s.Fault("feed", "none")
	s.RunFor(2*time.Minute, nil)
	s.Charge(1000)
}

func TestTheFeedIsReadAtThePaceOfTheStore(t *testing.T) {
	t.Parallel()
	l := shoptest.Start(t)
	l.Delete("/api/scopes/scp_demo").Want(204)
	s := shoptest.Open(l, "gopay")
	wantCalls := func(when string, least, most int64, pass func()) {
		t.Helper()
		if calls := s.CallsDuring(pass).Feed; calls < least || calls > most {
			t.Errorf("%s: got %d calls, want %d to %d", when, calls, least, most)
		}
	}
	minutes := func(n int) func() {
		return func() {
			for range n {
				s.Advance(time.Minute)
				s.RunSchedule()
			}
		}
	}
	// Once a minute at most, a read is two calls: the newest rows, and the minutes before. The lookback adds its ages.
	wantCalls("idle", 0, 0, minutes(58))
	wantCalls("on the hour", 3, 3, minutes(3))
	p := s.Charge(1000)
	wantCalls("pending", 63, 66, func() { s.RunFor(3*time.Minute, nil) })
	s.Fault("feed", "down")
	wantCalls("failing", 4, 6, func() { s.RunFor(2*time.Minute, nil) })
	s.Fault("feed", "none")
	p.Cancel().Want(200)
	s.Tick()
	wantCalls("after the last payment", 180, 210, minutes(59))
	wantCalls("idle again", 0, 6, minutes(30))
}

func TestThePollHoldsWhenTheScheduleFiresAtEitherEndOfItsMinute(t *testing.T) {
	t.Parallel()
	l := shoptest.Start(t)
	l.Delete("/api/scopes/scp_demo").Want(204)
	s := shoptest.Open(l, "gopay")
	s.Charge(1000, J{"expiresInSeconds": 3600})
	lastRead := 0
	for second := 1; second <= 360; second++ {
		read := s.CallsDuring(func() {
			s.Advance(time.Second)
			if second%120 == 0 || second%120 == 119 {
				s.RunSchedule()
			}
		}).Feed > 0
		if read != (second-lastRead == 3) {
			t.Fatalf("at %d s, with the last read at %d s: read is %t", second, lastRead, read)
		}
		if read {
			lastRead = second
		}
	}
}

func TestAnAbandonedPaymentExpiresSoonAfterItsWindowCloses(t *testing.T) {
	t.Parallel()
	for _, provider := range []string{"gopay", "push"} {
		s := shoptest.Open(shoptest.Start(t), provider)
		s.Advance(7 * time.Second)
		p := s.Charge(1000, J{"expiresInSeconds": 75})
		s.RunFor(135*time.Second, nil)
		p.Is("PENDING")
		s.RunFor(12*time.Second, nil)
		p.Is("EXPIRED")
	}
}

func TestAQuietPollSendsNothingToTheWriter(t *testing.T) {
	t.Parallel()
	s := shoptest.Open(shoptest.Start(t), "gopay")
	s.Charge(1000)
	s.Feed(500)
	s.RunFor(6*time.Second, nil)
	if calls := s.CallsDuring(func() { s.Advance(3 * time.Second) }); calls.Feed != 1 || calls.Queue != 0 || calls.Table > 4 {
		t.Errorf("a poll that saw only a known row made %+v", calls)
	}
}
