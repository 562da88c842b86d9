package listing_test

import (
	"testing"

	"lunas/shared/feeds/internal/listing"
	"lunas/shared/matching/transaction"
	"lunas/shared/platform/upstream"
)

func TestAStatusIsKnownByItsWords(t *testing.T) {
	for want, labels := range map[transaction.RowState][]upstream.Text{
		transaction.RowReceived: {
			"", " ", "SETTLEMENT", "capture", "IN", "Money In", "Pembayaran Berhasil", "Transaksi sukses.", "PAYMENT_SUCCESS",
			"paymentReceived", "Sudah Dibayar", "LUNAS", "Dana masuk", "true", "ORDER_PAID", "Pesanan Selesai", "Pembayaran pesanan diterima",
		},
		transaction.RowPending: {
			"PENDING", "Menunggu Pembayaran", "belum dibayar", "Belum Lunas", "awaiting_payment", "IN_PROGRESS", "in review", "not yet paid",
			"Sedang diproses", "Tertunda", "UNPAID", "authorize", "on-hold", "pendingPayment",
		},
		transaction.RowFailed: {
			"Transaksi Gagal", "tidak berhasil", "Pembayaran tdk sukses", "payment_failed", "PAYMENTFAILED", "error", "OUT", "Dana keluar",
			"not paid", "notSuccessful", "unsuccessful", "Berhasil dibatalkan", "Kadaluarsa", "kedaluwarsa", "timed out", "deny", "EXPIRE",
			"Ditolak oleh bank", "Gagal: saldo tidak cukup", "false",
		},
		transaction.RowRefunded: {"REFUND", "PARTIAL_REFUND", "Refund berhasil", "Pengembalian Dana", "dikembalikan", "void", "chargeback", "Reversed"},
	} {
		for _, label := range labels {
			if state, known := listing.ReadStatus(label); state != want || !known {
				t.Errorf("%q: got %q, known %t; want %q", label, state, known, want)
			}
		}
	}
}

func TestAStatusThatSaysSomethingElseIsUnknown(t *testing.T) {
	for _, label := range []upstream.Text{
		"NEWLY_INVENTED", "1", "00", "-", "{}", "payment", "partially paid", "Penarikan berhasil", "withdrawal success", "credit card",
		"refund failed", "Menunggu pengembalian dana", "not refunded", "no error", "checkout", "PAID_OUT", "失败",
		"Order Accepted", "order_confirmed", "Order Received", "Pesanan Diterima", "Pesanan Masuk", "pesanan telah disetujui",
	} {
		if state, known := listing.ReadStatus(label); state != transaction.RowReceived || known {
			t.Errorf("%q: got %q, known %t", label, state, known)
		}
	}
}
