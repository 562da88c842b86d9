package refunds_test

import (
	"fmt"
	"math/rand/v2"
	"testing"
	"time"

	"lunas/shared/sandbox/shoptest"
)

func TestAWalletGivesUpATopUpHoweverItGoesBack(t *testing.T) {
	for name, goBack := range map[string]func(s shop, id string, row J){
		"refunded by the provider": func(s shop, _ string, row J) { s.Push(shoptest.With(row, J{"status": "refunded"})) },
		"reversed":                 func(s shop, _ string, row J) { s.Push(shoptest.With(row, J{"status": "failed"})) },
		"recorded by a person":     func(s shop, id string, _ J) { s.refund(J{"paymentId": id, "method": "provider"}).Want(201) },
	} {
		t.Run(name, func(t *testing.T) {
			s := open(t, "push")
			id, row := s.topUp(50_000)
			s.spend(10_000)
			held := s.hold(15_000)

			goBack(s, id, row)
			s.Push(shoptest.With(row, J{"status": "refunded"}))
			s.wantAccount(15_000, 15_000, 25_000)
			s.Get("/api/accounts/ani/ledger").Has(J{"items.0.type": "debit", "items.0.amount": 50_000, "items.0.debtAfter": 25_000})
			s.WantEvents("wallet.debited", 1)
			s.wantBalances("wallets 10000, sales -10000")
			s.Post("/api/holds", J{"accountId": "ani", "amount": 1, "reference": "more"}).WantError(409, "INSUFFICIENT")

			s.Post("/api/holds/"+held+"/release", nil).Want(200)
			s.wantAccount(0, 0, 10_000)
			s.topUp(30_000)
			s.wantAccount(20_000, 0, 0)
			s.verify()
		})
	}
}

func TestTwoTopUpsOfOneAccountGoBackInOneReport(t *testing.T) {
	s := open(t, "push")
	_, first := s.topUp(20_000)
	_, second := s.topUp(30_000)
	s.Push(shoptest.With(first, J{"status": "refunded"}), shoptest.With(second, J{"status": "failed"}))

	s.wantAccount(0, 0, 0)
	s.wantBalances("")
}

func TestATopUpThatMovesToAnotherStoreLeavesTheWallet(t *testing.T) {
	s := open(t, "gopay")
	other := shoptest.Open(s.Lunas, "gopay")
	_, row := s.askTopUp(20_000)
	line := shoptest.StatementRow{ID: "theirs", Amount: row["amount"].(int64), Time: s.Now()}
	s.Import(line)
	s.wantAccount(20_000, 0, 0)

	line.Store = other.MerchantID
	other.Import(line)
	s.Post("/api/transactions/"+s.Rows("").Text("items.0.id")+"/reopen", nil).Want(200)
	s.wantAccount(0, 0, 0)
	s.wantBalances("clearing:" + other.ID + " 20001, unapplied -20001")
}

func TestATopUpsRefundIsOneEntry(t *testing.T) {
	s := open(t, "push")
	id, _ := s.topUp(50_000)
	s.Advance(day)
	s.refund(J{"paymentId": id, "method": "cash", "amount": 20_000}).Want(201).Has(J{"accountId": "ani"})

	s.Get("/api/books/entries?from=2026-03-14").Has(J{
		"items.#": 1, "items.0.kind": "refund", "items.0.lines.#": 2, "items.0.lines.0.account": "wallets", "items.0.lines.0.debit": 20_000,
	})
	s.Get("/api/topups/" + id).Has(J{"refundedAmount": 20_000})
}

func TestTheBooksAndTheWalletTieOutWhateverGoesBack(t *testing.T) {
	for seed := range uint64(4) {
		t.Run(fmt.Sprint(seed), func(t *testing.T) {
			s, random := open(t, "push"), rand.New(rand.NewPCG(seed, 14))
			s.Patch("/api/settings", J{"maxOpenTopups": 100, "maxUnpaidTopupsPerDay": 100}).Want(200)
			var rows, resolutions []J
			for range 80 {
				id := s.Rows("").Text(fmt.Sprint("items.", random.IntN(min(len(rows), 4)+1), ".id"))
				switch act := random.IntN(12); {
				case act < 3 || len(rows) == 0:
					paymentID, row := s.askTopUp(20_000)
					if act == 0 {
						p := s.Charge(20_000)
						paymentID, row = p.ID, J{"id": p.ID, "amount": p.Total}
					}
					row["amount"], row["time"] = row["amount"].(int64)+[]int64{0, 0, 5000, -5000}[random.IntN(4)], s.Now()
					rows, resolutions = append(rows, row), append(resolutions, J{"paymentId": paymentID, "acceptShort": true, "acceptOver": true})
					s.Push(row)
					s.Advance(time.Second)
				case act < 5:
					change := []J{{"status": "failed"}, {"status": "refunded"}, {"status": "refunded", "amount": 3000}, {"status": "PARTIAL_REFUND"}}[random.IntN(4)]
					s.Push(shoptest.With(rows[len(rows)-1-random.IntN(min(len(rows), 3))], change))
				case act < 8:
					how := []J{{"method": "cash"}, {"method": "provider"}, {"method": "wallet", "accountId": "ani"}}[random.IntN(3)]
					if reply := s.refund(how, J{"transactionId": id}, []J{{}, {"amount": 3000}, {"amount": 7000}}[random.IntN(3)]); reply.Status >= 500 {
						reply.Want(201)
					}
				case act < 10:
					s.Post("/api/transactions/"+id+"/resolve", []J{{"sale": true}, {"dismiss": true}, resolutions[len(resolutions)-1]}[random.IntN(3)])
				case act == 10:
					s.Post("/api/transactions/"+id+"/reopen", nil)
				default:
					s.Post("/api/holds", J{"accountId": "ani", "amount": 15_000, "reference": fmt.Sprint(serial.Add(1))})
					s.Advance(9 * time.Hour)
				}
			}
			s.verify()
			var balances struct{ Items []struct{ Account string } }
			s.Get("/api/books/balances").Into(&balances)
			for i, item := range balances.Items {
				if item.Account == "adjustments" { // a wallet has kept money that went back, or lost some that did not
					s.Get("/api/books/balances").Has(J{fmt.Sprint("items.", i, ".balance"): 0})
				}
			}
		})
	}
}
