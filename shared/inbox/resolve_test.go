package inbox_test

import (
	"testing"
	"time"

	"lunas/shared/sandbox/sandboxtest"
	"lunas/shared/sandbox/shoptest"
)

func TestAPaymentMadeWithoutItsSuffixIsSuggestedAndMatchedByHand(t *testing.T) {
	t.Parallel()
	s := shoptest.Open(shoptest.Start(t), "push")
	meant, near := s.Charge(25_000), s.Charge(25_500)
	s.Charge(90_000)
	s.After(10 * time.Minute)
	row := s.Stray(25_000)
	s.Get(row).Has(J{
		"suggestions.#": 2, "suggestions.0.reason": "price", "suggestions.0.payment.id": meant.ID,
		"suggestions.1.reason": "near", "suggestions.1.payment.id": near.ID,
	})

	clerk := s.KeyFor(J{"name": "back office", "role": "server"})
	for range 2 {
		clerk.Post(row+"/resolve", J{"paymentId": meant.ID, "note": "showed the receipt"}).Want(200).Has(J{
			"outcome": "settled", "paymentId": meant.ID, "resolution.keyName": "back office", "resolution.note": "showed the receipt",
		})
	}
	meant.Is("PAID").Has(J{"paidAmount": 25_000, "totalAmount": 25_001})
	s.WantEvents("payment.paid", 1)
	s.Get(row).Has(J{"suggestions.#": 0})
}

func TestResolvingRefusesWhatWouldMoveMoneyTwiceOrShort(t *testing.T) {
	t.Parallel()
	s := shoptest.Open(shoptest.Start(t), "push")
	p, elsewhere := s.Charge(10_000), shoptest.Open(s.Lunas, "push").Charge(100)
	short, other := s.Stray(9000)+"/resolve", s.Stray(10_500)+"/resolve"

	s.Post(short, J{}).WantError(422, "INVALID")
	s.Post(short, J{"paymentId": p.ID, "dismiss": true}).WantError(422, "INVALID")
	s.Post(short, J{"paymentId": elsewhere.ID}).WantError(422, "INVALID")
	s.Post(short, J{"paymentId": "pay_none"}).WantError(404, "NOT_FOUND")
	s.Post(short, J{"paymentId": p.ID}).WantError(409, "UNDERPAID")
	s.Post(short, J{"paymentId": p.ID, "acceptShort": true}).Want(200)
	p.Is("PAID").Has(J{"paidAmount": 9000})

	s.Post(other, J{"paymentId": p.ID}).WantError(409, "ALREADY_PAID")
	s.Post(short, J{"dismiss": true}).WantError(409, "ALREADY_USED")
	s.Post(other, J{"dismiss": true}).Want(200).Has(J{"outcome": "dismissed"})
	s.Post(other, J{"paymentId": s.Charge(10_000).ID}).WantError(409, "ALREADY_USED")
}

func TestOfTwoPeopleWhoResolveOneRowAtOnceOneWins(t *testing.T) {
	t.Parallel()
	s := shoptest.Open(shoptest.Start(t), "push")
	for round := range int64(10) {
		rivals := []shoptest.Payment{s.Charge(1000), s.Charge(1000)}
		row := s.Stray(1500 + round)
		replies := sandboxtest.AtOnce(2, func(i int) sandboxtest.Response { return s.Post(row+"/resolve", J{"paymentId": rivals[i].ID}) })
		winner := 0
		if replies[1].Status == 200 {
			winner = 1
		}
		replies[winner].Want(200)
		replies[1-winner].WantError(409, "ALREADY_USED")
		rivals[winner].Is("PAID")
		rivals[1-winner].Is("PENDING")
	}
}

func TestMoneyFarAboveThePriceIsOwedToTheBuyerAndIsNoSuffix(t *testing.T) {
	t.Parallel()
	s := shoptest.Open(shoptest.Start(t), "push")
	over, within := s.Charge(50_000), s.Charge(50_000)
	s.Post(s.Stray(50_999)+"/resolve", J{"paymentId": within.ID}).Want(200).Has(J{"suffix": 999, "excess": 0})
	s.Post(s.Stray(51_000)+"/resolve", J{"paymentId": over.ID}).WantError(409, "OVERPAID")
	s.Post(s.Stray(500_001)+"/resolve", J{"paymentId": over.ID, "acceptOver": true}).Want(200).Has(J{"suffix": 0, "excess": 450_001})
	s.Get("/api/reports/daily").Want(200).Has(J{"items.0.qris.takings.amount": 100_999, "items.0.qris.suffixes": 999, "items.0.qris.excess": 450_001})
}

func TestATotalWithTwoDigitsSwappedIsSuggested(t *testing.T) {
	t.Parallel()
	s := shoptest.Open(shoptest.Start(t), "push")
	p := s.Charge(75_000)
	for amount, want := range map[int64]int{57_001: 1, 15_007: 1, 57_010: 0, 7501: 0, 570_010: 0} {
		row := s.Get(s.Stray(amount)).Has(J{"suggestions.#": want})
		if want > 0 {
			row.Has(J{"suggestions.0.reason": "swapped", "suggestions.0.payment.id": p.ID})
		}
	}
}
