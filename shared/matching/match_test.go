package matching_test

import (
	"testing"
	"time"

	"lunas/shared/sandbox/feedsim"
	"lunas/shared/sandbox/shoptest"
)

func TestOnlyAStatusKnownNotToBeMoneyKeepsARowFromSettling(t *testing.T) {
	t.Parallel()
	shoptest.OnEachProvider(t, func(_ *testing.T, s shoptest.Shop) {
		for _, tt := range []struct {
			row             J
			status, outcome string
		}{
			{J{"status": "failed"}, "PENDING", "ignored"},
			{J{"status": "pending"}, "PENDING", "ignored"},
			{J{"status": "refunded"}, "PENDING", "refunded"},
			{J{"status": ""}, "PAID", "settled"},
			{J{"status": "BRAND_NEW"}, "PAID", "settled"},
			{J{"rawTime": "kemarin sore"}, "PAID", "settled"},
			{J{"rawTime": ""}, "PAID", "settled"},
		} {
			p := s.Charge(12_000)
			s.Feed(p.Total, tt.row)
			s.Tick()
			p.Is(tt.status)
			s.Rows("amount=" + p.Is(tt.status).Text("totalAmount")).Has(J{"items.#": 1, "items.0.outcome": tt.outcome})
		}
	})
}

func TestAPendingRowSettlesWhenItSucceedsButNotAPaymentMadeSince(t *testing.T) {
	t.Parallel()
	shoptest.OnEachProvider(t, func(_ *testing.T, s shoptest.Shop) {
		earlier := s.Charge(4000)
		s.Feed(4001, J{"id": "101", "status": "pending"})
		s.Feed(4002, J{"id": "102", "status": "pending"})
		s.Tick()
		later := s.Charge(4000).WantTotal(4002)
		s.Feed(4001, J{"id": "101"})
		s.Feed(4002, J{"id": "102"})
		s.Tick()
		earlier.Is("PAID")
		later.Is("PENDING")
		s.Rows("amount=4002").Has(J{"items.0.outcome": "unmatched"})
	})
}

func TestARowSettlesOnlyWithinTheWindow(t *testing.T) {
	t.Parallel()
	for secondsFromCreation, want := range map[int]string{-61: "unmatched", -60: "settled", 360: "settled", 361: "late"} {
		s := shoptest.Open(shoptest.Start(t), "push")
		p := s.Charge(6000)
		s.Change(J{"settings": J{"clockSkewSeconds": 5}}) // too late for this payment
		s.Push(J{"amount": p.Total, "time": s.Now().Add(time.Duration(secondsFromCreation) * time.Second)})
		s.Rows("").Has(J{"items.0.outcome": want})
	}
}

func TestMoneyOfAnotherMerchantOrCurrencySettlesNothing(t *testing.T) {
	t.Parallel()
	shoptest.OnEachProvider(t, func(t *testing.T, s shoptest.Shop) {
		p := s.Charge(9000)
		neighbour := shoptest.Open(s.Lunas, s.Provider)
		neighbour.Charge(100)
		neighbour.Feed(p.Total)
		s.Tick()
		s.Rows("").Has(J{"items.#": 0})
		neighbour.Rows("").Has(J{"items.0.outcome": "unmatched"})

		if s.Provider == "gopay" { // Shopee's rows name no currency
			sale := feedsim.Sale{Provider: "gopay", MerchantID: s.MerchantID, Amount: p.Total, Status: "success", Currency: "USD"}
			if _, err := s.Sandbox.Feeds.Add(t.Context(), sale); err != nil {
				t.Fatal(err)
			}
			s.Tick()
			s.Rows("").Has(J{"items.0.outcome": "ignored", "items.0.currency": "USD"})
		}
		p.Is("PENDING")
	})
}

func TestARefundIsFlaggedOnceAndThePaymentStaysPaid(t *testing.T) {
	t.Parallel()
	shoptest.OnEachProvider(t, func(_ *testing.T, s shoptest.Shop) {
		p := s.Charge(9000)
		for _, status := range []string{"success", "failed", "refunded", "refunded", "success"} {
			s.Feed(p.Total, J{"id": "7", "status": status})
			s.After(time.Minute)
		}
		p.Is("PAID")
		s.Rows("").Has(J{"items.#": 1, "items.0.outcome": "refunded", "items.0.paymentId": p.ID})
		s.WantEvents("transaction.refunded", 1)
	})
}

func TestAnOldRowNamesThePaymentThatHeldItsTotalThen(t *testing.T) {
	t.Parallel()
	s := shoptest.Open(shoptest.Start(t), "push")
	var holders []shoptest.Payment
	began := s.Now()
	for range 3 {
		holders = append(holders, s.Charge(2000).WantTotal(2001))
		s.After(7 * time.Minute)
		s.Advance(72 * time.Hour)
	}
	s.Push(J{"amount": 2001, "time": began.Add(time.Hour)}, J{"amount": 2001, "time": began.Add(30 * time.Hour)}, J{"amount": 2001, "time": began.Add(73 * time.Hour)})
	s.Rows("").Has(J{
		"items.2.outcome": "late", "items.2.paymentId": holders[0].ID,
		"items.1.outcome": "unmatched", "items.1.paymentId": nil,
		"items.0.outcome": "late", "items.0.paymentId": holders[1].ID,
	})
}

func TestSettleLatePaysOnlyAnExpiredPaymentThatAloneHeldItsTotal(t *testing.T) {
	t.Parallel()
	s := shoptest.Open(shoptest.Start(t), "push", J{"settings": J{"settleLate": true, "reuseAfterSeconds": 0}})
	s.Charge(3000).Cancel().Want(200)
	s.Advance(5 * time.Minute)
	second, alone, cancelled := s.Charge(3000).WantTotal(3001), s.Charge(4000), s.Charge(5000)
	cancelled.Cancel().Want(200)
	s.After(time.Hour)
	for _, p := range []shoptest.Payment{second, alone, cancelled} {
		p.Pay()
	}
	s.Drain()
	alone.Is("PAID")
	second.Is("EXPIRED")
	cancelled.Is("CANCELLED")
}
