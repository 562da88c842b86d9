package acquirers_test

import (
	"testing"
	"time"

	"lunas/shared/books"
	"lunas/shared/qris"
	"lunas/shared/sandbox/acquirersim"
	"lunas/shared/sandbox/sandboxtest"
	"lunas/shared/sandbox/shoptest"
)

func TestOfTwoPaymentsForOnePriceTheRightOneIsPaidAndPartlyRefunded(t *testing.T) {
	s := open(t)
	first, second := s.Charge(25000).WantTotal(25000), s.Charge(25000).WantTotal(25000)
	shown := second.Is("PENDING").Has(J{"uniqueOffset": 0, "qrString": s.code(second).QR})
	if code, err := qris.Parse(shown.Text("qrString")); err != nil || !code.Asks(25000) || code.Payload == s.code(first).QR {
		t.Fatalf("got the code %v, %v; want one of its own for 25000", code, err)
	}
	s.Get("/pay/" + second.ID + "/status").Has(J{"merchantName": "TOKO RESMI", "staticQrUrl": nil})

	s.KeyFor(J{"name": "shop", "role": "server"}).Post("/sandbox/pay", J{"paymentId": second.ID}).Want(200)
	s.Drain()
	first.Is("PENDING")
	second.Is("PAID").Has(J{"paidAmount": 25000})
	s.WantEvents("payment.paid", 1)
	s.Rows("").Has(J{"items.#": 1, "items.0.outcome": "settled", "items.0.paymentId": second.ID, "items.0.sources.0": "acquirer", "items.0.suffix": 0})

	s.Get(s.refund(second, 10000)).Has(J{"status": "done", "amount": 10000})
	s.Tick() // the acquirer's notification of the refund must not count it again
	second.Is("PAID").Has(J{"refundedAmount": 10000})
	s.wantBalance(books.Clearing(s.ID), 15000)
	s.wantBalance(books.Sales, -25000)
	s.wantBalance(books.Refunds, 10000)
	s.wantProblems()
}

func TestATopUpIsCreditedAndTakenBackThroughTheAcquirer(t *testing.T) {
	s := open(t)
	s.Patch("/api/settings", J{"topupScopeId": s.ID}).Want(200)
	s.Post("/api/accounts", J{"id": "ani"}).Want(201)
	topUp := s.Post("/api/topups", J{"accountId": "ani", "amount": 50000, "reference": "t"}).Want(201).Has(J{"totalAmount": 50000})
	p := shoptest.Payment{Shop: s.Shop, ID: topUp.Text("id")}
	p.Pay()
	s.Drain()
	s.Get("/api/accounts/ani").Has(J{"balance": 50000})
	s.refund(p, 20000)
	s.Get("/api/accounts/ani").Has(J{"balance": 30000})
}

func TestAPaymentIsFoundPaidThoughNoNotificationComes(t *testing.T) {
	s := open(t)
	p := s.Charge(25000)
	s.RunFor(10*time.Second, nil)
	s.payQuietly(p)
	paidAt := s.Now()
	s.RunFor(3*time.Second, nil)
	p.Is("PAID").Has(J{"paidAt": paidAt.Format(time.RFC3339)})
}

func TestAnUnpaidPaymentExpiresOnTimeAfterFewQueries(t *testing.T) {
	s := open(t)
	before := s.acquirer.Calls("query")
	p := s.Charge(25000)
	s.RunFor(5*time.Minute, nil)
	p.Is("PENDING")
	s.RunFor(2*time.Second, nil)
	p.Is("EXPIRED")
	s.pass(time.Hour)
	if queries := s.acquirer.Calls("query") - before; queries > 25 {
		t.Errorf("got %d queries, want at most 25", queries)
	}
	s.WantEvents("payment.expired", 1)
}

func TestAPaymentThatStaysUnpaidAtTheAcquirerExpiresOnlyOnceTheClocksAgree(t *testing.T) {
	s := open(t)
	p := s.Charge(25000)
	s.editing("query", func(r *acquirersim.Reply) { r.Status = acquirersim.Pending })
	s.pass(5*time.Minute + 30*time.Second)
	p.Is("PENDING")
	s.pass(time.Minute)
	p.Is("EXPIRED")
}

func TestMoneyPaidWhileTheAcquirerCannotBeAskedSettlesHoweverLate(t *testing.T) {
	s := open(t)
	p := s.Charge(25000)
	s.payQuietly(p)
	s.Fault("acquirer", "down")
	s.pass(time.Hour)
	s.pass(time.Hour)
	p.Is("PENDING")
	s.wantProblems("acquirer_failing", "acquirer_payment_unknown")
	s.behave()
	s.pass(time.Hour)
	p.Is("PAID")
	s.wantProblems()
}

func TestALostGenerateLeavesNoPayableCodeThatLunasHasForgotten(t *testing.T) {
	lose := func(t *testing.T) (shop, shoptest.Payment) {
		s := openHasty(t)
		s.Fault("acquirer", "drop-reply")
		p := s.ask(25000)
		p.Is("CREATING")
		s.codeIs(p, acquirersim.Pending)
		return s, p
	}
	t.Run("the acquirer gives the same code again", func(t *testing.T) {
		s, p := lose(t)
		s.behave()
		s.Advance(3 * time.Second)
		p.Is("PENDING").Has(J{"qrString": s.code(p).QR})
		if codes := s.codes(); len(codes) != 1 {
			t.Errorf("the acquirer has %d codes, want 1", len(codes))
		}
	})
	t.Run("the acquirer refuses the repeat", func(t *testing.T) {
		s, p := lose(t)
		s.behave()
		s.acquirer.SetQuirks(acquirersim.Quirks{RefuseRepeats: true})
		s.Advance(3 * time.Second)
		p.Is("FAILED")
		s.codeIs(p, acquirersim.Cancelled)
	})
	t.Run("the acquirer stays away for a minute", func(t *testing.T) {
		s, p := lose(t)
		s.Fault("acquirer", "down")
		s.pass(time.Minute)
		p.Is("FAILED")
		s.behave()
		s.pass(time.Minute)
		s.codeIs(p, acquirersim.Cancelled)
	})
	t.Run("the payment is cancelled meanwhile", func(t *testing.T) {
		s, p := lose(t)
		s.behave()
		p.Cancel()
		s.Drain()
		p.Is("CANCELLED")
		s.codeIs(p, acquirersim.Cancelled)
	})
	t.Run("the code is paid all the same", func(t *testing.T) {
		s, p := lose(t)
		s.payQuietly(p)
		s.Fault("acquirer", "down")
		s.pass(time.Minute)
		s.behave()
		s.pass(time.Minute)
		p.Is("FAILED")
		s.Rows("").Has(J{"items.#": 1, "items.0.outcome": "late", "items.0.paymentId": p.ID})
		s.wantBalance(books.Unapplied, -25000)
	})
}

func TestACodeThatCannotBeShownFailsItsPaymentAndIsCancelled(t *testing.T) {
	for name, edit := range map[string]func(*acquirersim.Reply){
		"no QRIS":        func(r *acquirersim.Reply) { r.QRContent = "" },
		"a broken QRIS":  func(r *acquirersim.Reply) { r.QRContent = r.QRContent[:40] },
		"another amount": func(r *acquirersim.Reply) { r.QRContent = shoptest.ScopeRequest("gopay", "G1")["staticQris"].(string) },
	} {
		t.Run(name, func(t *testing.T) {
			s := open(t)
			s.editing("generate", edit)
			p := s.ask(25000)
			p.Is("FAILED")
			s.codeIs(p, acquirersim.Cancelled)
		})
	}
}

func TestARefusedGenerateFailsThePaymentAndIsAProblemUntilTheNextCode(t *testing.T) {
	s := open(t)
	s.answering("generate", "4034701")
	s.Ask(25000).WantError(409, "NO_FREE_AMOUNT").Has(J{"reason": "acquirer_made_no_code"})
	s.Drain()
	s.wantProblems("acquirer_refusing")
	s.behave()
	s.Charge(25000)
	s.wantProblems()
}

func TestACancelMakesTheCodeUnpayable(t *testing.T) {
	s := open(t)
	p := s.Charge(25000)
	p.Cancel().Want(200).Has(J{"status": "CANCELLED"})
	s.Post("/sandbox/pay", J{"paymentId": p.ID}).WantError(422, "INVALID")
}

func TestACancelThatCrossesThePaymentLoses(t *testing.T) {
	t.Run("the buyer paid first", func(t *testing.T) {
		s := open(t)
		p := s.Charge(25000)
		s.payQuietly(p)
		p.Cancel().WantError(409, "ALREADY_PAID")
	})
	t.Run("the buyer paid between the query and the cancel", func(t *testing.T) {
		s := open(t)
		p := s.Charge(25000)
		s.payQuietly(p)
		asked := 0
		s.editing("query", func(r *acquirersim.Reply) {
			asked++
			if asked == 1 {
				r.Status = acquirersim.Pending
			}
		})
		p.Cancel().WantError(409, "ALREADY_PAID")
		s.wantCalls("cancel", 1)
		s.WantEvents("payment.cancelled", 0)
	})
	t.Run("the acquirer took both", func(t *testing.T) {
		s := open(t)
		p := s.Charge(25000)
		s.answering("cancel", "2007700")
		p.Cancel().Want(200)
		s.Drain()
		s.payQuietly(p)
		s.pass(7 * time.Minute)
		p.Is("CANCELLED")
		s.Rows("").Has(J{"items.#": 1, "items.0.outcome": "late", "items.0.paymentId": p.ID})
	})
	t.Run("they race", func(t *testing.T) {
		s := open(t)
		for range 10 {
			p := s.Charge(25000)
			sandboxtest.AtOnce(2, func(i int) shoptest.Response {
				if i == 0 {
					return p.Cancel()
				}
				return s.Post("/sandbox/pay", J{"paymentId": p.ID})
			})
			s.Drain()
			p.Is(map[string]string{acquirersim.Paid: "PAID", acquirersim.Cancelled: "CANCELLED"}[s.code(p).Status(s.Now())])
		}
	})
}

func TestACancelWhoseReplyIsLostEndsOnlyWhenTheAcquirerSaysSo(t *testing.T) {
	s := openHasty(t)
	p := s.ask(25000)
	s.editing("cancel", func(r *acquirersim.Reply) { r.Code = "5047700" })
	p.Cancel().Want(202)
	s.Drain()
	p.Is("PENDING")
	s.Advance(3 * time.Second)
	p.Is("CANCELLED")
}

func TestAnUnclearAnswerNeitherPaysNorExpires(t *testing.T) {
	for name, edit := range map[string]func(*acquirersim.Reply){
		"a status that the standard does not list": func(r *acquirersim.Reply) { r.Status = "42" },
		"no status":               func(r *acquirersim.Reply) { r.Status = "" },
		"still paying":            func(r *acquirersim.Reply) { r.Status = "02" },
		"not found":               func(r *acquirersim.Reply) { *r = acquirersim.Reply{Code: "4045101"} },
		"paid, without an amount": func(r *acquirersim.Reply) { r.Status, r.Amount = acquirersim.Paid, nil },
		"paid, in another currency": func(r *acquirersim.Reply) {
			r.Status, r.Amount = acquirersim.Paid, &acquirersim.Money{Value: "25000.00", Currency: "USD"}
		},
		"paid, for another code":     func(r *acquirersim.Reply) { r.Status, r.Reference = acquirersim.Paid, "A1OTHER" },
		"paid, for no code":          func(r *acquirersim.Reply) { r.Status, r.Originals = acquirersim.Paid, acquirersim.Originals{} },
		"paid, under another's code": func(r *acquirersim.Reply) { r.Status, r.Code = acquirersim.Paid, "2025100" },
		"expired, for another sum":   func(r *acquirersim.Reply) { r.Amount = acquirersim.Rupiah(1) },
	} {
		t.Run(name, func(t *testing.T) {
			s := open(t)
			p := s.Charge(25000)
			s.editing("query", func(r *acquirersim.Reply) {
				if r.Reference != "" { // and not a trial
					edit(r)
				}
			})
			s.pass(time.Hour)
			s.pass(time.Minute)
			p.Is("PENDING")
			s.Rows("").Has(J{"items.#": 0})
			s.wantProblems("acquirer_payment_unknown")

			s.behave()
			s.pass(time.Hour)
			p.Is("EXPIRED")
			s.wantProblems()
		})
	}
}

func TestAPersonMayCancelAPaymentInDoubtAndLaterMoneyWaitsInTheInbox(t *testing.T) {
	s := open(t)
	p := s.Charge(25000)
	s.payQuietly(p)
	s.editing("query", func(r *acquirersim.Reply) { r.Status = "42" })
	s.pass(time.Hour)
	p.Cancel().Want(200)
	s.Drain()
	s.wantProblems()
	s.behave()
	s.pass(time.Hour)
	s.Rows("").Has(J{"items.#": 1, "items.0.outcome": "late"})
}

func TestMoneyOfAnotherAmountWaitsForAPerson(t *testing.T) {
	s := open(t)
	p := s.Charge(25000)
	s.editing("query", func(r *acquirersim.Reply) { r.Amount = acquirersim.Rupiah(20000) })
	p.Pay()
	s.Drain()
	p.Is("PENDING")
	row := s.Rows("").Has(J{"items.#": 1, "items.0.outcome": "unmatched", "items.0.amount": 20000}).Text("items.0.id")
	s.wantProblems("acquirer_payment_unknown")

	s.Post("/api/transactions/"+row+"/resolve", J{"paymentId": p.ID, "acceptShort": true}).Want(200)
	s.pass(time.Minute)
	p.Is("PAID").Has(J{"paidAmount": 20000})
	s.Rows("").Has(J{"items.#": 1})
	s.wantProblems()
}
