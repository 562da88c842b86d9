package refunds_test

import "testing"

func TestAPayoutToldByAStatementAndAPersonCountsOnce(t *testing.T) {
	const statement = "Transaction Type,Transaction ID,Transaction Amount,Fee (MDR),Settlement Amount,Create Time\n" +
		"Payment,1001,100000,700,99300,2026-03-10 10:00:00\n" +
		"Withdrawal,1002,40000,0,39000,2026-03-11 06:00:00\n"
	for _, order := range []string{"spsp", "psps"} {
		t.Run(order, func(t *testing.T) {
			s := open(t, "shopee")
			payout := J{"scopeId": s.ID, "amount": 39_000, "reference": "bank-1", "at": "2026-03-12T09:00:00+07:00"}
			for _, teller := range order {
				if teller == 's' {
					s.importFile(statement).Has(J{"skipped.0.cause": "payout"})
				} else {
					s.Post("/api/payouts", payout).Has(J{"amount": 39_000})
				}
			}
			s.Get("/api/payouts").Has(J{"items.#": 1})
			s.wantBalances("clearing 59300, bank 39000, unapplied -100000, fees 700, withheld 1000")

			payout["reference"] = "bank-2"
			s.Post("/api/payouts", payout).Want(201)
			s.Get("/api/payouts").Has(J{"items.#": 2})
		})
	}
}
