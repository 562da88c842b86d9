package matching_test

import (
	"testing"
	"time"
)

func TestAPaymentWhoseRowMovesCountsOnlyTheRefundsThatStand(t *testing.T) {
	for name, c := range map[string]struct {
		inCash, atProvider int64
		knownAtHome        bool
		want               int64
	}{
		"cash that its buyer was given":     {inCash: 2000, want: 2000},
		"a refund that moves with the row":  {atProvider: 2000, want: 2000},
		"one that its own store books anew": {atProvider: 2000, knownAtHome: true},
		"one of all the money":              {atProvider: 9001, knownAtHome: true},
	} {
		t.Run(name, func(t *testing.T) {
			wrong, own := twoStores(t, "push")
			p := wrong.Charge(9000)
			sale := line{ID: "tx-1", Amount: p.Total, Time: own.Now()}
			wrong.Import(sale)
			row := p.Is("PAID").Text("transactionId")
			if c.inCash > 0 {
				wrong.Post("/api/refunds", J{"paymentId": p.ID, "reference": "r", "method": "cash", "amount": c.inCash}).Want(201)
			} else {
				wrong.Import(line{ID: sale.ID, Amount: c.atProvider, Time: sale.Time, Status: "REFUND"})
			}
			own.Import(namedAt(own, sale))
			if c.knownAtHome {
				own.Push(J{"id": sale.ID, "amount": sale.Amount})
			}
			own.Post("/api/transactions/"+row+"/reopen", nil).Want(200)
			own.After(time.Minute)

			p.Is("PAID").Has(J{"refundedAmount": c.want})
			takings(wrong).Has(J{"items.0.qris.refunds.count": 1, "items.0.qris.refunds.amount": c.inCash + c.atProvider})
			wantTiedOut(wrong)
		})
	}
}
