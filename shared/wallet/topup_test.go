package wallet_test

import (
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"lunas/shared/app"
	"lunas/shared/platform/table"
	"lunas/shared/sandbox"
	"lunas/shared/sandbox/sandboxtest"
	"lunas/shared/wallet"
)

// expireTopUps lets every open top-up end unpaid.
func (s shop) expireTopUps() {
	s.Advance(7 * time.Minute)
	s.Tick()
}

func (s shop) wantTopUp(topUp Response, status string) {
	s.T.Helper()
	s.Get("/api/topups/" + topUp.Text("id")).Want(200).Has(JSON{"status": status})
}

func TestATopUpSeenTwiceAndAcrossARestartCreditsWhatWasAskedOnceOnEmbeddedAndAWS(t *testing.T) {
	onBothEngines(t, func(t *testing.T, s shop) {
		s.open("sari", 0)
		topUp := s.topUp("sari", 50_000, "first").Want(201).Has(JSON{"accountId": "sari", "status": "PENDING", "totalAmount": 50_001})
		s.wantMoney("sari", 0, 0)

		s.pay(topUp)
		s.Tick()
		s.Restart()
		s.Tick()
		s.pay(topUp) // a second payment of the same total waits in the inbox

		s.topUp("sari", 50_000, "first").Want(200).Has(JSON{"id": topUp.Text("id"), "status": "PAID", "paidAmount": 50_001})
		s.wantMoney("sari", 50_000, 0)
		s.wantLedger("sari", "topup 50000")
		events := s.Events("wallet.credited")
		if len(events) != 1 {
			t.Fatalf("got %d events, want 1", len(events))
		}
		var credit wallet.Credit
		s.must(json.Unmarshal(events[0].Data, &credit))
		if credit.ID != topUp.Text("id") || credit.AccountID != "sari" || credit.Amount != 50_000 || credit.BalanceAfter != 50_000 {
			t.Errorf("the event is %s", events[0].Data)
		}
	})
}

func TestATopUpIsPaidAndCreditedTogetherOrNotAtAll(t *testing.T) {
	for _, applied := range []bool{false, true} {
		t.Run(fmt.Sprint("applied=", applied), func(t *testing.T) {
			var tamper sandboxtest.Tamper
			impatient := func(a *app.App) { a.Writer.Wait = 500 * time.Millisecond }
			s := startWith(t, sandboxtest.Options{Storage: tamper.Wrap, App: impatient})
			s.open("sari", 0)
			topUp := s.topUp("sari", 50_000, "first")
			s.Drain()
			tamper.OnCommit(func(changes []table.Change, apply func() error) error {
				if !slices.ContainsFunc(changes, func(c table.Change) bool { return c.Item.SK == "account" }) {
					return apply()
				}
				if applied {
					_ = apply()
				}
				return errors.New("the writer died")
			})
			s.pay(topUp)
			s.wantTopUp(topUp, map[bool]string{false: "PENDING", true: "PAID"}[applied])
			s.wantMoney("sari", map[bool]int64{true: 50_000}[applied], 0)

			tamper.OnCommit(nil)
			s.Advance(time.Minute)
			s.Tick()
			s.wantTopUp(topUp, "PAID")
			s.wantLedger("sari", "topup 50000")
		})
	}
}

func TestATopUpIsCreditedWhileItsAccountIsBusy(t *testing.T) {
	s := start(t)
	s.open("sari", 1_000_000)
	topUp := s.topUp("sari", 50_000, "first").Want(201)
	var (
		credited atomic.Bool
		busy     sync.WaitGroup
	)
	defer busy.Wait()
	defer credited.Store(true)
	for worker := range 16 {
		busy.Go(func() {
			for i := 0; i < 2000 && !credited.Load(); i++ {
				s.hold("sari", 1, fmt.Sprint(worker, "-", i))
			}
		})
	}
	s.pay(topUp)
	s.Get(path("sari")).Has(JSON{"balance": 1_050_000})
	s.wantVerified()
}

func TestMoneyThatAPersonAppliesCreditsNoMoreThanCameOrWasAsked(t *testing.T) {
	tests := []struct {
		name         string
		paid, credit int64
		expired      bool
	}{
		{"late and exact", 50_001, 50_000, true},
		{"late and short", 45_000, 45_000, true},
		{"short while pending", 45_000, 45_000, false},
		{"too much", 60_000, 50_000, false},
	}
	for _, tt := range tests {
		t.Run(tt.name, func(t *testing.T) {
			s := start(t)
			s.Patch("/api/settings", JSON{"maxOpenTopups": 1, "maxUnpaidTopupsPerDay": 2}).Want(200)
			s.open("sari", 0)
			topUp := s.topUp("sari", 50_000, "first").Want(201)
			if tt.expired {
				s.expireTopUps()
				s.wantTopUp(topUp, "EXPIRED")
			}
			s.Post("/sandbox/feed", JSON{"scopeId": sandbox.DemoScope, "amount": tt.paid}).Want(200)
			s.Tick()
			s.wantMoney("sari", 0, 0)

			row := s.Get("/api/transactions").Want(200).Text("items.0.id")
			s.Post("/api/transactions/"+row+"/resolve", JSON{"paymentId": topUp.Text("id"), "acceptShort": true, "acceptOver": true}).Want(200)
			s.wantLedger("sari", fmt.Sprint("topup ", tt.credit))

			// It left the open ones once, and no longer counts as unpaid.
			s.topUp("sari", 10_000, "second").Want(201)
			s.topUp("sari", 10_000, "third").WantError(429, "LIMIT_REACHED")
			s.expireTopUps()
			s.topUp("sari", 10_000, "third").Want(201)
		})
	}
}

func TestATopUpCannotPassForAnInvoice(t *testing.T) {
	s := start(t)
	s.open("sari", 0)
	s.open("budi", 0)
	topUp := s.topUp("sari", 10_000, "INV-1").Want(201)
	s.pay(topUp)
	s.topUp("budi", 10_000, "INV-1").Want(201)

	s.Get("/api/payments").Want(200).Has(JSON{"items.#": 0})
	s.Get("/api/payments?reference=INV-1").Want(200).Has(JSON{"items.#": 0})
	s.Get("/api/payments/"+topUp.Text("id")).WantError(404, "NOT_FOUND")
	if events := s.Events("payment.paid"); len(events) > 0 {
		t.Errorf("got %s", events[0].Data)
	}
	invoice := s.Post("/api/payments", JSON{"scopeId": sandbox.DemoScope, "amount": 10_000, "reference": "INV-1"}).Want(201)
	s.Get("/api/topups/"+invoice.Text("id")).WantError(404, "NOT_FOUND")
	s.Get("/api/topups").Want(200).Has(JSON{"items.#": 2})
	if rows := s.export("/api/topups?format=csv&accountId=sari"); len(rows) != 1 || rows[0]["accountId"] != "sari" || rows[0]["status"] != "PAID" {
		t.Errorf("got %v", rows)
	}
}

func TestOpenTopUpsAreLimitedEvenWhenTheyRace(t *testing.T) {
	s := start(t)
	s.open("sari", 0)
	s.open("budi", 0)
	all := s.instances(3)
	replies := sandboxtest.AtOnce(30, func(i int) Response { return all[i%3].topUp("sari", 10_000, fmt.Sprint(i)) })
	wantStatuses(t, replies, map[int]int{201: 5, 429: 25})
	s.Get("/api/topups?accountId=sari").Has(JSON{"items.#": 5})
	s.topUp("budi", 10_000, "first").Want(201)

	s.pay(replies[slices.IndexFunc(replies, func(r Response) bool { return r.Status == 201 })])
	wantStatuses(t, sandboxtest.AtOnce(12, func(i int) Response { return all[i%3].topUp("sari", 10_000, "twins") }), map[int]int{201: 1, 200: 11})
	s.topUp("sari", 10_000, "sixth").WantError(429, "LIMIT_REACHED")
}

func TestUnpaidTopUpsAreLimitedInAnyTwentyFourHours(t *testing.T) {
	s := start(t)
	s.Patch("/api/settings", JSON{"maxUnpaidTopupsPerDay": 2}).Want(200)
	s.open("sari", 0)
	for i := range 3 {
		s.pay(s.topUp("sari", 10_000, fmt.Sprint("paid-", i)).Want(201))
	}
	s.topUp("sari", 10_000, "a").Want(201)
	s.expireTopUps()
	s.topUp("sari", 10_000, "b").Want(201)
	s.expireTopUps()

	s.Advance(24*time.Hour - 14*time.Minute - time.Second)
	refusal := s.topUp("sari", 10_000, "c").WantError(429, "LIMIT_REACHED")
	if !strings.Contains(refusal.Text("message"), "maxUnpaidTopupsPerDay") {
		t.Errorf("got %s", refusal.Body)
	}
	s.Advance(time.Second)
	s.topUp("sari", 10_000, "c").Want(201)
	s.topUp("sari", 10_000, "d").WantError(429, "LIMIT_REACHED")
}

func TestATopUpThatGotNoTotalCountsAgainstNoLimit(t *testing.T) {
	s := start(t)
	s.Patch("/api/settings", JSON{"topupMax": 9_999_999, "maxOpenTopups": 2, "maxUnpaidTopupsPerDay": 2}).Want(200)
	s.open("sari", 0)
	s.topUp("sari", 9_999_999, "takes the only total").Want(201)
	s.topUp("sari", 9_999_999, "fails").WantError(409, "NO_FREE_AMOUNT")
	s.topUp("sari", 10_000, "fits").Want(201)
}

func TestNewSettingsBindNewTopUpsButNotRepeats(t *testing.T) {
	s := start(t)
	s.open("sari", 0)
	s.topUp("sari", 9_999, "first").WantError(422, "INVALID")
	s.topUp("sari", 2_000_001, "first").WantError(422, "INVALID")
	s.topUp("nobody", 10_000, "first").WantError(404, "NOT_FOUND")
	first := s.topUp("sari", 10_000, "first").Want(201)

	s.Patch("/api/settings", JSON{"topupMin": 20_000, "maxOpenTopups": 0, "topupScopeId": ""}).Want(200).Has(JSON{"topupScopeId": nil})
	s.topUp("sari", 10_000, "first").Want(200).Has(JSON{"id": first.Text("id")})
	s.topUp("sari", 20_000, "first").WantError(422, "REFERENCE_REUSED")
	s.topUp("sari", 20_000, "second").WantError(409, "NO_TOPUP_SCOPE")
}

func TestOnlyTheMerchantChoosesATopUpsStore(t *testing.T) {
	s := start(t)
	s.open("sari", 0)
	request := JSON{"accountId": "sari", "amount": 10_000, "reference": "first", "scopeId": s.pushScope()}
	s.customer("sari").Post("/api/topups", request).WantError(403, "FORBIDDEN")
	s.Post("/api/topups", request).Want(201).Has(JSON{"scopeId": request["scopeId"]})

	request["scopeId"] = sandbox.DemoScope
	s.Post("/api/topups", request).WantError(422, "REFERENCE_REUSED")
	request["scopeId"], request["reference"] = "scp_none", "second"
	s.Post("/api/topups", request).WantError(404, "NOT_FOUND")
}

func TestABlindStoreTakesNoTopUpAndCountsNone(t *testing.T) {
	s := start(t)
	s.Patch("/api/settings", JSON{"maxOpenTopups": 2}).Want(200)
	s.open("sari", 0)
	s.topUp("sari", 10_000, "first").Want(201)
	s.Fault("feed", "unauthorized")
	s.Tick()
	s.topUp("sari", 10_000, "second").WantError(503, "FEED_DOWN")
	s.topUp("sari", 1, "second").WantError(422, "INVALID")
	s.Fault("feed", "none")
	s.Tick()
	s.topUp("sari", 10_000, "second").Want(201)
}
