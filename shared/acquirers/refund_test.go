package acquirers_test

import (
	"testing"
	"time"

	"lunas/shared/books"
	"lunas/shared/sandbox/acquirersim"
	"lunas/shared/sandbox/shoptest"
)

func (s shop) wantRefunded(p shoptest.Payment, amount int64) {
	s.T.Helper()
	if got := s.code(p).Refunded(); got != amount {
		s.T.Fatalf("the acquirer has refunded %d, want %d", got, amount)
	}
	p.Is("PAID").Has(J{"refundedAmount": amount})
	s.wantBalance(books.Clearing(s.ID), p.Total-amount)
}

func TestARefundWhoseReplyIsLostGoesOnce(t *testing.T) {
	for name, wait := range map[string]time.Duration{"soon": 3 * time.Second, "after its external id has lapsed": 25 * time.Hour} {
		t.Run(name, func(t *testing.T) {
			s := open(t)
			p := s.sell(25000)
			s.Fault("acquirer", "drop-reply")
			refund := s.refund(p, 10000)
			s.Get(refund).Has(J{"status": "pending"})
			s.Post("/api/refunds", J{"paymentId": p.ID, "amount": 15001, "method": "cash", "reference": "more"}).WantError(409, "OVER_REFUND")
			s.Delete("/api/scopes/"+s.ID).WantError(409, "SCOPE_IN_USE")

			s.behave()
			s.notify(s.claim(p, acquirersim.Refunded, 25000), 200) // it is told of before it is answered
			s.pass(wait)
			s.Get(refund).Has(J{"status": "done"})
			s.wantRefunded(p, 10000)
			s.wantCalls("refund", 1)
			s.WantEvents("refund.done", 1)
		})
	}
}

func TestARefundThatNeverArrivedIsSentAgain(t *testing.T) {
	s := open(t)
	p := s.sell(25000)
	s.answering("refund", "5007801")
	refund := s.refund(p, 10000)
	s.pass(time.Hour)
	s.pass(time.Minute)
	s.Get(refund).Has(J{"status": "pending"})
	s.wantProblems("acquirer_refund_unknown")

	s.behave()
	s.pass(time.Hour)
	s.Get(refund).Has(J{"status": "done"})
	s.wantRefunded(p, 10000)
	s.wantProblems()
}

func TestARefundThatTheHistoryOmitsIsRepeatedUnderItsReference(t *testing.T) {
	s := open(t)
	p := s.sell(25000)
	s.Fault("acquirer", "drop-reply")
	refund := s.refund(p, 10000)
	s.behave()
	s.editing("query", func(r *acquirersim.Reply) { r.Info = nil })
	s.pass(time.Minute)
	s.Get(refund).Has(J{"status": "done"})
	s.wantRefunded(p, 10000)
}

func TestARefundThatTheAcquirerRefusesFailsAndFreesItsAmount(t *testing.T) {
	s := open(t)
	p := s.sell(25000)
	s.answering("refund", "4037814")
	s.Get(s.refund(p, 25000)).Has(J{"status": "failed", "message": "The acquirer refused: the merchant's balance is too low (code 4037814)."})
	s.WantEvents("refund.failed", 1)
	s.wantRefunded(p, 0)

	s.behave()
	s.Get(s.refund(p, 25000)).Has(J{"status": "done"})
	s.wantRefunded(p, 25000)
}

func TestRejectedCredentialsDoNotFailARefund(t *testing.T) {
	s := open(t)
	p := s.sell(25000)
	s.Fault("acquirer", "unauthorized")
	refund := s.refund(p, 10000)
	s.Get(refund).Has(J{"status": "pending"})
	s.behave()
	s.pass(time.Minute)
	s.Get(refund).Has(J{"status": "done"})
}

func TestARefundMadeInTheDashboardIsBookedOnce(t *testing.T) {
	s := open(t)
	p := s.sell(25000)
	s.refund(p, 5000)
	for _, amount := range []int64{3000, 17000} {
		s.must(s.acquirer.RefundInDashboard(t.Context(), s.MerchantID, s.code(p).Reference, amount))
		s.Tick()
		s.notify(s.claim(p, acquirersim.Refunded, 25000), 200)
	}
	s.wantRefunded(p, 25000)
	s.Get("/api/refunds?paymentId=" + p.ID).Has(J{"items.#": 3})
	s.Rows("").Has(J{"items.0.outcome": "refunded"})
}

func TestAPaymentFirstSeenRefundedWasStillPaid(t *testing.T) {
	s := open(t)
	p := s.Charge(25000)
	s.payQuietly(p)
	s.must(s.acquirer.RefundInDashboard(t.Context(), s.MerchantID, s.code(p).Reference, 25000))
	s.pass(time.Minute)
	s.wantRefunded(p, 25000)
}
