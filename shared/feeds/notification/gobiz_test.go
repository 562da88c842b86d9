package notification_test

import (
	"os"
	"testing"
	"time"
)

func sample(t *testing.T, name string) string {
	body, err := os.ReadFile("testdata/" + name)
	if err != nil {
		t.Fatal(err)
	}
	return string(body)
}

func TestAGoBizNotificationSettles(t *testing.T) {
	s := start(t)
	payment := s.chargeFor(25_000)
	s.post("/notifications", sample(t, "notif-gobiz-a.json")).Want(202).Has(J{"result": "accepted"})
	s.Get(payment).Has(J{"status": "PAID", "paidAmount": 25_001})
	s.rows().Has(J{"items.#": 1, "items.0.providerId": nil}) // its id is not the feed's
}

func TestEachStackedLineIsOneSaleHoweverOftenItComes(t *testing.T) {
	s := start(t)
	first, second := s.chargeFor(25_000), s.chargeFor(6_000)
	s.post("/notifications", sample(t, "notif-gobiz-stacked-a.json")).Want(202).Has(J{"result": "accepted"})
	s.Get(first).Has(J{"status": "PAID"})
	s.Get(second).Has(J{"status": "PAID"})

	s.Advance(26 * time.Hour)
	third, sameTotal := s.chargeFor(9_000), s.chargeFor(25_000)
	s.forward(J{"app": gobiz, "time": s.Now(), "id": 7, "text": "Rp9.001 berhasil diterima. ID transaksi: Rp123456. " +
		"Rp 6.001,00 berhasil diterima ID transaksi: zX1cV9ID\r\nRp25.001 berhasil diterima. ID transaksi: qW7eR2ID."})
	s.Get(third).Has(J{"status": "PAID"})
	s.Get(sameTotal).Has(J{"status": "PENDING"})
	s.rows().Has(J{"items.#": 3})
}

func TestTwoLinesOfOneAmountAreTwoSales(t *testing.T) {
	s := start(t)
	s.forward(J{"app": gobiz, "text": "Rp5.000 berhasil diterima. ID transaksi: aaaaaaID\nRp5.000 berhasil diterima. ID transaksi: AAAAAAID"})
	s.rows().Has(J{"items.#": 2})
}

func TestAStackedLineThatIsCutOrUnknownWaitsWhileTheOthersSettle(t *testing.T) {
	for _, last := range []string{"Rp6.001 berhasil diterima. ID transaksi: zX1c", "Rp6.001 berhasil dite…", "Rp6.001 gagal diterima. ID transaksi: zX1cV9ID"} {
		s := start(t)
		first, second := s.chargeFor(25_000), s.chargeFor(6_000)
		s.forward(J{"app": gobiz, "text": "Rp25.001 berhasil diterima. ID transaksi: qW7eR2ID\n" + last}).Has(J{"result": "accepted"})
		s.Get(first).Has(J{"status": "PAID"})
		s.Get(second).Has(J{"status": "PENDING"})
		s.Get("/api/transactions?outcome=unmatched").Has(J{"items.#": 1, "items.0.amount": 6_001})
	}
}

func TestAForwarderMayPostAForm(t *testing.T) {
	s := start(t)
	payment := s.chargeFor(25_000)
	for _, spoiled := range []string{
		"app=com.whatsapp&text=Rp25.001+diterima+DANA+Bisnis.&app=id.dana", // a chat message pasted without escaping
		"app=id.dana&text=100%",
		"Rp25.001 diterima DANA Bisnis.",
	} {
		s.post("/notifications", spoiled).WantError(400, "INVALID")
	}
	s.post("/notifications", "package=id.dana&text=x").WantError(422, "INVALID")
	s.Get(payment).Has(J{"status": "PENDING"})

	s.post("/notifications", sample(t, "form-body-a.txt")).Want(202).Has(J{"result": "accepted"})
	s.Get(payment).Has(J{"status": "PAID"})
}
