package uniqueamount_test

import (
	"context"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"lunas/shared/app/local"
	"lunas/shared/platform/table"
	"lunas/shared/sandbox/sandboxtest"
	"lunas/shared/sandbox/shoptest"
	"lunas/shared/uniqueamount"
)

func TestPayingASavedQRAgainHoursLaterPaysNoStrangersOrder(t *testing.T) {
	t.Parallel()
	for _, later := range []time.Duration{61 * time.Minute, 23 * time.Hour} {
		s := shoptest.Open(shoptest.Start(t), "push")
		first := s.Charge(15_000)
		s.Push(J{"id": "once", "amount": first.Total})
		s.After(later)
		strangers := s.Charge(15_000).WantTotal(15_002)
		s.Push(J{"id": "again", "amount": first.Total})
		strangers.Is("PENDING")
		s.Rows("outcome=duplicate").Has(J{"items.#": 1, "items.0.paymentId": first.ID})
	}
}

func isShort(s shoptest.Shop) bool {
	s.RunSchedule()
	found, err := s.App.Problems.Of(s.T.Context(), uniqueamount.TotalsShort)
	if err != nil {
		s.T.Fatal(err)
	}
	return len(found) == 1 && found[0].Subject == s.ID
}

func TestWhenTotalsAreShortPaidOnesGoFirstAndTheMerchantIsTold(t *testing.T) {
	t.Parallel()
	s := shoptest.Open(shoptest.Start(t), "push", J{"settings": J{"suffix": "subtract"}})
	abandoned := s.Charge(3)
	s.After(time.Hour)
	paid := s.Charge(3)
	paid.Pay()
	s.After(10 * time.Minute)
	if isShort(s) {
		t.Error("totals are called short before any was reused")
	}
	s.Charge(3).WantTotal(paid.Total)
	s.Charge(3).WantTotal(abandoned.Total)
	if !isShort(s) {
		t.Error("the merchant was not told")
	}
	s.After(24 * time.Hour)
	if isShort(s) {
		t.Error("the problem outlasts a day without a shortage")
	}
}

// slotCounter counts the slots that queries return.
type slotCounter struct {
	table.Engine
	slots atomic.Int64
}

func (e *slotCounter) Query(ctx context.Context, r table.Range) ([]table.Item, error) {
	found, err := e.Engine.Query(ctx, r)
	if strings.HasPrefix(r.PK, "slots#") {
		e.slots.Add(int64(len(found)))
	}
	return found, err
}

func TestAChoiceAmongHundredsOfRestingTotalsIsRightAndReadsFewOfThem(t *testing.T) {
	t.Parallel()
	const price = 20_000
	tests := []struct {
		name    string
		resting int64
		ended   func(suffix int64) (ago time.Duration, paid bool)
		want    []int64 // suffixes
	}{
		{"the first that was never used", 700, func(int64) (time.Duration, bool) { return time.Hour, true }, []int64{701, 702, 703, 704}},
		{"those that come free, as they do", 700, func(suffix int64) (time.Duration, bool) {
			freeIn := map[int64]time.Duration{650: 90 * time.Second, 310: 150 * time.Second}
			if in, soon := freeIn[suffix]; soon {
				return 24*time.Hour - in, true
			}
			return time.Hour, true
		}, []int64{701, 702, 650, 310}},
		{"paid and longest rested, if none is free", 999, func(suffix int64) (time.Duration, bool) {
			return time.Hour + time.Duration(suffix)*time.Second, suffix <= 521
		}, []int64{521, 520, 519, 518}},
	}
	for _, tt := range tests {
		t.Run(tt.name, func(t *testing.T) {
			var engine slotCounter
			s := shoptest.Open(sandboxtest.Start(t, sandboxtest.Options{
				Storage: func(storage *local.Storage) { engine.Engine, storage.Table = storage.Table, &engine },
			}), "push")
			var writes []table.Write
			for suffix := int64(1); suffix <= tt.resting; suffix++ {
				ago, paid := tt.ended(suffix)
				at := s.Now().Add(-ago)
				writes = append(writes, table.Put(&uniqueamount.Slot{ScopeID: s.ID, Total: price + suffix, PaymentID: "pay_earlier", OpensAt: at, ExpiresAt: at, LeftAt: at, Paid: paid}))
				if len(writes) == table.MaxCommitItems || suffix == tt.resting {
					if err := s.App.Table.Commit(t.Context(), writes...); err != nil {
						t.Fatal(err)
					}
					writes = nil
				}
			}
			for i, suffix := range tt.want {
				engine.slots.Store(0)
				s.Charge(price).WantTotal(price + suffix)
				if read := engine.slots.Load(); i > 0 && read > 120 {
					t.Errorf("choice %d read %d slots", i, read)
				}
				s.Advance(time.Minute)
			}
		})
	}
}

func TestASubtractedSuffixIsADiscountOnASaleAtTheFullPrice(t *testing.T) {
	t.Parallel()
	s := shoptest.Open(shoptest.Start(t), "push", J{"settings": J{"suffix": "subtract"}})
	matched, byHand, short := s.Charge(100_000).WantTotal(99_999), s.Charge(100_000).WantTotal(99_998), s.Charge(100_000).WantTotal(99_997)
	s.Push(J{"amount": matched.Total})
	matched.Is("PAID").Has(J{"uniqueOffset": -1, "paidAmount": 99_999})

	byHand.Cancel().Want(200)
	s.Post(s.Stray(byHand.Total)+"/resolve", J{"paymentId": byHand.ID}).Want(200).Has(J{"suffix": -2, "excess": 0})
	row := s.Stray(99_000)
	s.Post(row+"/resolve", J{"paymentId": short.ID}).WantError(409, "UNDERPAID")
	s.Post(row+"/resolve", J{"paymentId": short.ID, "acceptShort": true}).Want(200).Has(J{"suffix": 0})

	s.Post("/api/accounts", J{"id": "ani"}).Want(201)
	s.Post("/api/topups", J{"accountId": "ani", "amount": 50_000, "reference": "t", "scopeId": s.ID}).Want(201).Has(J{"totalAmount": 49_999})
	s.Push(J{"amount": 49_999})
	s.Get("/api/accounts/ani").Has(J{"balance": 50_000})

	s.Get("/api/reports/daily?from=2026-03-13&to=2026-03-13").Want(200).Has(J{
		"items.0.sales": 299_000, "items.0.qris.suffixes": -4, "items.0.qris.takings.amount": 348_996, "items.0.wallet.topUps": 50_000,
	})
}

func TestASubtractedSuffixLeavesAtLeastOneRupiah(t *testing.T) {
	t.Parallel()
	s := shoptest.Open(shoptest.Start(t), "push", J{"settings": J{"suffix": "subtract"}})
	s.Charge(2).WantTotal(1)
	s.Ask(2).WantError(409, "NO_FREE_AMOUNT")
	s.Ask(1).WantError(409, "NO_FREE_AMOUNT")
	s.Change(J{"settings": J{"suffix": "add"}})
	s.Charge(1).WantTotal(2)
}

func TestAPaymentIssuedUnderAClockAMonthAheadCanBePaidAndExpires(t *testing.T) {
	t.Parallel()
	for _, provider := range []string{"push", "gopay"} {
		var clock sandboxtest.WrongClock
		s := shoptest.Open(sandboxtest.Start(t, sandboxtest.Options{Clock: clock.Now}), provider)
		clock.SetAhead(30 * 24 * time.Hour)
		paid, abandoned := s.Charge(25_000), s.Charge(25_000)
		clock.SetAhead(0)
		s.RunSchedule()
		paid.Pay()
		s.After(7 * time.Minute)
		paid.Is("PAID")
		abandoned.Is("EXPIRED")
		s.After(24 * time.Hour)
		s.Charge(25_000).WantTotal(25_001)
		s.Charge(25_000).WantTotal(25_002)
	}
}

func TestATotalThatEndedUnderAClockAMonthAheadRestsADayFromItsCorrection(t *testing.T) {
	t.Parallel()
	const month = 30 * 24 * time.Hour
	var clock sandboxtest.WrongClock
	s := shoptest.Open(sandboxtest.Start(t, sandboxtest.Options{Clock: clock.Now}), "push")
	issuedBefore := s.Charge(25_000)
	clock.SetAhead(month)
	paid, abandoned := s.Charge(25_000), s.Charge(70_000)
	s.Push(shoptest.J{"id": "ahead", "amount": paid.Total})
	s.After(7 * time.Minute)
	paid.Is("PAID")
	issuedBefore.Is("EXPIRED")
	abandoned.Is("EXPIRED")
	clock.SetAhead(0)
	s.Charge(25_000).WantTotal(25_003).Cancel().Want(200) // a later ending must not hide the others
	s.After(time.Minute)
	s.Delete("/api/scopes/"+s.ID).WantError(409, "SCOPE_IN_USE")

	s.After(25 * time.Hour)
	for _, total := range []int64{25_001, 25_002} {
		p := s.Charge(25_000).WantTotal(total)
		s.Push(shoptest.J{"id": p.ID, "amount": total})
		p.Is("PAID")
	}

	s.After(month - 25*time.Hour - 6*time.Minute) // into the window that the wrong clock gave
	s.Push(shoptest.J{"id": "walk-in", "amount": abandoned.Total})
	abandoned.Is("EXPIRED")
	s.Delete("/api/scopes/" + s.ID).Want(204)
}
