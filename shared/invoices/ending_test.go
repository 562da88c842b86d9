package invoices_test

import (
	"testing"
	"time"

	"lunas/shared/sandbox/sandboxtest"
	"lunas/shared/sandbox/shoptest"
)

func TestAnAbandonedInvoiceGivesEverythingBack(t *testing.T) {
	s := open(t)
	b := s.mostlyPaid(J{"expiresInSeconds": 600})
	b.qris().Want(201)
	s.pass(20 * time.Minute)

	b.is("EXPIRED").Has(J{"tenders.0.status": "returned", "tenders.1.status": "returned", "payment.status": "EXPIRED"})
	s.wantNothingTaken()
	s.wantBooks(map[string]int64{"sales": 0, "points": 0, "wallets": -200_000})
	s.WantEvents("invoice.expired", 1)
	s.WantEvents("payment.expired", 0)
	b.cancel().Want(200).Has(J{"status": "EXPIRED"})
}

func TestACancelGivesEverythingBackAtOnce(t *testing.T) {
	s := open(t)
	b := s.mostlyPaid()
	b.qris().Want(201)
	for range 2 {
		b.cancel().Want(200).Has(J{"status": "CANCELLED", "payment.status": "CANCELLED", "tenders.0.status": "returned"})
		s.wantNothingTaken()
	}
	s.WantEvents("invoice.cancelled", 1)
	s.paid().cancel().WantError(409, "ALREADY_PAID")
}

func TestPointsStayOwedWhileTheAS400IsDown(t *testing.T) {
	s := open(t)
	b := s.mostlyPaid()
	s.Fault("as400", "down")
	b.cancel().Want(200).Has(J{"tenders.0.status": "returning", "tenders.1.status": "returned"})
	s.pass(10 * time.Minute)
	s.Fault("as400", "none")
	s.pass(20 * time.Minute)
	b.is("CANCELLED").Has(J{"tenders.0.status": "returned"})
	s.wantNothingTaken()
}

func TestTheAS400LosesItsReplyWhileTheInvoiceExpires(t *testing.T) {
	tests := []struct {
		name, want string
		cp, points float64
		balance    int64
	}{
		{"the points cover the rest", "PAID", 70, 58.5, 170_000},
		{"they do not", "EXPIRED", 20, openingPoints, openingBalance},
	}
	for _, tt := range tests {
		t.Run(tt.name, func(t *testing.T) {
			s := open(t)
			b := s.invoice(J{"expiresInSeconds": 30})
			b.wallet(30_000).Want(201)
			s.Fault("as400", "drop-reply")
			b.points(tt.cp).Want(202)
			s.Fault("as400", "down")
			s.pass(10 * time.Minute)
			b.is("OPEN").Has(J{"closing": true, "tenders.0.status": "held", "tenders.1.status": "pending"})

			s.Fault("as400", "none")
			s.pass(20 * time.Minute)
			b.is(tt.want)
			s.wantFunds(tt.points, tt.balance, 0)
		})
	}
}

func TestACancelWaitsForPointsWhoseOutcomeIsUnknown(t *testing.T) {
	s := open(t)
	b := s.invoice()
	b.wallet(30_000).Want(201)
	s.Fault("as400", "drop-reply")
	b.points(70).Want(202)
	b.cancel().Want(202).Has(J{"status": "OPEN", "closing": true, "tenders.0.status": "held"})
	s.Fault("as400", "none")
	s.pass(10 * time.Minute)
	b.is("CANCELLED")
	s.wantNothingTaken()
}

func TestTheFeedIsBlindAcrossTheExpiryAndTheBuyerHadPaid(t *testing.T) {
	for _, cancelled := range []bool{false, true} {
		s := open(t)
		b := s.mostlyPaid(J{"expiresInSeconds": 120})
		invoice := b.qris().Want(201)
		s.breakFeed("down")
		s.pay(invoice)
		if cancelled {
			b.cancel().Want(202)
		}
		s.pass(3 * time.Hour)
		b.is("OPEN").Has(J{"closing": true})
		s.wantFunds(108.5, 200_000, 30_000)

		s.breakFeed("none")
		s.pass(time.Hour)
		b.is("PAID")
		s.wantFunds(108.5, 170_000, 0)
		s.WantEvents("invoice.expired", 0)
	}
}

func TestACancelRacesTheMoney(t *testing.T) {
	s := openOn(shoptest.Patient(t), "push")
	var paid, owed int64
	for i := range 6 {
		b := s.mostlyPaid()
		total := b.qris().Want(201).Int("payment.totalAmount")
		push := func() Response {
			return s.Post("/api/scopes/"+s.ID+"/transactions", J{"transactions": []J{{"amount": total}}})
		}
		racers := []func() Response{b.cancel, push}
		var cancel Response
		switch i {
		case 0:
			cancel = b.cancel()
			push()
		case 1:
			push()
			cancel = b.cancel()
		default:
			cancel = sandboxtest.AtOnce(2, func(i int) Response { return racers[i]() })[0]
		}
		s.Drain()
		if cancel.Status == 200 {
			b.is("CANCELLED")
			owed += total
		} else {
			cancel.WantError(409, "ALREADY_PAID")
			b.is("PAID")
			paid++
		}
		s.wantFunds(openingPoints-20*float64(paid), openingBalance-30_000*paid, 0)
	}
	s.wantBooks(map[string]int64{"sales": -100_000 * paid, "unapplied": -owed})
	s.WantEvents("transaction.late", 6-int(paid))
}

func TestAnInvoiceMadeWhileTheClockRanAheadStillExpires(t *testing.T) {
	wrong := &sandboxtest.WrongClock{}
	s := openOn(sandboxtest.Start(t, sandboxtest.Options{Clock: wrong.Now}), "push")
	wrong.SetAhead(30 * 24 * time.Hour)
	b := s.invoice(J{"expiresInSeconds": 600})
	b.wallet(30_000).Want(201)
	s.RunSchedule()
	wrong.SetAhead(0)
	for range 4 {
		s.RunSchedule()
		s.Advance(10 * time.Minute)
	}
	b.is("EXPIRED")
	s.wantNothingTaken()
}
