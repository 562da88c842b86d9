package invoices_test

import (
	"strings"
	"testing"
	"time"

	"lunas/shared/sandbox/sandboxtest"
	"lunas/shared/sandbox/shoptest"
)

func TestReadingTakesNoTotalAndAskingTakesOne(t *testing.T) {
	s := open(t)
	b := s.invoice()
	s.As("").Get("/i/" + b.ID + "/status").Want(200).Has(J{"payment": nil, "mayAskForQr": true, "merchantName": "TOKO UJI"})

	for _, reply := range sandboxtest.AtOnce(10, func(int) Response { return b.buyerAsksForQR() }) {
		if reply.Status != 202 {
			reply.Want(200).Has(J{"payment.totalAmount": 100_001, "mayAskForQr": false})
		}
	}
	s.Drain()
	b.qris().Want(200).Has(J{"payment.totalAmount": 100_001})
	s.Charge(100_000).WantTotal(100_002)
}

func TestABuyerGetsTenCodesADay(t *testing.T) {
	s := openOn(shoptest.Patient(t), "push")
	b := s.invoice(J{"expiresInSeconds": 3 * 86400})
	for i := range 10 {
		b.buyerAsksForQR().Want(200).Has(J{"payment.totalAmount": 100_001 + i})
		s.After(10 * time.Minute)
	}
	b.buyerAsksForQR().WantError(429, "LIMIT_REACHED")
	s.As("").Get("/i/" + b.ID + "/status").Has(J{"mayAskForQr": false})
	b.qris().Want(201) // the shop can still help
	s.After(24 * time.Hour)
	b.buyerAsksForQR().Want(200).Has(J{"payment.status": "PENDING"})
}

func TestTheBuyerLearnsNothingOfTheMerchantsOwn(t *testing.T) {
	s := open(t)
	b := s.mostlyPaid(J{"accountId": "sari", "metadata": J{"margin": "secret"}, "customer": J{"name": "Bu S", "email": "s@example.com", "phone": "0812-77"}})
	shown := string(b.buyerAsksForQR().Want(200).Has(J{"customerName": "Bu S", "due": 50_000, "tenders.0.cp": 20, "takesBalance": true}).Body)
	for _, private := range []string{"secret", "sari", member, "example.com", "0812-77", "key_", s.ID} {
		if strings.Contains(shown, private) {
			t.Errorf("the buyer is shown %q in %s", private, shown)
		}
	}
}

func TestNoQROutlivesItsInvoice(t *testing.T) {
	s := open(t)
	b := s.invoice(J{"expiresInSeconds": 60})
	b.qris().Want(201).Has(J{"payment.expiresAt": "2026-03-13T03:01:00Z"})
}

func TestNoQROutlivesItsInvoiceWhenTheWriterIsSlow(t *testing.T) {
	l, tamper := shoptest.Tampered(t)
	s := openOn(l, "gopay")
	b := s.invoice(J{"expiresInSeconds": 60})
	tamper.OnSend(shoptest.Losing("issue"))
	b.qris().Want(202)
	b.wallet(5).WantError(409, "QR_LIVE")
	tamper.OnSend(nil)
	s.After(40 * time.Second)
	b.is("OPEN").Has(J{"payment.status": "PENDING", "payment.expiresAt": "2026-03-13T03:01:00Z"})
}

func TestAnotherTenderWaitsUntilTheQRIsWithdrawn(t *testing.T) {
	s := open(t)
	b := s.invoice()
	b.qris().Want(201)
	b.wallet(30_000).WantError(409, "QR_LIVE")
	b.points(20).WantError(409, "QR_LIVE")
	b.withdrawQR().Want(200).Has(J{"status": "OPEN", "payment.status": "CANCELLED"})
	b.wallet(30_000).Want(201)
	s.pay(b.qris().Want(201).Has(J{"payment.requestedAmount": 70_000}))
	b.is("PAID")
}

func TestTheFirstStoreGoesBlindBetweenTwoAttempts(t *testing.T) {
	s := open(t)
	second := shoptest.Open(s.Lunas, "shopee")
	b := s.mostlyPaid(J{"scopeIds": []string{s.ID, second.ID}})
	first := b.qris().Want(201).Has(J{"payment.scopeId": s.ID})
	s.breakFeed("down")
	s.pass(12 * time.Minute)

	s.pay(b.qris().Want(201).Has(J{"payment.scopeId": second.ID}))
	b.is("PAID")
	s.wantFunds(108.5, 170_000, 0)
	s.Get("/api/payments/" + first.Text("payment.id")).Has(J{"status": "CANCELLED", "invoiceId": b.ID})
}

func TestAStoreWithNoFreeTotalPassesToTheNext(t *testing.T) {
	s := open(t)
	second := shoptest.Open(s.Lunas, "push")
	s.Charge(9_999_999) // which has one total
	both := J{"amount": 9_999_999, "scopeIds": []string{s.ID, second.ID}}
	s.invoice(both).qris().Want(201).Has(J{"payment.scopeId": second.ID})
	s.invoice(both).qris().WantError(409, "NO_FREE_AMOUNT")
}

func TestAnInvoiceThatNamesNoStoreUsesTheOldestThatSells(t *testing.T) {
	l := shoptest.Patient(t)
	for l.Get("/api/scopes").Int("items.#") > 0 {
		l.Delete("/api/scopes/" + l.Get("/api/scopes").Text("items.0.id")).Want(204)
	}
	anyStore := func() bill { return receiptOf(l.Client) }
	anyStore().qris().WantError(409, "NO_STORE")

	older := shop{shoptest.Open(l, "gopay")}
	l.Advance(time.Second)
	newer := shoptest.Open(l, "push")
	anyStore().qris().Want(201).Has(J{"payment.scopeId": older.ID})
	older.breakFeed("unauthorized")
	older.After(10 * time.Second)
	anyStore().qris().Want(201).Has(J{"payment.scopeId": newer.ID})
}

func TestOfTwoPaidAttemptsTheSecondWaitsAsADuplicate(t *testing.T) {
	s := open(t)
	b := s.mostlyPaid()
	first := b.qris().Want(201)
	s.buyerPays(first)
	s.breakFeed("down")
	s.Advance(5*time.Minute + time.Second)
	second := b.qris().Want(201)
	s.buyerPays(second)

	s.breakFeed("none")
	s.pass(4 * time.Minute)
	b.is("PAID").Has(J{"tenders.#": 3})
	s.WantEvents("invoice.paid", 1)
	s.WantEvents("transaction.duplicate", 1)
	row := s.Rows("outcome=duplicate").Has(J{"items.#": 1})
	s.wantFunds(108.5, 170_000, 0)
	s.wantBooks(map[string]int64{"sales": -100_000, "unapplied": -row.Int("items.0.amount")})
	s.Post("/api/transactions/"+row.Text("items.0.id")+"/resolve", J{"paymentId": row.Text("items.0.paymentId")}).WantError(409, "ALREADY_PAID")
}

func TestMoneyForAnotherAttemptIsNoDuplicateOnceTheInvoicesOwnIsReversed(t *testing.T) {
	for name, c := range map[string]struct{ reversedFirst, elsewhere bool }{
		"it comes before the reversal": {},
		"after":                        {reversedFirst: true},
		"before, at another store":     {elsewhere: true},
	} {
		t.Run(name, func(t *testing.T) {
			s := openOn(shoptest.Patient(t), "push")
			other := shoptest.Open(s.Lunas, "push")
			b := s.invoice(J{"amount": 9_999_999, "scopeIds": []string{s.ID, other.ID}}) // which has one total
			first := b.qris().Want(201)
			s.pass(time.Hour)
			takesSecond := s.Shop
			if c.elsewhere {
				s.Charge(9_999_999)
				takesSecond = other
			}
			second := b.qris().Want(201).Has(J{"payment.scopeId": takesSecond.ID})
			firstTry := J{"id": "first try", "amount": first.Int("payment.totalAmount"), "time": sandboxtest.Friday.Add(time.Second)}
			secondTry := J{"id": "second try", "amount": second.Int("payment.totalAmount"), "time": s.Now()}
			s.Push(firstTry)
			b.is("PAID")

			if !c.reversedFirst {
				takesSecond.Push(secondTry)
				takesSecond.Rows("outcome=duplicate").Has(J{"items.#": 1})
			}
			s.Push(shoptest.With(firstTry, J{"status": "failed"}))
			s.pass(2 * time.Minute)
			takesSecond.Push(secondTry)

			row := "/api/transactions/" + takesSecond.Rows("outcome=late").Has(J{"items.#": 1}).Text("items.0.id")
			s.Get(row).Has(J{"paymentId": second.Text("payment.id"), "paymentLostItsMoney": true})
			takesSecond.WantEvents("transaction.late", 1)
			s.Post(row+"/resolve", J{"sale": true}).Want(200)
			s.wantBooks(map[string]int64{"unapplied": 0})
		})
	}
}

func TestADuplicateAtAnAcquirerBecomesLateToo(t *testing.T) {
	t.Parallel()
	s := openOn(shoptest.Start(t), "push")
	acquirer, _ := shoptest.OpenAtAcquirer(s.Lunas)
	b := s.invoice(J{"amount": 9_999_999, "scopeIds": []string{s.ID, acquirer.ID}}) // which has one total
	firstTry := J{"id": "first try", "amount": b.qris().Want(201).Int("payment.totalAmount"), "time": s.Now().Add(time.Second)}
	s.pass(time.Hour)
	s.Charge(9_999_999)
	second := b.qris().Want(201).Has(J{"payment.scopeId": acquirer.ID})
	s.Fault("acquirer", "unauthorized") // so that the second cannot be cancelled
	s.Push(firstTry)
	s.buyerPays(second)
	s.Fault("acquirer", "none")
	s.pass(10 * time.Minute)
	acquirer.Rows("outcome=duplicate").Has(J{"items.#": 1})

	s.Push(shoptest.With(firstTry, J{"status": "failed"}))
	s.pass(2 * time.Minute)
	acquirer.Rows("outcome=late").Has(J{"items.#": 1})
}

// lateNews pushes money that was paid at the start, for the QR of an invoice as it was answered.
func (s shop) lateNews(invoice Response) {
	s.Push(J{"amount": invoice.Int("payment.totalAmount"), "time": sandboxtest.Friday.Add(time.Second)})
}

func TestMoneyPaidInTimeForAnEarlierAttemptPaysAndUndoesWhatCameAfter(t *testing.T) {
	s := openOn(shoptest.Patient(t), "push")
	b := s.invoice()
	b.wallet(10_000).Want(201)
	first := b.qris().Want(201)
	s.pass(time.Hour)
	b.points(20).Want(201)
	b.wallet(30_000).Want(201)
	b.qris().Want(201)

	s.lateNews(first)
	b.is("PAID").Has(J{
		"due": 0, "tenders.0.status": "captured", "tenders.1.status": "returned", "tenders.2.status": "returned",
		"tenders.3.paymentId": first.Text("payment.id"), "payment.status": "CANCELLED",
	})
	s.wantFunds(openingPoints, 190_000, 0)
	s.wantBooks(map[string]int64{"sales": -100_000, "points": 0})
}

func TestMoneyPaidInTimePaysAnExpiredInvoiceUnlessOtherTendersWentBack(t *testing.T) {
	s := openOn(shoptest.Patient(t), "push")
	whole, part := s.invoice(J{"expiresInSeconds": 600}), s.mostlyPaid(J{"expiresInSeconds": 600})
	wholeQR, partQR := whole.qris().Want(201), part.qris().Want(201)
	s.pass(time.Hour)
	whole.is("EXPIRED")

	s.lateNews(wholeQR)
	whole.is("PAID")
	s.lateNews(partQR)
	part.is("EXPIRED").Has(J{"payment.status": "EXPIRED"})
	s.wantNothingTaken()
	row := s.Rows("outcome=late").Has(J{"items.#": 1, "items.0.paymentId": partQR.Text("payment.id")}).Text("items.0.id")
	s.wantBooks(map[string]int64{"sales": -100_000, "unapplied": -50_001})

	s.Post("/api/transactions/"+row+"/resolve", J{"paymentId": partQR.Text("payment.id")}).WantError(409, "NOT_PAYABLE")
	s.Post("/api/refunds", J{"transactionId": row, "method": "transfer", "reference": "back"}).Want(201)
	s.wantBooks(map[string]int64{"unapplied": 0})
}

func TestAPersonCanApplyMoneyToAnAttemptButNotTooLittle(t *testing.T) {
	s := openOn(shoptest.Patient(t), "push")
	b := s.mostlyPaid()
	attempt := b.qris().Want(201).Text("payment.id")
	s.Post(s.Stray(49_900)+"/resolve", J{"paymentId": attempt, "acceptShort": true}).WantError(409, "UNDERPAID")

	row := s.Stray(50_000)
	s.Get(row).Has(J{"suggestions.0.payment.invoiceId": b.ID})
	s.Post(row+"/resolve", J{"paymentId": attempt}).Want(200)
	b.is("PAID")
	s.wantFunds(108.5, 170_000, 0)
}
