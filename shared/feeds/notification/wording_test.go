package notification_test

import (
	"bytes"
	"log/slog"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"lunas/shared/sandbox/sandboxtest"
)

const gopayTitle = "Pembayaran QRIS statis diterima"

var knownWordings = []shown{
	{gopay, gopayTitle, "Rp 72.001 di Kedai Contoh, BOGOR."},
	{gobiz, "Pembayaran QRIS diterima!", "Rp72.001 berhasil diterima. ID transaksi: aB3dE5ID"},
	{dana, "Pembayaran Masuk", "Rp72.001 diterima DANA Bisnis."},
	{dana, "Pembayaran Masuk", "Rp72.001 dari BANK CONTOH berhasil diterima DANA Bisnis."},
	{shopee, "Pembayaran sebesar Rp72.001 diterima", "Pembayaran sebesar Rp72.001 telah diterima pada transaksi 200000000000000007."},
	{bca, "Merchant BCA", "Anda telah menerima pembayaran QRIS sebesar Rp 72.001 dari OVO."},
	{bca, "merchantBCA", "Pembayaran QRIS diterima KEDAI CONTOH Rp 72.001,00 13 Mar 2026 10:00:00 WIB RRN: 200000007"},
	{bri, "Info", "Kedai Contoh: Jenis Transaksi PURCHASE sebesar Rp 72.001 SUKSES pada 10:00"},
	{bni, "BNI Merchant", "Transaksi Sebesar Rp 72.001 dari BANK CONTOH telah berhasil"},
	{interactive, "Transaksi InterActive QRIS", "Pembayaran QRIS sebesar Rp 72.001 SITI CONTOH - BANK CONTOH telah diterima"},
}

func wantPaid(s shop, payment, answer sandboxtest.Response) {
	answer.Has(J{"result": "accepted"})
	payment.Has(J{"status": "PAID", "paidAmount": 72_001})
	s.rows().Has(J{"items.#": 1, "items.0.outcome": "settled", "items.0.sources": []string{"notification"}})
}

func TestEveryKnownWordingSettles(t *testing.T) { eachShown(t, knownWordings, wantPaid) }

func TestSpellingAndNamesDoNotChangeTheAmount(t *testing.T) {
	eachShown(t, []shown{
		{gopay, gopayTitle, "Rp\u00a072.001,00 di Kedai Contoh, BOGOR."},
		{gopay, gopayTitle, "IDR 72,001.00 di Kedai Contoh, BOGOR"},
		{gopay, "Pembayaran QRIS diterima!", " rp. 72001\u200e di  Kedai Contoh,\nBOGOR.\n"},
		{dana, "Pembayaran Masuk", "Rp72.001,- dari BANK 9 berhasil diterima DANA Bisnis."},
		{dana, "", "Rp72.001 diterima DANA Bisnis."},
		{dana, "", "Rp72.001 dari BANK CONTOH berhasil diterima DANA Bisnis."},
		{bca, "merchantBCA", "Pembayaran QRIS diterima\nKEDAI CONTOH\nRp 72.001,00\n13 Mar 2026 11:00:00 WITA\nRRN: 200000007"},
		{bri, "", "Serba Rp 5.000 Jenis Transaksi PURCHASE sebesar Rp 72.001 SUKSES"},
		{bni, "", "Transaksi sebesar Rp72,001 dari BANK CONTOH telah berhasil."},
		{interactive, "", "Pembayaran QRIS sebesar Rp 72.001 5 Rp 9.000 - X - BANK CONTOH telah diterima"},
	}, wantPaid)
}

func TestAnAmountInANameOrWithSenPaysNothing(t *testing.T) {
	eachShown(t, []shown{
		{gopay, gopayTitle, "Rp 500 di Rp 72.001 di Kedai Contoh, BOGOR."},
		{dana, "Pembayaran Masuk", "Rp500 dari Rp72.001 dari X berhasil diterima DANA Bisnis."},
		{bca, "merchantBCA", "Pembayaran QRIS diterima TOKO Rp 72.001 Rp 500,00 13 Mar 2026 10:00:00 WIB RRN: 7"},
		{interactive, "", "Pembayaran QRIS sebesar Rp 500 Pembayaran QRIS sebesar Rp 72.001 X - BANK telah diterima"},
		{gopay, gopayTitle, "Rp 72.001,50 di Kedai Contoh, BOGOR."},
		{gopay, gopayTitle, "Rp 720,01 di Kedai Contoh, BOGOR."},
	}, func(s shop, payment, _ sandboxtest.Response) {
		payment.Has(J{"status": "PENDING"})
		s.rows().Has(J{"items.#": 1, "items.0.outcome": "unmatched"})
	})
}

// notPayments are personal transfers, bank credits, top-ups, spending, a failure and a promotion.
var notPayments = []shown{
	{"com.gojek.gopay", "GoPay", "Rp72.001 dari Siti Contoh udah masuk ke GoPay kamu."},
	{"com.shopeepay.id", "ShopeePay", "Rp72.001 telah diterima dari SITI CONTOH."},
	{"ovo.id", "OVO", "Siti Contoh mengirimkan dana sebesar Rp 72.001 melalui aplikasi OVO"},
	{"id.co.bri.brimo", "BRImo", "Sobat BRI! Dana Rp72.001 masuk ke rekening 0000 pada 13/03"},
	{"com.bca.mybca", "myBCA", "Pemasukan sebesar IDR 72,001.00 dari SITI CONTOH"},
	{"com.example.wallet", "DANA", "Berhasil top up saldo Rp72.001 dari BANK CONTOH"},
	{"ovo.id", "OVO", "Top up sebesar Rp72.001 melalui BANK CONTOH, telah berhasil"},
	{"com.bca.mybca", "myBCA", "Pengeluaran sebesar IDR 72,001.00 di kategori Makanan."},
	{"com.bca.mybca", "myBCA", "You spent IDR 72,001.00 at KEDAI LAIN"},
	{"id.co.bri.brimo", "BRImo", "Sobat BRI! Dana Rp72.001 keluar dari rekening 0000"},
	{"com.gojek.gopay", "GoPay", "Rp72.001 udah dikirim ke Siti Contoh"},
	{"com.gojek.gopay", "GoPay", "kamu barusan bayar Rp72.001 di Kedai Lain"},
	{"com.example.bank", "Bank", "Transaksi Sebesar Rp 72.001 tidak berhasil"},
	{"com.example.shop", "Promo", "Cashback Rp72.001 diterima! Ambil hadiahmu"},
}

func TestOtherAppsLeaveNoTraceEvenWithTheRightWords(t *testing.T) {
	logged, err := os.Create(filepath.Join(t.TempDir(), "log"))
	if err != nil {
		t.Fatal(err)
	}
	defer logged.Close()
	defer slog.SetDefault(slog.Default())
	slog.SetDefault(slog.New(slog.NewTextHandler(logged, nil)))
	s := start(t)
	payment := s.charge()
	s.forward(received("app", "com.whatsapp")) // the key is cached from here on

	all := append([]shown{{"com.whatsapp", "Siti", strings.Repeat("Rp72.001 ", 20_000)}}, notPayments...)
	for _, n := range knownWordings {
		for _, app := range []string{"com.whatsapp", "com.gojek.gopay", n.app + ".clone"} {
			all = append(all, shown{app, n.title, n.text})
		}
	}
	calls := s.CallsDuring(func() {
		for _, n := range all {
			s.forward(J{"app": n.app, "title": n.title, "text": n.text}).Has(J{"result": "ignored"})
		}
	})
	if calls.Queue != 0 || calls.Table != int64(len(all)) {
		t.Errorf("%d notifications made the calls %+v, and should each only read the scope", len(all), calls)
	}
	s.Get(payment).Has(J{"status": "PENDING"})
	s.rows().Has(J{"items.#": 0})
	if log, _ := os.ReadFile(logged.Name()); len(log) == 0 || bytes.Contains(log, []byte("Rp")) || bytes.Contains(log, []byte("whatsapp")) {
		t.Errorf("the log holds: %.500s", log)
	}
}

func TestNoMerchantAppSettlesWithWordsThatMeanSomethingElse(t *testing.T) {
	s := start(t)
	payment := s.charge()
	for _, known := range append(knownWordings, shown{app: livin}) {
		for _, n := range notPayments {
			s.forward(J{"app": known.app, "title": known.title, "text": n.text}).Has(J{"result": "inbox"})
		}
	}
	s.Get(payment).Has(J{"status": "PENDING"})
}

func TestAMerchantAppsUnknownWordingWaitsForAPerson(t *testing.T) {
	eachShown(t, []shown{
		{dana, "DANA", "Berhasil top up saldo Rp72.001 dari BANK CONTOH"},
		{dana, "Siti mengirim pesan", "Rp72.001 diterima DANA Bisnis."},
		{dana, "", "Rp72.001 dari X kirim Rp1: berhasil diterima DANA Bisnis."},
		{dana, "Pembayaran Masuk", "Rp72.001 dari BANK CONTOH tidak berhasil diterima DANA Bisnis."},
		{bni, "BNI Merchant", "Transaksi Sebesar Rp 72.001 dari BANK CONTOH dibatalkan, pengembalian dana telah berhasil"},
		{dana, "Pembayaran Masuk", "Catatan: Rp72.001 diterima DANA Bisnis."},
		{dana, "Pembayaran Masuk", "Rp72.001 diterima DANA Bisnis. Hanya contoh!"},
		{gopay, "Pengembalian dana berhasil", "Rp 72.001 di Kedai Contoh, BOGOR."},
		{gobiz, "Pengembalian dana", "Rp72.001 berhasil diterima. ID transaksi: aB3dE5ID"},
		{gobiz, "", "Rp72.001 berhasil diterima. ID transaksi: aB3dE5ID. Transaksi dibatalkan."},
		{gopay, "", "Rp 72.001 di Kedai Contoh, BOGOR."},
		{gopay, "Ada uang masuk Rp72.001", ""},
		{shopee, "Pembayaran sebesar Rp500 diterima", "Pembayaran sebesar Rp72.001 telah diterima pada transaksi 7."},
		{bca, "Merchant BCA", "Anda telah menerima pembayaran QRIS sebesar Rp 72.001 dari OVO. Transaksi dibatalkan."},
		{bri, "", "Jenis Transaksi PURCHASE sebesar Rp 72.001 GAGAL"},
		{bri, "", "Jenis Transaksi REFUND sebesar Rp 72.001 SUKSES"},
		{bri, "Pembatalan", "Jenis Transaksi PURCHASE sebesar Rp 72.001 SUKSES"},
		{bri, "", "Jenis Transaksi PURCHASE sebesar Rp 72.001 SUKSES Jenis Transaksi PURCHASE sebesar Rp 500 SUKSES"},
		{bni, "BNI Merchant", "Transaksi Sebesar Rp 72.001 dari BANK CONTOH tidak berhasil"},
		{livin, "Livin' Merchant", "Diskon Rp5rb! Pembayaran Rp72.001 diterima"},
	}, func(s shop, payment, answer sandboxtest.Response) {
		answer.Has(J{"result": "inbox"})
		payment.Has(J{"status": "PENDING"})
		row := s.rows().Has(J{"items.#": 1, "items.0.outcome": "unmatched", "items.0.amount": 72_001}).Text("items.0.id")
		s.Post("/api/transactions/"+row+"/resolve", J{"paymentId": payment.Text("id")}).Want(200).Has(J{"outcome": "settled"})
	})
}

func TestAnAmountThatCannotBeReadIsNotGuessed(t *testing.T) {
	eachShown(t, []shown{
		{gopay, gopayTitle, "Rp 7.2001 di Kedai Contoh, BOGOR."},
		{gopay, gopayTitle, "Rp 720.010.000.000.000.000.000 di Kedai Contoh, BOGOR."},
		{dana, "Promo", "Dapatkan Rp72rb"},
	}, func(s shop, _, answer sandboxtest.Response) {
		answer.Has(J{"result": "inbox"})
		s.rows().Has(J{"items.#": 1, "items.0.outcome": "unmatched", "items.0.amount": 0})
	})
}

func TestAMerchantAppsTextWithoutAnAmountIsNotStored(t *testing.T) {
	eachShown(t, []shown{{gopay, "", ""}, {dana, "DANA", "Kode verifikasi kamu 720011"}}, func(s shop, _, answer sandboxtest.Response) {
		answer.Has(J{"result": "ignored"})
		s.rows().Has(J{"items.#": 0})
	})
}
