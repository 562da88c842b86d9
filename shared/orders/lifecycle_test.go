package orders_test

import (
	"bytes"
	"errors"
	"regexp"
	"testing"
	"time"

	"lunas/shared/platform/awstest"
	"lunas/shared/platform/table"
	"lunas/shared/sandbox/numbersim"
	"lunas/shared/sandbox/sandboxtest"
)

// dieBefore makes every commit fail that would store an order in that state, until the hook is removed.
func (s *shop) dieBefore(state string) {
	s.tamper.OnCommit(func(changes []table.Change, apply func() error) error {
		if bytes.Contains(changes[0].Item.Data, []byte(`"state":"`+state+`"`)) {
			return errors.New("the function died")
		}
		return apply()
	})
}

func TestEachStateShowsAsTheClientExpects(t *testing.T) {
	tests := []struct {
		state       string
		reach       func(*shop) Response
		want        JSON
		spent, held int64
		event       string
	}{
		{"CREATED", func(s *shop) Response {
			s.dieBefore("PURCHASING")
			return s.order()
		}, JSON{"status": "waiting", "isPreparing": true, "phone": "Preparing your number…", "expiresAt": nil}, 0, price, ""},
		{"PURCHASING", func(s *shop) Response {
			return s.orderDuring("down")
		}, JSON{"status": "waiting", "isPreparing": true, "phone": "Preparing your number…", "cancelAvailableAt": nil}, 0, price, ""},
		{"ACTIVE, in the cooldown", (*shop).order, JSON{
			"status": "waiting", "phone": "628125550001", "cancelAvailableAt": "2026-03-13T03:02:00Z", "expiresAt": "2026-03-13T03:18:00Z",
		}, 0, price, "order.active"},
		{"ACTIVE", func(s *shop) Response {
			defer s.Advance(2 * time.Minute)
			return s.order()
		}, JSON{"status": "waiting", "canCancel": true}, 0, price, "order.active"},
		{"CODE_RECEIVED", func(s *shop) Response {
			o := s.order()
			s.Advance(2 * time.Minute)
			s.sms(o, "004210")
			return o
		}, JSON{"status": "waiting", "canComplete": true, "code": "004210", "sms": "Your code is 004210"}, 0, price, "order.code_received"},
		{"COMPLETED", func(s *shop) Response {
			o := s.order()
			s.sms(o, "004210")
			return s.Post(path(o)+"/complete", nil).Want(200)
		}, JSON{"status": "completed", "code": "004210"}, price, 0, "order.completed"},
		{"CANCELLED", func(s *shop) Response {
			o := s.order()
			s.Advance(2 * time.Minute)
			return s.Post(path(o)+"/cancel", nil).Want(200)
		}, JSON{"status": "cancelled"}, 0, 0, "order.cancelled"},
		{"EXPIRED", func(s *shop) Response {
			defer s.pass(18 * time.Minute)
			return s.order()
		}, JSON{"status": "expired"}, 0, 0, "order.expired"},
		{"FAILED_UPSTREAM", func(s *shop) Response {
			return s.orderDuring("sold-out")
		}, JSON{"status": "failed", "phone": nil}, 0, 0, "order.failed"},
	}
	domainNames := regexp.MustCompile(`CREATED|PURCHASING|ACTIVE|CODE_RECEIVED|COMPLETED|CANCELLED|EXPIRED|FAILED_UPSTREAM`)
	for _, tt := range tests {
		t.Run(tt.state, func(t *testing.T) {
			s := start(t)
			o := tt.reach(s)
			want := JSON{"isPreparing": false, "canCancel": false, "canComplete": false, "code": nil, "price": price, "backOffice": nil}
			for field, value := range tt.want {
				want[field] = value
			}
			shown := s.customer("ani").Get(path(o)).Want(200).Has(want).Body
			s.wantMoney(tt.spent, tt.held)

			shown = append(shown, s.read(o).Body...)
			if tt.event != "" {
				s.wantEvents(tt.event, 1)
				shown = append(shown, s.Events(tt.event)[0].Data...)
			}
			if name := domainNames.Find(shown); name != nil {
				t.Errorf("the domain's name %s reached a client: %s", name, shown)
			}
		})
	}
}

func tellTheWholeStory(s *shop) {
	s.Post("/api/accounts", JSON{"id": "budi"}).Want(201)
	budi := s.customer("budi")
	topUp := budi.Post("/api/topups", JSON{"accountId": "budi", "amount": 50_000, "reference": "first"}).Want(201)
	s.Post("/sandbox/pay", JSON{"paymentId": topUp.Text("id")}).Want(200)
	s.Tick()

	first := budi.Post("/api/orders", request(JSON{"accountId": "budi", "maxPrice": price})).Want(201).Has(JSON{"isPreparing": false})
	s.sms(first, "0123")
	budi.Get(path(first)).Has(JSON{"code": "0123"})
	budi.Post(path(first)+"/complete", nil).Want(200).Has(JSON{"status": "completed"})
	second := budi.Post("/api/orders", request(JSON{"accountId": "budi"})).Want(201)
	s.Advance(2 * time.Minute)
	budi.Post(path(second)+"/cancel", nil).Want(200).Has(JSON{"status": "cancelled"})

	budi.Get("/api/accounts/budi/ledger").Has(JSON{
		"items.#": 5, "items.4.type": "topup", "items.3.type": "hold", "items.2.type": "capture", "items.1.type": "hold",
		"items.0.type": "release", "items.0.balanceAfter": 50_000 - price, "items.0.heldAfter": 0,
	})
	budi.Get("/api/orders").Has(JSON{"items.#": 2, "items.0.id": second.Text("id"), "items.1.id": first.Text("id")})
	s.wantSold("finished", "cancelled")
	s.wantVerified()
}

func TestACustomerTopsUpCompletesOneOrderAndCancelsAnother(t *testing.T) {
	inBothDialects(t, func(_ *testing.T, s *shop) { tellTheWholeStory(s) })
}

func TestOrdersOnAWS(t *testing.T) {
	s := startWith(t, numbersim.HeroSMS, sandboxtest.Options{AWSEndpoint: awstest.Endpoint(t), AWSName: awstest.Name(t)})
	tellTheWholeStory(s)
	lost := s.orderDuring("drop-reply")
	s.pass(5 * time.Second)
	s.stored(lost).Has(JSON{"isPreparing": false})
	s.pass(18 * time.Minute)
	s.stored(lost).Has(JSON{"status": "expired"})
	s.wantMoney(0, 0)
}

func TestCompletePressedEightTimesAtOnceCapturesOnce(t *testing.T) {
	s := start(t)
	o, instance := s.order(), s.clients()
	s.sms(o, "1234")
	s.read(o)
	for _, reply := range s.wantAtOnce(8, func(i int) Response { return instance(i).Post(path(o)+"/complete", nil) }, map[int]int{200: 8}) {
		reply.Has(JSON{"status": "completed"})
	}
	s.wantMoney(price, 0)
	s.wantEvents("order.completed", 1)
	s.wantCalls("setStatus", 1)
	s.wantSold("finished")
}

func TestCompleteRacingTheDeadlineCapturesOnce(t *testing.T) {
	const rounds = 10
	s := start(t)
	other := s.Another()
	for range rounds {
		o := s.order()
		s.sms(o, "1234")
		s.read(o)
		s.Advance(18*time.Minute - time.Second)
		s.wantAtOnce(2, func(i int) Response {
			s.Post("/sandbox/clock", JSON{"advanceSeconds": 1})
			if i == 0 {
				return s.Post("/sandbox/tick", nil)
			}
			return other.Post(path(o)+"/complete", nil)
		}, map[int]int{200: 2})
	}
	s.wantMoney(rounds*price, 0)
	s.wantEvents("order.completed", rounds)
}

func TestOnlyAnOrderWithItsSMSCompletes(t *testing.T) {
	s := start(t)
	for _, o := range []Response{s.order(), s.orderDuring("sold-out"), s.orderDuring("down")} {
		s.Post(path(o)+"/complete", nil).WantError(409, "NOT_COMPLETABLE")
	}
	s.wantMoney(0, 2*price)
}

func TestCompleteNeedsNoProviderAndTheNumberIsClosedLater(t *testing.T) {
	s := start(t)
	o := s.order()
	s.sms(o, "1234")
	s.read(o)
	s.Fault("numbers", "down")
	s.Post(path(o)+"/complete", nil).Want(200).Has(JSON{"status": "completed"})
	s.wantMoney(price, 0)
	s.wantSold("received")

	s.Fault("numbers", "none")
	s.pass(30 * time.Second)
	s.wantSold("finished")
	s.pass(time.Minute) // in which the provider is seen to be back
	if calls := s.CallsDuring(func() { s.pass(time.Hour) }); calls.Numbers != 0 {
		t.Errorf("the ended order caused %d more calls", calls.Numbers)
	}
}

func TestWithNoReaderTheDeadlineEndsEveryOrder(t *testing.T) {
	for name, wait := range map[string]time.Duration{"on time": 18 * time.Minute, "after the provider's own": 3 * time.Hour} {
		t.Run(name, func(t *testing.T) {
			inBothDialects(t, func(_ *testing.T, s *shop) {
				silent, answered := s.order(), s.order()
				s.sms(answered, "007700")
				s.pass(wait)
				s.stored(silent).Has(JSON{"status": "expired"})
				s.stored(answered).Has(JSON{"status": "completed", "code": "007700"})
				s.wantMoney(price, 0)
				s.wantSold("cancelled", "finished")
			})
		})
	}
}

func TestTheDeadlineDoesNotWaitForTheMinuteSchedule(t *testing.T) {
	s := start(t)
	o := s.order()
	s.Advance(9 * time.Minute)
	s.RunSchedule()
	s.Advance(9*time.Minute - time.Second)
	s.stored(o).Has(JSON{"status": "waiting"})
	s.Advance(time.Second)
	s.stored(o).Has(JSON{"status": "expired"})
	s.wantSold("cancelled")
}

func TestAnOutageAtTheDeadlineReleasesNothingUntilTheProviderConfirms(t *testing.T) {
	inBothDialects(t, func(_ *testing.T, s *shop) {
		silent, answered := s.order(), s.order()
		s.sms(answered, "1234")
		s.Fault("numbers", "garbage")
		for range 3 {
			s.pass(18 * time.Minute)
			s.read(silent).Has(JSON{"status": "waiting"})
			s.wantMoney(0, 2*price)
		}
		s.Get("/api/orders?unresolved=true").Has(JSON{"items.#": 2})

		s.Restart()
		s.Fault("numbers", "none")
		s.pass(30 * time.Second)
		s.stored(silent).Has(JSON{"status": "expired"})
		s.stored(answered).Has(JSON{"status": "completed"})
		s.wantMoney(price, 0)
		s.Get("/api/orders?unresolved=true").Has(JSON{"items.#": 0})
	})
}

func TestTheReportKeepsTheRateOfEachQuote(t *testing.T) {
	s := start(t)
	complete := func(o Response) {
		s.sms(o, "1234")
		s.Post(path(o)+"/complete", nil).Want(200)
	}
	early := s.order()
	s.Patch("/api/settings", JSON{"rupiahPerUsd": 20_000, "markupPercent": 10}).Want(200)
	complete(early)
	complete(s.order())
	s.order()
	s.pass(14 * time.Hour) // to midnight in Jakarta
	complete(s.order())

	s.Get("/api/reports/daily?from=2026-03-13").Has(JSON{
		"items.1.orders.completed": 2, "items.1.orders.price": price + 5500, "items.1.orders.cost": cost + 5000, "items.1.orders.margin": price - cost + 500,
		"items.0.orders.completed": 1, "items.0.orders.price": 5500, "items.0.orders.cost": 5000, "items.0.orders.margin": 500, "items.0.sales": 5500,
	})
}
