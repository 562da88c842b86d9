package invoices_test

import (
	"strings"
	"testing"
	"time"

	"lunas/shared/sandbox/sandboxtest"
)

func TestPointsTheWalletAndQRISPayOneInvoice(t *testing.T) {
	s := open(t)
	b := s.mostlyPaid(J{"reference": "1042"})
	s.wantFunds(108.5, 200_000, 30_000)
	s.wantBooks(map[string]int64{"sales": 0, "points": 0})

	s.pay(b.qris().Want(201).Has(J{"payment.requestedAmount": 50_000, "payment.totalAmount": 50_001, "payment.reference": "1042/1"}))
	b.is("PAID").Has(J{
		"due": 0, "paidAt": "2026-03-13T03:00:00Z", "payment.status": "PAID", "tenders.#": 3,
		"tenders.0.amount": 20_000, "tenders.0.status": "captured", "tenders.1.status": "captured", "tenders.2.type": "qris", "tenders.2.amount": 50_000,
	})
	s.wantFunds(108.5, 170_000, 0)
	s.wantBooks(map[string]int64{"sales": -100_000, "points": 20_000, "wallets": -170_000, "clearing:" + s.ID: 50_001, "suffixes": -1})
	s.WantEvents("invoice.paid", 1)
	s.WantEvents("payment.paid", 0)
	s.Get("/api/payments?scopeId=" + s.ID).Has(J{"items.#": 0})
	s.Get("/api/invoices?status=PAID").Has(J{"items.#": 1, "items.0.payment.status": "PAID"})
}

func TestTendersThatCoverAnInvoicePayItWithoutAQR(t *testing.T) {
	s := open(t)
	b := s.invoice()
	b.wallet(30_000).Want(201)
	b.wallet(20_000).Want(201)
	b.points(50).Want(201).Has(J{"status": "PAID", "payment": nil})
	s.wantFunds(78.5, 150_000, 0)
	s.wantBooks(map[string]int64{"sales": -100_000, "points": 50_000, "wallets": -150_000})
}

func TestARepeatedTenderCountsOnce(t *testing.T) {
	s := open(t)
	b := s.invoice()
	for _, status := range []int{201, 200} {
		b.points(20, J{"reference": "p"}).Want(status)
		b.wallet(80_000, J{"reference": "w"}).Want(status).Has(J{"status": "PAID", "tenders.#": 2})
	}
	b.points(21, J{"reference": "p"}).WantError(422, "REFERENCE_REUSED")
	b.wallet(20_000, J{"reference": "p"}).WantError(422, "REFERENCE_REUSED")
	b.points(20, J{"reference": "w"}).WantError(422, "REFERENCE_REUSED")
	s.wantFunds(108.5, 120_000, 0)
}

func TestTenTendersRaceForOneBalanceDue(t *testing.T) {
	s := open(t)
	other, b := s.Another(), s.invoice(J{"amount": 30_000})
	replies := sandboxtest.AtOnce(10, func(i int) Response {
		racer := b.as([]sandboxtest.Client{s.Client, other.Client}[i%2])
		if i < 4 {
			return racer.points(30)
		}
		return racer.wallet(30_000)
	})
	if got := countStatuses(replies); got[201] != 1 || got[409] != 9 {
		t.Fatalf("got the statuses %v, want one 201 and nine 409", got)
	}
	if b.is("PAID").Has(J{"tenders.#": 1}).Text("tenders.0.type") == "points" {
		s.wantFunds(98.5, 200_000, 0)
	} else {
		s.wantFunds(openingPoints, 170_000, 0)
	}
	s.WantEvents("invoice.paid", 1)
}

func TestTenAccountsShareABillWithAQR(t *testing.T) {
	s := open(t)
	b := s.invoice()
	for range 10 {
		id := unique("friend")
		s.openAccount(id)
		b.wallet(5000, J{"accountId": id}).Want(201)
	}
	b.wallet(5000).WantError(429, "LIMIT_REACHED")
	s.pay(b.qris().Want(201))
	b.is("PAID")
	s.wantBooks(map[string]int64{"sales": -100_000})
}

func TestABadTenderIsRejectedWithItsCauseAndMovesNothing(t *testing.T) {
	s := open(t)
	b := s.invoice(J{"amount": 500_000})
	tests := []struct {
		reply      Response
		status     int
		code, says string
	}{
		{b.wallet(500_001), 409, "OVERPAID", "Rp500000"},
		{b.points(500.01), 409, "OVERPAID", "Rp500000"},
		{b.points(99_999_999_999), 409, "OVERPAID", "cp"},
		{b.wallet(200_001), 409, "INSUFFICIENT", "Rp200000 available"},
		{b.points(129), 409, "INSUFFICIENT", "fewer than 129"},
		{b.wallet(5, J{"accountId": "nobody"}), 404, "NOT_FOUND", "nobody"},
		{b.points(5, J{"memberId": "SH-1"}), 404, "NOT_FOUND", "SH-1"},
		{b.points(0.001), 422, "INVALID", "two decimals"},
		{b.points(-1), 422, "INVALID", "above zero"},
		{b.points(5, J{"amount": 5000}), 422, "INVALID", "amount"},
		{b.wallet(5, J{"reference": ""}), 422, "INVALID", "reference"},
		{b.wallet(5, J{"accountId": ""}), 422, "INVALID", "accountId"},
		{b.tender(J{"type": "cash"}), 422, "INVALID", "type"},
		{s.invoice(J{"amount": 10_000_000}).qris(), 422, "INVALID", "at most Rp9999999"},
		{bill{s.Client, "inv_none"}.wallet(5), 404, "NOT_FOUND", "inv_none"},
	}
	for _, tt := range tests {
		if message := tt.reply.WantError(tt.status, tt.code).Text("message"); !strings.Contains(message, tt.says) {
			t.Errorf("%q does not name %q", message, tt.says)
		}
	}
	s.Patch("/api/settings", J{"rupiahPerCp": 25}).Want(200)
	b.points(0.01).WantError(422, "INVALID").Has(J{"reason": "points_not_whole_rupiah"})
	s.Patch("/api/settings", J{"rupiahPerCp": 0}).Want(200).Has(J{"rupiahPerCp": nil})
	b.points(1).WantError(409, "NO_POINTS_RATE")

	b.is("OPEN").Has(J{"due": 500_000, "tenders.#": 0})
	s.wantNothingTaken()
}

func TestAnEndedInvoiceTakesNoTender(t *testing.T) {
	s := open(t)
	paid, cancelled, overdue := s.invoice(), s.invoice(), s.invoice(J{"expiresInSeconds": 30})
	paid.wallet(100_000).Want(201)
	cancelled.cancel().Want(200)
	s.Advance(30 * time.Second) // its job has not run
	for b, code := range map[bill]string{paid: "ALREADY_PAID", cancelled: "INVOICE_ENDED", overdue: "INVOICE_ENDED"} {
		for _, reply := range []Response{b.wallet(5), b.points(1), b.qris(), b.buyerAsksForQR()} {
			reply.WantError(409, code)
		}
	}
	s.wantFunds(openingPoints, 100_000, 0)
}

func TestOnlyItsInvoiceUndoesATender(t *testing.T) {
	s := open(t)
	b := s.mostlyPaid(J{"expiresInSeconds": 30 * 86400})
	s.Post("/api/as400/void-cp", J{"memberId": member, "ref": b.ID + "_1"}).WantError(403, "FORBIDDEN")
	s.Post("/api/holds/"+b.ID+"_2/release", nil).Want(404)
	s.pass(20 * 24 * time.Hour) // a hold for goods lasts a week
	s.wantFunds(108.5, 200_000, 30_000)
}

func TestPointsWhoseReplyWasLostKeepTheirPlace(t *testing.T) {
	s := open(t)
	b := s.invoice()
	s.Fault("as400", "drop-reply")
	b.points(20, J{"reference": "p"}).Want(202).Has(J{"due": 80_000, "tenders.0.status": "pending"})
	b.qris().WantError(409, "TENDER_PENDING")
	b.wallet(80_001).WantError(409, "OVERPAID")
	b.wallet(80_000).Want(201).Has(J{"status": "OPEN", "due": 0})

	s.Fault("as400", "none")
	s.After(time.Minute)
	b.is("PAID")
	b.points(20, J{"reference": "p"}).Want(200)
	s.wantFunds(108.5, 120_000, 0)
}

func TestPointsThatWereNeverTakenFreeTheirPlaceAndTheirReference(t *testing.T) {
	for _, fault := range []string{"down", "unauthorized"} {
		t.Run(fault, func(t *testing.T) {
			s := open(t)
			b := s.invoice()
			s.Fault("as400", fault)
			if status := b.points(20, J{"reference": "p"}).Status; status != 202 && status != 503 {
				t.Fatalf("got %d", status)
			}
			s.Fault("as400", "none")
			s.pass(2 * time.Hour)
			b.is("OPEN").Has(J{"due": 100_000, "tenders.#": 0})
			s.wantNothingTaken()

			b.points(20, J{"reference": "p"}).Want(201).Has(J{"due": 80_000})
			s.wantFunds(108.5, 200_000, 0)
		})
	}
}
