package notification_test

import (
	"fmt"
	"strings"
	"testing"

	"lunas/shared/sandbox/feedsim"
	"lunas/shared/sandbox/sandboxtest"
)

// wantOutcome checks that the notification paid the shop's Rp72.001 or, given a reason, that it waits with it.
func wantOutcome(s shop, notification J, reason string) {
	s.T.Helper()
	payment := s.charge()
	answer := s.forward(notification)
	if reason == "" {
		wantPaid(s, s.Get(payment), answer)
		return
	}
	s.Get(payment).Has(J{"status": "PENDING"})
	told := answer.Has(J{"result": "inbox"}).Text("message")
	kept := s.rows().Has(J{"items.#": 1, "items.0.outcome": "unmatched", "items.0.amount": 72_001}).Text("items.0.text")
	if !strings.Contains(told, reason) || !strings.Contains(kept, reason) {
		s.T.Errorf("the answer says %q and the row %q; want %q in both", told, kept, reason)
	}
}

func TestAnAppCountsOnlyIfTheQRISListsItsAcquirer(t *testing.T) {
	l := sandboxtest.Start(t, sandboxtest.Options{})
	served := map[string]string{gopay: "gopay", gobiz: "gopay", dana: "dana", shopee: "shopee", bca: "bca", bri: "bri", bni: "bni"}
	for i, n := range knownWordings {
		for j, acquirers := range []string{"gopay", "dana bca", "shopee bri", "bni", "another", ""} {
			t.Run(n.app+" at "+acquirers, func(t *testing.T) {
				merchantID := fmt.Sprint(i, "-", j)
				s := openWith(t, l, merchantID, feedsim.Sticker(acquirers, merchantID, "KEDAI CONTOH", "BOGOR"))
				reason := "does not list the acquirer"
				if n.app == interactive || acquirers == "" || strings.Contains(acquirers, served[n.app]) {
					reason = ""
				}
				wantOutcome(s, J{"app": n.app, "title": n.title, "text": n.text}, reason)
			})
		}
	}
}

func TestANotificationThatNamesAnotherStoreWaits(t *testing.T) {
	const other = "names another store"
	l := sandboxtest.Start(t, sandboxtest.Options{})
	for i, tt := range []struct{ inQRIS, setting, named, reason string }{
		{"KEDAI CONTOH", "", "Kedai  Contoh, KOTA BOGOR", ""},
		{"KEDAI CONTOH", "", "Kedai-Contoh", ""},
		{"Kedai Contoh, CBNG", "", "Kedai Contoh, CBNG", ""},
		{"Kedai Contoh, CBNG", "", "Kedai Contoh, CBNG, BOGOR", ""},
		{"Warung Nasi Padang Sederhana Jaya", "", "Warung Nasi Padang Sederhana Jaya, BOGOR", ""},
		{"Serba Rp 5.000 di Pojok", "", "Serba Rp 5.000 di Pojok, BOGOR", ""},
		{"Martabak Gagal Diet", "", "Martabak Gagal Diet, BOGOR", ""},
		{"PT CONTOH ABADI", "Kopi Pagi", "Kopi Pagi, BOGOR", ""},
		{"PT CONTOH ABADI", "Kopi Pagi, Bogor", "Kopi Pagi, BOGOR", ""},

		{"KEDAI CONTOH", "", "Warung Sebelah, BOGOR", other},
		{"KEDAI CONTOH", "", "Kedai Contoh 2, BOGOR", other},
		{"KEDAI CONTOH", "", "Kedai, BOGOR", other},
		{"KEDAI CONTOH", "", "Kedai Contoh, Cabang Dua, BOGOR", other},
		{"KEDAI CONTOH", "", "Kedai Contoh, SURABAYA", other},
		{"KEDAI CONTOH", "Kopi Pagi", "Kedai Contoh, BOGOR", other},
		{"PT CONTOH ABADI", "Kopi Pagi, Bogor", "Kopi Pagi, DEPOK", other},
	} {
		for j, notification := range []J{
			{"app": gopay, "title": gopayTitle, "text": "Rp 72.001 di " + tt.named + "."},
			{"app": bca, "text": "Pembayaran QRIS diterima " + tt.named + " Rp 72.001,00 13 Mar 2026 10:00:00 WIB RRN: 7"},
		} {
			t.Run(tt.named, func(t *testing.T) {
				merchantID := fmt.Sprint(i, "-", j)
				s := openWith(t, l, merchantID, feedsim.Sticker("gopay bca", merchantID, tt.inQRIS, "BOGOR"))
				s.Patch("/api/scopes/"+s.id, J{"settings": J{"notificationName": tt.setting}}).Want(200)
				wantOutcome(s, notification, tt.reason)
			})
		}
	}
}

func TestANotificationWhoseTimeCannotBeReadWaits(t *testing.T) {
	l := sandboxtest.Start(t, sandboxtest.Options{})
	for i, tt := range []struct {
		time   any
		reason string
	}{
		{"19/01/2026 21:24", "time cannot be read"}, {"kemarin", "time cannot be read"}, {"10:15", "time cannot be read"},
		{"{not_timestamp}", ""}, {"%antime", ""}, {0, ""}, {"", ""},
	} {
		wantOutcome(open(t, l, fmt.Sprint(i)), received("time", tt.time), tt.reason)
	}
}
