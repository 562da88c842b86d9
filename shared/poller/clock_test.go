package poller_test

import (
	"testing"
	"time"

	"lunas/shared/sandbox/sandboxtest"
	"lunas/shared/sandbox/shoptest"
)

// withWrongClock starts a Lunas, and returns a function that does something while its clock is a month ahead.
func withWrongClock(t *testing.T) (*sandboxtest.Lunas, func(func())) {
	var wrong sandboxtest.WrongClock
	l := sandboxtest.Start(t, sandboxtest.Options{Clock: wrong.Now})
	return l, func(act func()) {
		wrong.SetAhead(30 * day)
		act()
		l.Drain()
		wrong.SetAhead(0)
	}
}

func heartbeat(s shoptest.Shop) { s.Post("/api/scopes/"+s.ID+"/heartbeat", nil).Want(200) }

func TestAHeartbeatFromAClockAMonthAheadHidesNoDeadPhone(t *testing.T) {
	t.Parallel()
	l, aMonthAhead := withWrongClock(t)
	s := shoptest.Open(l, "push")
	p := s.Charge(25_000)
	s.Advance(3 * time.Minute) // so that no tick is still queued
	aMonthAhead(func() { heartbeat(s) })
	s.After(10 * time.Minute)
	p.Is("PENDING")
	s.Ask(5000).WantError(503, "FEED_DOWN")
	s.WantEvents("feed.failing", 1)
	wantProblems(s, "feed_silent")

	heartbeat(s)
	s.Tick()
	p.Is("EXPIRED")
	wantProblems(s)
}

func TestHeartbeatsCountForAStoreThatWentOnPushUnderAWrongClock(t *testing.T) {
	t.Parallel()
	l, aMonthAhead := withWrongClock(t)
	var s shoptest.Shop
	aMonthAhead(func() { s = shoptest.Open(l, "push") })
	heartbeat(s)
	s.Charge(25_000)
	s.After(5 * time.Minute)
	s.Ask(5000).WantError(503, "FEED_DOWN")
}

func TestAFeedThatBeganToFailUnderAWrongClockStopsItsStore(t *testing.T) {
	t.Parallel()
	l, aMonthAhead := withWrongClock(t)
	s := shoptest.Open(l, "gopay")
	s.Fault("feed", "down")
	aMonthAhead(s.Tick)
	s.After(5 * time.Minute)
	s.Ask(5000).WantError(503, "FEED_DOWN")
	wantProblems(s, "feed_failing")
}

func TestAfterAWrongClockEveryKindOfReadGoesOn(t *testing.T) {
	t.Parallel()
	for _, registeredAhead := range []bool{false, true} {
		l, aMonthAhead := withWrongClock(t)
		var s shoptest.Shop
		if registeredAhead {
			aMonthAhead(func() { s = shoptest.Open(l, "gopay") })
		} else {
			s = shoptest.Open(l, "gopay")
		}
		aMonthAhead(s.Tick)
		s.Advance(2 * time.Hour)
		s.Feed(111, J{"secondsAgo": 3600}) // sold while the reads asked for next month
		s.Feed(222, J{"visibleAfterSeconds": 13 * 60})
		paid, abandoned := s.Charge(25_000), s.Charge(25_000)
		paid.Pay()
		pass(s, 21*time.Minute, time.Minute)
		paid.Is("PAID")
		abandoned.Is("EXPIRED")
		s.Rows("").Has(J{"items.#": 3})
	}
}

func TestAPaymentIssuedUnderAWrongClockDoesNotStayPendingForAMonth(t *testing.T) {
	t.Parallel()
	for _, provider := range []string{"gopay", "push"} {
		l, aMonthAhead := withWrongClock(t)
		s := shoptest.Open(l, provider)
		var p shoptest.Payment
		aMonthAhead(func() { p = s.Charge(25_000) })
		s.After(10 * time.Minute)
		p.Is("EXPIRED")
	}
}

func TestAClockThatWasYearsBehindHasNothingReadFromBeforeTheStore(t *testing.T) {
	t.Parallel()
	var wrong sandboxtest.WrongClock
	s := shoptest.Open(sandboxtest.Start(t, sandboxtest.Options{Clock: wrong.Now}), "gopay")
	s.Feed(111, J{"secondsAgo": (10 * day).Seconds()})
	wrong.SetAhead(-5 * 365 * day)
	s.Tick()
	wrong.SetAhead(0)
	s.Feed(222)
	if calls := s.CallsDuring(func() { s.After(time.Hour) }).Feed; calls > 10 {
		t.Errorf("got %d calls", calls)
	}
	s.Rows("").Has(J{"items.#": 1, "items.0.amount": 222})
}
