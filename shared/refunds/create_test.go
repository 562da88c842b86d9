package refunds_test

import (
	"bytes"
	"testing"
	"time"

	"lunas/shared/sandbox/sandboxtest"
	"lunas/shared/sandbox/shoptest"
)

func TestTwelveRacingRefundsOfThirtyPercentGiveThree(t *testing.T) {
	s := open(t, "push")
	p, _ := s.sell(100_000)
	s.topUp(100_000)
	money := []J{{"paymentId": p.ID, "method": "cash"}, {"transactionId": p.Is("PAID").Text("transactionId"), "method": "wallet", "accountId": "ani"}}
	hold := s.spend(100_000)
	capture := []J{{"holdId": hold}, {"holdId": hold, "method": "transfer"}}

	for _, names := range [][]J{money, capture} {
		made := 0
		for _, reply := range sandboxtest.AtOnce(12, func(i int) shoptest.Response { return s.refund(names[i%2], J{"amount": 30_000}) }) {
			if reply.Status == 201 {
				made++
			} else {
				reply.WantError(409, "OVER_REFUND")
			}
		}
		if made != 3 {
			t.Fatalf("%d refunds were made of %v, want 3", made, names)
		}
	}
	p.Is("PAID").Has(J{"refundedAmount": 90_000})
	s.Get("/api/holds/" + hold).Has(J{"refundedAmount": 90_000})
	s.verify()
}

func TestAPartLeavesTheSaleAndTheRestEndsIt(t *testing.T) {
	s := open(t, "push")
	p, _ := s.sell(100_000)

	s.refund(J{"paymentId": p.ID, "amount": 1000, "method": "cash", "reason": "dented"}).Want(201).
		Has(J{"amount": 1000, "status": "done", "paymentId": p.ID, "reason": "dented", "saleReference": p.Is("PAID").Text("reference")})
	s.Rows("").Has(J{"items.0.outcome": "settled", "items.0.refundedAmount": 1000})
	s.WantEvents("transaction.refunded", 0)
	s.wantBalances("clearing 100001, cash -1000, sales -100000, suffixes -1, refunds 1000")

	s.refund(J{"paymentId": p.ID, "method": "transfer"}).Want(201).Has(J{"amount": 99_001})
	s.refund(J{"paymentId": p.ID, "method": "transfer"}).WantError(409, "OVER_REFUND")
	s.Rows("").Has(J{"items.0.outcome": "refunded", "items.0.paymentId": p.ID})
	p.Is("PAID").Has(J{"refundedAmount": 100_001})
	s.Get("/api/refunds?paymentId=" + p.ID).Has(J{"items.#": 2})
	s.WantEvents("transaction.refunded", 1)
	s.WantEvents("refund.done", 2)
	s.wantBalances("clearing 100001, bank -99001, cash -1000, sales -100000, refunds 100000")
}

func TestARepeatedReferenceMakesOneRefund(t *testing.T) {
	s := open(t, "push")
	p, _ := s.sell(5000)
	request := J{"paymentId": p.ID, "method": "wallet", "accountId": "ani", "reference": "r"}

	replies := sandboxtest.AtOnce(6, func(int) shoptest.Response { return s.refund(request) })
	for _, reply := range replies {
		reply.Has(J{"id": replies[0].Text("id"), "amount": 5001})
	}
	s.refund(request).Want(200)
	s.refund(request, J{"amount": 1}).WantError(422, "REFERENCE_REUSED")
	s.wantAccount(5001, 0, 0)
	s.Get("/api/accounts/ani/ledger").Has(J{"items.#": 1, "items.0.type": "refund", "items.0.sourceId": replies[0].Text("id")})
}

func TestWhatCannotBeRefundedIsToldWhy(t *testing.T) {
	s := open(t, "push")
	paid, _ := s.sell(5000)
	reversed, row := s.sell(6000)
	s.Push(shoptest.With(row, J{"status": "failed"}), J{"id": "odd", "amount": 700, "status": "odd"})
	topUp, _ := s.topUp(50_000)
	spent := s.spend(1000)

	for reason, request := range map[string]J{
		"one_parent":                {"paymentId": paid.ID, "holdId": spent},
		"method_missing":            {"paymentId": paid.ID},
		"account_missing":           {"paymentId": paid.ID, "method": "wallet"},
		"account_without_wallet":    {"paymentId": paid.ID, "method": "cash", "accountId": "ani"},
		"not_found":                 {"paymentId": paid.ID, "method": "wallet", "accountId": "nobody"},
		"over_refund":               {"paymentId": paid.ID, "method": "cash", "amount": 5002},
		"not_paid":                  {"paymentId": s.Charge(100).ID, "method": "cash"},
		"payment_lost_its_money":    {"paymentId": reversed.ID, "method": "cash"},
		"doubtful_money":            {"transactionId": s.Rows("amount=700").Text("items.0.id"), "method": "cash"},
		"topup_to_wallet":           {"paymentId": topUp, "method": "wallet"},
		"nothing_captured":          {"holdId": s.hold(500)},
		"provider_for_wallet_money": {"holdId": spent, "method": "provider"},
		"refund_to_other_account":   {"holdId": spent, "accountId": "budi"},
	} {
		s.refund(request).Has(J{"reason": reason})
	}
	s.refund(J{"orderId": spent}).WantError(404, "NOT_FOUND")
	s.wantRefunds()
}

func TestMoneyOwedToABuyerIsClosedByRefundingIt(t *testing.T) {
	s := open(t, "push")
	p, row := s.sell(10_000)
	s.Push(shoptest.With(row, J{"id": "again"}))
	twice := s.Rows("outcome=duplicate").Has(J{"items.0.owed": 10_001}).Text("items.0.id")
	bill, over := s.Charge(20_000), s.stray(25_000)
	s.Post("/api/transactions/"+over+"/resolve", J{"paymentId": bill.ID, "acceptOver": true}).Has(J{"owed": 5000})

	s.refund(J{"transactionId": twice, "method": "transfer"}).Want(201).Has(J{"amount": 10_001, "paymentId": nil})
	s.refund(J{"paymentId": bill.ID, "method": "wallet", "accountId": "ani", "amount": 5000}).Want(201)

	s.Rows("outcome=duplicate").Has(J{"items.#": 0})
	s.Get("/api/events?type=transaction.refunded").Has(J{"items.#": 1, "items.0.data.reference": p.Is("PAID").Text("reference")})
	s.Get("/api/transactions/" + over).Has(J{"outcome": "settled", "owed": 0})
	p.Is("PAID").Has(J{"refundedAmount": 0})
	s.wantBalances("clearing 45002, bank -10001, wallets -5000, sales -30000, suffixes -1")
}

func TestOnlyWhatIsLeftOfARowPaysForAnything(t *testing.T) {
	s := open(t, "push")
	small, large, row := s.Charge(10_000), s.Charge(15_000), s.stray(15_000)
	s.refund(J{"transactionId": row, "method": "cash", "amount": 5000}).Want(201)

	s.Post("/api/transactions/"+row+"/resolve", J{"paymentId": large.ID}).WantError(409, "UNDERPAID")
	s.Post("/api/transactions/"+row+"/resolve", J{"paymentId": small.ID}).Want(200)
	small.Is("PAID").Has(J{"paidAmount": 10_000, "refundedAmount": 0})
	s.wantBalances("clearing 15000, cash -5000, sales -10000")
	s.refund(J{"paymentId": small.ID, "method": "cash"}).Has(J{"amount": 10_000})
	s.wantBalances("clearing 15000, cash -15000, sales -10000, refunds 10000")
}

func TestAClosedDayIsByteForByteTheSameAfterALateSaleARefundAndAVoid(t *testing.T) {
	s := open(t, "push")
	p, _ := s.sell(100_000)
	s.topUp(50_000)
	hold, sold := s.spend(20_000), s.Now()
	till, deduction := s.KeyFor(J{"name": "till", "role": "pos", "outlet": "SUB"}), J{"memberId": "M0001", "ref": "receipt-1"}
	s.Do("PUT", "/sandbox/members/M0001", J{"name": "Ani", "tier": "GOLD", "cpBalance": 100}).Want(200)
	till.Post("/api/as400/deduct-cp", shoptest.With(deduction, J{"cp": 10, "invoiceNo": "INV-1"})).Want(200)
	s.Advance(day)
	s.Post("/api/books/close", J{"through": "2026-03-13"}).Want(200)
	closed := func() (all []byte) {
		const days = "?from=2026-03-13&to=2026-03-13"
		for _, path := range []string{
			"/api/reports/daily" + days, "/api/reports/daily" + days + "&format=csv", "/api/books/balances?date=2026-03-13", "/api/books/entries" + days,
			"/api/books/entries" + days + "&format=csv", "/api/books/entries" + days + "&format=xero", "/api/books/entries" + days + "&format=hledger",
		} {
			all = append(all, s.Get(path).Want(200).Body...)
		}
		return all
	}
	before := closed()

	s.Push(J{"id": "late", "amount": 7000, "time": sold})
	s.Post("/api/transactions/"+s.Rows("amount=7000").Text("items.0.id")+"/resolve", J{"sale": true}).Want(200)
	s.refund(J{"paymentId": p.ID, "method": "provider"}).Want(201)
	s.refund(J{"holdId": hold}).Want(201)
	till.Post("/api/as400/void-cp", deduction).Want(200)

	if after := closed(); !bytes.Equal(before, after) {
		t.Fatalf("the closed day was\n%s\nand is\n%s", before, after)
	}
	s.Get("/api/reports/daily?from=2026-03-14&to=2026-03-14").Has(J{
		"items.0.sales": 7000, "items.0.refunds": 120_000, "items.0.qris.refunds.amount": 100_001, "items.0.wallet.refunds": 20_000, "items.0.points.0.givenBackCp": 10,
	})
	s.verify()
}

func TestAnOrderAndItsHoldShareOneCap(t *testing.T) {
	s := open(t, "push")
	s.topUp(50_000)
	order := s.Post("/api/orders", J{"accountId": "ani", "service": "wa", "country": 6, "reference": "r"}).Want(201)
	id, price := order.Text("id"), order.Int("price")
	s.refund(J{"orderId": id}).WantError(409, "NOT_REFUNDABLE")
	s.Post("/sandbox/sms", J{"phone": order.Text("phone"), "code": "1234"}).Want(200)
	s.Advance(time.Minute)
	s.Get("/api/orders/" + id).Has(J{"code": "1234"})
	s.Post("/api/orders/"+id+"/complete", nil).Want(200)

	s.refund(J{"orderId": id, "amount": 100}).Want(201).Has(J{"method": "wallet", "orderId": id, "accountId": "ani"})
	s.refund(J{"holdId": id}).Want(201).Has(J{"amount": price - 100, "orderId": id})
	s.refund(J{"orderId": id, "amount": 1}).WantError(409, "OVER_REFUND")
	s.Get("/api/refunds?orderId=" + id).Has(J{"items.#": 2})
	s.wantAccount(50_000, 0, 0)
	s.verify()
}

func TestAllOfATotalBelowItsPriceUndoesTheWholeTopUp(t *testing.T) {
	s := open(t, "push")
	s.Change(J{"settings": J{"suffix": "subtract"}})
	id, _ := s.topUp(50_000)
	s.refund(J{"paymentId": id, "method": "provider", "amount": 9000}).Want(201)
	s.wantAccount(41_000, 0, 0)
	s.refund(J{"paymentId": id, "method": "provider"}).Has(J{"amount": 40_999})
	s.wantAccount(0, 0, 0)
	s.wantBalances("")
}
