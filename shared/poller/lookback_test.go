package poller_test

import (
	"testing"
	"time"

	"lunas/shared/sandbox/feedsim"
	"lunas/shared/sandbox/shoptest"
)

// alone opens a shop in a Lunas that has no other, so that every call to a feed is for it.
func alone(t testing.TB, provider string) shoptest.Shop {
	l := shoptest.Patient(t)
	l.Delete("/api/scopes/scp_demo").Want(204)
	return shoptest.Open(l, provider)
}

// pass lets time go by in steps, with nothing but the schedule to cause a read.
func pass(s shoptest.Shop, d, step time.Duration) {
	for range int(d / step) {
		s.Advance(step)
		s.RunSchedule()
	}
}

func TestARowThatAppearsUpToADayLateIsFound(t *testing.T) {
	t.Parallel()
	for _, provider := range []string{"gopay", "shopee"} {
		s := alone(t, provider)
		s.Charge(1000).Cancel().Want(200) // the store is read each minute for an hour, and then hourly
		rows := []struct{ delay, foundBy, step time.Duration }{
			{7 * time.Minute, 11 * time.Minute, time.Minute},
			{13 * time.Minute, 20 * time.Minute, time.Minute},
			{50 * time.Minute, 2*time.Hour + 10*time.Minute, 5 * time.Minute},
			{7 * time.Hour, 9*time.Hour + 10*time.Minute, time.Hour},
			{24*time.Hour - time.Second, 25*time.Hour + 10*time.Minute, time.Hour},
		}
		sold := s.Now()
		for i, row := range rows {
			s.Feed(int64(100+i), J{"visibleAfterSeconds": row.delay.Seconds()})
		}
		for i, row := range rows {
			pass(s, sold.Add(row.foundBy).Sub(s.Now()), row.step)
			s.Rows("").Has(J{"items.#": i + 1})
		}
	}
}

func TestMoneyPaidInTimeThatShowsAfterThirteenMinutesIsStoredWithItsPayment(t *testing.T) {
	t.Parallel()
	s := alone(t, "shopee")
	p := s.Charge(25_000)
	s.Feed(p.Total, J{"visibleAfterSeconds": 13 * 60})
	pass(s, 12*time.Minute, time.Minute)
	p.Is("EXPIRED")
	pass(s, 8*time.Minute, time.Minute)
	s.Rows("").Has(J{"items.#": 1, "items.0.paymentId": p.ID})
}

func TestTheLookbackDoesNotReachBeforeTheStoreWasRegistered(t *testing.T) {
	t.Parallel()
	s := alone(t, "gopay")
	s.Feed(111, J{"secondsAgo": 3600})
	s.Feed(222)
	pass(s, 26*time.Hour, time.Hour)
	s.Rows("").Has(J{"items.#": 1, "items.0.amount": 222})
}

func TestABusyShopeeStoreWithADayBehindItMakesAtMost250CallsInFiveMinutes(t *testing.T) {
	t.Parallel()
	s := alone(t, "shopee")
	s.Advance(48 * time.Hour)
	// Only the stretches that the ages will meet are filled, which costs the same calls as a whole busy day.
	for _, age := range []time.Duration{24 * time.Hour, 8 * time.Hour, 3 * time.Hour, time.Hour, 30 * time.Minute, 15 * time.Minute, 5 * time.Minute} {
		for at := s.Now().Add(-age); at.Before(s.Now().Add(10*time.Minute - age)); at = at.Add(3 * time.Second) {
			sale := feedsim.Sale{Provider: "shopee", AccountID: "4100200", MerchantID: s.MerchantID, Amount: 20_000, Status: "success", Time: at, VisibleAt: at}
			if _, err := s.Sandbox.Feeds.Add(t.Context(), sale); err != nil {
				t.Fatal(err)
			}
		}
	}
	s.Charge(5000, J{"expiresInSeconds": 200})
	s.Charge(5000, J{"expiresInSeconds": 600})
	s.Tick()
	calls := s.CallsDuring(func() { s.RunFor(5*time.Minute, nil) }).Feed
	t.Logf("%d calls", calls)
	if calls < 200 || calls > 250 {
		t.Errorf("got %d calls, want 200 to 250", calls)
	}
}

func TestAnIdleStoresReadCostsTheSameAfterADayAndAfterAYear(t *testing.T) {
	t.Parallel()
	s := alone(t, "gopay")
	hourly := func() int64 {
		s.Tick()
		s.Advance(time.Hour)
		return s.CallsDuring(s.Tick).Feed
	}
	s.Advance(25 * time.Hour)
	young := hourly()
	s.Advance(365 * 24 * time.Hour)
	if old := hourly(); young != 6 || old != young {
		t.Errorf("got %d calls after a day and %d after a year, want 6", young, old)
	}
}
