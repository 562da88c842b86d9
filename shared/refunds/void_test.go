package refunds_test

import (
	"testing"

	"lunas/shared/sandbox/shoptest"
)

func (s shop) void(id string) shoptest.Response {
	return s.Post("/api/refunds/"+id+"/void", J{"note": "mistyped"})
}

func TestAVoidedRefundOfAWholeSaleLeavesItAsItWas(t *testing.T) {
	s := open(t, "push")
	p, _ := s.sell(10_000)
	id := s.refund(J{"paymentId": p.ID, "method": "cash"}).Want(201).Text("id")
	for range 2 {
		s.void(id).Want(200).Has(J{"status": "failed", "voiding.note": "mistyped"})
	}

	p.Is("PAID").Has(J{"refundedAmount": 0})
	s.Rows("").Has(J{"items.0.outcome": "settled", "items.0.refundable": 10_001})
	s.WantEvents("refund.failed", 1)
	s.WantEvents("payment.paid", 1)
	s.wantBalances("clearing 10001, sales -10000, suffixes -1")
	s.Get("/api/reports/daily").Has(J{"items.0.qris.refunds.amount": 0})
}

func TestVoidingAMistypedRefundKeepsWhatTheProviderReportedAndEndsTheDebt(t *testing.T) {
	s := open(t, "push")
	topUp, row := s.topUp(50_000)
	s.spend(30_000)
	id := s.refund(J{"paymentId": topUp, "method": "provider", "amount": 40_000}).Want(201).Text("id")
	s.Push(shoptest.With(row, J{"amount": 4000, "status": "refunded"}))
	s.wantAccount(0, 0, 20_000)

	s.void(id).Want(200)
	s.wantAccount(16_000, 0, 0)
	s.Rows("").Has(J{"items.0.refundedAmount": 4000})
	s.wantBalances("clearing 46001, wallets -16000, sales -30000, suffixes -1")
}

func TestAVoidedRefundOfACaptureFreesItsAmountButOneIntoAWalletStands(t *testing.T) {
	s := open(t, "push")
	s.topUp(50_000)
	hold := s.spend(30_000)
	s.void(s.refund(J{"holdId": hold, "method": "cash"}).Want(201).Text("id")).Want(200)

	intoWallet := s.refund(J{"holdId": hold}).Want(201).Has(J{"amount": 30_000}).Text("id")
	s.void(intoWallet).WantError(409, "NOT_VOIDABLE")
	s.wantBalances("clearing 50001, wallets -50000, sales -30000, suffixes -1, refunds 30000")
}

func TestARefundWhoseRestWasResolvedIsVoidedOnlyOnceThatIsReopened(t *testing.T) {
	s := open(t, "push")
	row := s.stray(9000)
	id := s.refund(J{"transactionId": row, "method": "cash", "amount": 1000}).Want(201).Text("id")
	s.Post("/api/transactions/"+row+"/resolve", J{"sale": true}).Want(200)
	s.void(id).WantError(409, "NOT_VOIDABLE")

	s.Post("/api/transactions/"+row+"/reopen", nil).Want(200)
	s.void(id).Want(200)
	s.wantBalances("clearing 9000, unapplied -9000")
}
