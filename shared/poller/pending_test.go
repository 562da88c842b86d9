package poller_test

import (
	"fmt"
	"testing"
	"time"

	"lunas/shared/sandbox/shoptest"
)

func TestAPendingRowHoldsOffExpiryAndPaysWhenItSucceeds(t *testing.T) {
	t.Parallel()
	for _, provider := range []string{"gopay", "shopee"} {
		s := alone(t, provider)
		p, other := s.Charge(25_000), s.Charge(25_000)
		s.Feed(p.Total, J{"id": "1", "status": "pending"})
		pass(s, 17*time.Minute, time.Minute)
		p.Is("PENDING")
		other.Is("EXPIRED")

		s.Feed(p.Total, J{"id": "1", "status": "success"})
		pass(s, 2*time.Minute, time.Minute)
		p.Is("PAID")
		s.Rows("").Has(J{"items.#": 1, "items.0.outcome": "settled"})
	}
}

func TestAPendingRowHoldsOffExpiryOnlyUntilItFailsOrForAnHour(t *testing.T) {
	t.Parallel()
	for _, provider := range []string{"gopay", "push"} {
		s := alone(t, provider)
		report := func(p shoptest.Payment, status string) {
			if provider == "push" {
				s.Push(J{"id": p.ID, "amount": p.Total, "status": status})
			} else {
				s.Feed(p.Total, J{"id": p.ID, "status": status})
			}
		}
		failing, stuck := s.Charge(25_000), s.Charge(25_000)
		report(failing, "pending")
		report(stuck, "pending")
		s.After(20 * time.Minute)
		failing.Is("PENDING")

		report(failing, "failed")
		s.After(3 * time.Minute)
		s.After(time.Minute)
		failing.Is("EXPIRED")
		s.After(41 * time.Minute) // a minute short of an hour after its window
		stuck.Is("PENDING")
		s.After(time.Minute)
		stuck.Is("EXPIRED")
	}
}

func TestAnIdleStoreFollowsAPendingRowUntilItIsFinalOrADayOld(t *testing.T) {
	t.Parallel()
	s := alone(t, "gopay")
	s.Advance(time.Hour)
	s.Feed(111, J{"id": "succeeds", "status": "pending"})
	s.Feed(222, J{"id": "stays", "status": "pending"})
	pass(s, 100*time.Minute, 5*time.Minute)
	s.Feed(111, J{"id": "succeeds"})
	pass(s, 15*time.Minute, time.Minute) // when no age of the lookback is near
	s.Rows("amount=111").Has(J{"items.0.outcome": "unmatched"})

	pass(s, 25*time.Hour, time.Hour)
	st, err := s.App.Scopes.Load(t.Context(), s.ID)
	if err != nil || len(st.Poll.Followed) != 0 {
		t.Errorf("%+v are still followed, %v", st.Poll.Followed, err)
	}
}

func TestVeryManyPendingRowsCostBoundedCallsAndAreAllFoundWithinADay(t *testing.T) {
	t.Parallel()
	const rows = 60
	s := alone(t, "gopay")
	s.Advance(time.Hour)
	for i := range rows {
		s.Feed(500, J{"id": fmt.Sprint(i), "status": "pending", "secondsAgo": 10 * i})
	}
	s.Tick()
	s.After(2 * time.Hour)
	for i := range rows {
		s.Feed(500, J{"id": fmt.Sprint(i)})
	}
	if calls := s.CallsDuring(func() { s.After(time.Hour) }).Feed; calls > 10 {
		t.Errorf("one poll made %d calls", calls)
	}
	s.After(22 * time.Hour)
	s.Rows("outcome=unmatched").Has(J{"items.#": rows})
}
