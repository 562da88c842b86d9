package orders_test

import (
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"
	"time"

	"lunas/shared/app"
	"lunas/shared/sandbox/numbersim"
	"lunas/shared/sandbox/sandboxtest"
)

func TestAWrongZoneIsToldAndProvesNothingUntilItIsMended(t *testing.T) {
	zone := "+03:00"
	s := startWith(t, numbersim.Classic, sandboxtest.Options{Config: func(c *app.Config) {
		if err := c.Numbers.Zone.UnmarshalText([]byte(zone)); err != nil {
			t.Fatal(err)
		}
	}})
	s.Post("/sandbox/numbers", JSON{"zoneShiftSeconds": -3 * 3600}).Want(200)
	s.order().Has(JSON{"isPreparing": false})
	if told := s.wantProblems("provider_zone")[0].English; !strings.Contains(told, "+00:00") {
		t.Errorf("%q does not name the right zone", told)
	}
	lost := s.orderDuring("down")
	s.pass(25 * time.Minute)
	s.stored(lost).Has(JSON{"isPreparing": true})
	s.wantMoney(0, price)

	zone = "Z"
	s.Restart()
	s.pass(time.Minute)
	s.stored(lost).Has(JSON{"status": "failed"})
	s.order()
	s.wantProblems()
}

func TestAbsenceFromTheHistoryProvesNothingWhileTheClocksDiffer(t *testing.T) {
	s := start(t)
	s.conditions(numbersim.Conditions{ClockAhead: -48 * time.Hour})
	lost := s.orderDuring("drop-reply")
	s.must(s.Sandbox.Numbers.Deliver(t.Context(), "628125550001", "1234", "so the provider keeps the price"))
	s.pass(25 * time.Minute)
	s.stored(lost).Has(JSON{"isPreparing": true})
	s.wantMoney(0, price)
	s.wantProblems("provider_clock")
}

func TestAbsenceFromAHistoryThatTellsNoTimeProvesNothing(t *testing.T) {
	s := start(t)
	s.tap("getHistory", func(w http.ResponseWriter, r *http.Request, provider http.Handler) {
		reply := httptest.NewRecorder()
		provider.ServeHTTP(reply, r)
		w.Header()["Date"] = nil
		says(reply.Code, reply.Body.String())(w, r, nil)
	})
	lost := s.orderDuring("down")
	s.pass(25 * time.Minute)
	s.stored(lost).Has(JSON{"isPreparing": true})
}

const month = 30 * 24 * time.Hour

// startWithWrongClock returns a shop, and a way to put its clock out while the provider's stays right.
func startWithWrongClock(t *testing.T) (s *shop, setAhead func(time.Duration)) {
	wrong := new(sandboxtest.WrongClock)
	s = startWith(t, numbersim.HeroSMS, sandboxtest.Options{Clock: wrong.Now})
	return s, func(ahead time.Duration) {
		wrong.SetAhead(ahead)
		s.conditions(numbersim.Conditions{ClockAhead: -ahead})
	}
}

func TestAnOrderPlacedWhileTheClockRanAheadStillEnds(t *testing.T) {
	s, setAhead := startWithWrongClock(t)
	setAhead(month)
	used, unused := s.order(), s.order()
	s.read(used)
	s.wantProblems("provider_clock")

	setAhead(0)
	s.sms(used, "1234")
	s.read(used)
	s.read(unused)
	s.Drain()
	s.stored(used).Has(JSON{"code": "1234"})
	s.pass(3 * time.Minute)
	s.stored(used).Has(JSON{"status": "completed"})
	s.stored(unused).Has(JSON{"status": "expired"})
	s.wantSold("finished", "cancelled")
	s.wantMoney(price, 0)
	s.order()
	s.wantProblems()
}

func TestAPurchaseLostWhileTheClockRanAheadWaitsForAPerson(t *testing.T) {
	s, setAhead := startWithWrongClock(t)
	setAhead(month)
	lost := s.orderDuring("drop-reply")
	setAhead(0)
	s.read(lost)
	s.Drain()
	s.pass(31 * time.Minute)
	s.stored(lost).Has(JSON{"isPreparing": true})
	s.order()
	s.wantProblems("order_unknown")
}

func TestAJumpAheadDoesNotEndTheSearchForALostPurchase(t *testing.T) {
	s, setAhead := startWithWrongClock(t)
	lost := s.orderDuring("down")
	setAhead(month)
	s.Tick()
	s.stored(lost).Has(JSON{"isPreparing": true})

	setAhead(0)
	s.buyBehindItsBack("wa", "6") // the purchase takes effect late
	s.read(lost)
	s.Drain() // the reader and the job that it wakes both look
	s.stored(lost).Has(JSON{"phone": "628125550001"})
}

func TestNoPauseOrPriceOutlivesTheWrongClockThatDatedIt(t *testing.T) {
	s, setAhead := startWithWrongClock(t)
	s.Patch("/api/settings", JSON{"maxCancelsPerHour": 1}).Want(200)
	setAhead(month)
	s.cancel(s.cancellable()).Want(200)
	s.tap("getNumberV2", asksForAPause("60", `{"title":"RATE_LIMIT"}`))
	s.order().Has(JSON{"status": "failed"})
	s.untap("getNumberV2")

	setAhead(0)
	s.must(s.Sandbox.Numbers.SetPrice(t.Context(), "6", "wa", 2000))
	s.Get("/api/catalog?country=6&search=wa").Has(JSON{"items.0.price": 4420})
	s.cancel(s.cancellable()).Want(200)
}

func TestAnOrderPlacedWhileTheClockRanAheadEndsWithNoReader(t *testing.T) {
	s, setAhead := startWithWrongClock(t)
	setAhead(month)
	o := s.order()
	s.RunSchedule()
	setAhead(0)
	for range 7 {
		s.pass(3 * time.Minute)
	}
	s.stored(o).Has(JSON{"status": "expired"})
	s.wantMoney(0, 0)
	s.wantProblems()
}
