package uniqueamount_test

import (
	"testing"
	"time"

	"lunas/shared/sandbox/sandboxtest"
	"lunas/shared/sandbox/shoptest"
)

func TestTwoInstancesNeverIssueTheSameTotal(t *testing.T) {
	t.Parallel()
	one := shoptest.Open(shoptest.Patient(t), "gopay")
	two := one
	two.Lunas = one.Another()
	totals := map[int64]bool{}
	for _, reply := range sandboxtest.AtOnce(120, func(i int) sandboxtest.Response { return []shoptest.Shop{one, two}[i%2].Ask(3499 + int64(i%3)) }) {
		totals[reply.Want(201).Int("totalAmount")] = true
	}
	if len(totals) != 120 {
		t.Errorf("120 payments got %d totals", len(totals))
	}
}

func TestTheThousandthLivePaymentAtOnePriceIsRefused(t *testing.T) {
	t.Parallel()
	s := shoptest.Open(shoptest.Patient(t), "push")
	var last []sandboxtest.Response
	for range 111 {
		last = sandboxtest.AtOnce(9, func(int) sandboxtest.Response { return s.Ask(20_000) })
	}
	for _, reply := range last {
		if total := reply.Want(201).Int("totalAmount"); total%100 != 0 {
			t.Errorf("%d was issued after a round total", total)
		}
	}
	for range 2 {
		s.Ask(20_000, J{"reference": "one too many"}).WantError(409, "NO_FREE_AMOUNT")
	}
	s.WantEvents("payment.failed", 1)
	s.Charge(20_001).WantTotal(21_000)
}

func TestAWalkInBuyersRoundAmountSettlesNothing(t *testing.T) {
	t.Parallel()
	s := shoptest.Open(shoptest.Start(t), "gopay")
	p := s.Charge(49_999).WantTotal(50_001)
	s.Feed(50_000)
	s.Tick()
	p.Is("PENDING")
	s.Rows("").Has(J{"items.0.outcome": "unmatched", "items.0.paymentId": nil})
}

func TestAnOldScreenshotDoesNotPayAStrangersOrder(t *testing.T) {
	t.Parallel()
	shoptest.OnEachProvider(t, func(_ *testing.T, s shoptest.Shop) {
		abandoned := s.Charge(15_000)
		s.After(6*time.Minute + time.Second)
		abandoned.Is("EXPIRED")
		s.After(9 * time.Minute)
		strangers := s.Charge(15_000).WantTotal(15_002)
		abandoned.Pay()
		s.Tick()
		strangers.Is("PENDING")
		abandoned.Is("EXPIRED")
		s.Rows("").Has(J{"items.0.outcome": "late", "items.0.paymentId": abandoned.ID})
		s.WantEvents("transaction.late", 1)
		s.WantEvents("payment.expired", 1)
	})
}

func TestPayingTwiceDoesNotPayAStrangersOrder(t *testing.T) {
	t.Parallel()
	shoptest.OnEachProvider(t, func(_ *testing.T, s shoptest.Shop) {
		first := s.Charge(15_000)
		first.Pay()
		s.Tick()
		s.After(10 * time.Minute)
		strangers := s.Charge(15_000).WantTotal(15_002)
		first.Pay()
		s.Tick()
		strangers.Is("PENDING")
		s.Rows("outcome=duplicate").Has(J{"items.#": 1, "items.0.paymentId": first.ID})
		s.WantEvents("transaction.duplicate", 1)
	})
}

func TestATotalComesBackOnlyAfterItsQuarantineAndRest(t *testing.T) {
	t.Parallel()
	tests := []struct {
		name  string
		reuse int
		paid  bool
		free  time.Duration
	}{
		{"paid rests a day", 86_400, true, 24 * time.Hour},
		{"paid rests less if told to", 600, true, 10 * time.Minute},
		{"cancelled rests a day from its expiry", 86_400, false, 24*time.Hour + 5*time.Minute},
		{"a short rest still outlasts the window", 1, false, 6 * time.Minute},
		{"without rest, paid has its quarantine", 0, true, 2 * time.Minute},
		{"without rest, cancelled has its quarantine", 0, false, 2 * time.Minute},
	}
	for _, tt := range tests {
		t.Run(tt.name, func(t *testing.T) {
			s := shoptest.Open(shoptest.Start(t), "push", J{"settings": J{"reuseAfterSeconds": tt.reuse}})
			if first := s.Charge(7000); tt.paid {
				first.Pay()
			} else {
				first.Cancel().Want(200)
			}
			s.Drain()
			s.Advance(tt.free - time.Second)
			s.Charge(7000).WantTotal(7002)
			s.Advance(time.Second)
			s.Charge(7000).WantTotal(7001)
		})
	}
}

func TestWhenTotalsRunShortTheLongestRestedGoesFirstAndTheRoundOneLast(t *testing.T) {
	t.Parallel()
	s := shoptest.Open(shoptest.Start(t), "push")
	const price = 9_999_996 // leaves four totals, the last of them round
	a, b, c := s.Charge(price), s.Charge(price), s.Charge(price)
	c.Cancel().Want(200)
	for _, p := range []shoptest.Payment{b, a} {
		s.Advance(time.Second)
		p.Pay()
		s.Drain()
	}
	s.Advance(3 * time.Minute)
	s.Charge(price).WantTotal(b.Total)
	s.Charge(price).WantTotal(a.Total)
	s.Charge(price).WantTotal(10_000_000)
	s.Ask(price).WantError(409, "NO_FREE_AMOUNT") // c's QR is still good
	s.Advance(3 * time.Minute)
	s.Charge(price).WantTotal(c.Total)
}

func TestAnOldTransferPaysNoNewOrderAfterARestart(t *testing.T) {
	t.Parallel()
	s := shoptest.Open(shoptest.Start(t), "gopay", J{"settings": J{"reuseAfterSeconds": 0}})
	old := s.Charge(30_000)
	old.Pay()
	s.Tick()
	s.Advance(2 * time.Minute)
	s.Restart()
	s.Change(J{"settings": J{"clockSkewSeconds": 600}}) // the new window would reach the old row

	fresh := s.Charge(30_000).WantTotal(old.Total)
	s.Another().Tick()
	s.Feed(old.Total, J{"secondsAgo": 90}) // and the old buyer's second try shows only now
	s.Tick()
	fresh.Is("PENDING")
	s.Rows("outcome=duplicate").Has(J{"items.#": 1, "items.0.paymentId": old.ID})
}

func TestWithoutSkewATotalIsNotReissuedWithinTheSecond(t *testing.T) {
	t.Parallel()
	s := shoptest.Open(shoptest.Start(t), "gopay", J{"settings": J{"clockSkewSeconds": 0, "reuseAfterSeconds": 0}})
	s.Advance(200 * time.Millisecond)
	s.Charge(25_000).Cancel().Want(200)
	s.Advance(100 * time.Millisecond)
	p := s.Charge(25_000).WantTotal(25_002)
	p.Pay()
	s.Tick()
	p.Is("PAID")
}
