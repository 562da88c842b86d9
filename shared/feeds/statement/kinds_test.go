package statement_test

import (
	"fmt"
	"strings"
	"testing"
)

// aSale lets a file be imported, so that its other rows are listed as skipped.
const (
	outletHeader = "Outlet name,Transaction ID,Merchant ID,Amount,Transaction time,Payment Type\n"
	aSale        = "Toko,sale,G000000001,700,2026-03-13 09:00:00,QRIS\n"
)

func TestOnlyTheQRISRowsOfAReportAreMoney(t *testing.T) {
	for _, tt := range []struct{ file, row, skipped string }{
		{"offline-tender.csv", "tx-0001 44001 2026-03-14 21:08:28 unmatched",
			`[3: not QRIS: the payment type is "Offline Telkomsel Cash" 4: not QRIS: the payment type is "Cash"]`},
		{"midtrans-channel.csv", "mt-0001 25001 2026-03-14 10:15:30 unmatched", `[3: not QRIS: the payment type is "Bank Transfer"]`},
		{"xlsx-row-first-refs.xlsx", "tx-a1 25001 2026-03-14 10:15:30 unmatched", "[3: a food order]"},
	} {
		t.Run(tt.file, func(t *testing.T) {
			s := open(t, "gopay")
			if got := reasons(s.imports(fixture(t, tt.file), 1, 0)); got != tt.skipped {
				t.Errorf("skipped %s, want %s", got, tt.skipped)
			}
			s.wantRows(tt.row)
		})
	}
}

func TestARowThatIsNotTheStoresMoneyIsSkippedAndSettlesNothing(t *testing.T) {
	s := open(t, "gopay")
	id, _ := s.charge(25_000)
	s.imports(outletHeader+aSale, 1, 0)
	causes := map[string]string{
		"Total,,,25001,,\n":                                    "summary_line",
		"Grand Total:,,,25001,2026-03-13 10:00:00,\n":          "summary_line",
		",Jumlah,,25001,2026-03-13 10:00:00,\n":                "summary_line",
		"Toko,a,G000000001,25001,,QRIS\n":                      "unreadable_time",
		"Toko,a,G000000001,25001,2026-03-13,QRIS\n":            "unreadable_time",
		"Toko,a,G000000001,25001,46094,QRIS\n":                 "unreadable_time",
		"Toko,a,G000000001,25001,kemarin,QRIS\n":               "unreadable_time",
		"Toko,a,G000000001,n/a,2026-03-13 10:00:00,QRIS\n":     "unreadable_amount",
		"Toko,a,G000000001,0,2026-03-13 10:00:00,QRIS\n":       "zero_amount",
		"Toko,a,G000000002,25001,2026-03-13 10:00:00,QRIS\n":   "other_store",
		"Toko,a,G000000001,25001,2026-03-13 10:00:00,QRIS,x\n": "extra_cells",
		"Toko,a,G000000001,25001,2026-03-13 10:00":             "cut_off",

		"Toko,a,,25001,2026-03-13 10:00,QRIS\nToko,b,G2,25001,2026-03-13 10:00,QRIS\n": "names_no_store",
	}
	for _, paidBy := range []string{"GO-PAY", "Credit Card", "Cash", "Tunai", "Offline Ovo", "Offline QRIS", "Non-QRIS", "Voucher", ""} {
		causes["Toko,a,G000000001,25001,2026-03-13 10:00:00,"+paidBy+"\n"] = "not_qris"
	}
	for rows, cause := range causes {
		if skipped := s.imports(outletHeader+aSale+rows, 0, 1).Skipped; skipped[0].Line != 3 || skipped[0].Cause != cause {
			t.Errorf("%q: got %v, want line 3 skipped as %s", rows, skipped, cause)
		}
	}
	s.wantPayment(id, "PENDING")

	s.send(outletHeader+"Total Buah,a,g000000001,25001,2026-03-13 10:00:00,QRIS\nTotal Buah,a,G000000001,900,2026-03-13 10:00:00,QRIS\n", "").
		Has(J{"added": 1, "skipped.0.reason": "line 2 has the same id and another amount"})
	s.wantPayment(id, "PAID")
}

func TestARowsKindIsReadFromWhicheverColumnSaysIt(t *testing.T) {
	s := open(t, "gopay")
	for i, tt := range []struct{ column, qris, other, cause string }{
		{"Gopay Source", "GOPAY_INSTORE", "goresto_online", "food_order"},
		{"Tipe Pesanan", "QRIS", "GoFood Pesan Antar", "food_order"},
		{"Feature", "", "gomart_online", "food_order"},
		{"Feature", "", "payment_link", "other_feature"},
		{"Tipe Pembayaran", "QRIS Statis", "Offline Ovo", "not_qris"},
		{"Payment Method", "qris", "Virtual Account", "not_qris"},
		{"Metode Pembayaran", "GoPay QRIS", "Kartu Debit", "not_qris"},
		{"Transaction Type", "Payment", "Withdrawal", "payout"},
		{"Transaction Type", "Payment", "Adjustment", "not_a_payment"},
		{"Net Amount", "695", "0", "till_entry"},
	} {
		file := fmt.Sprintf("Transaction ID,Amount,Transaction time,%s\nq%d,700,2026-03-12 09:00,%s\nother,800,2026-03-12 09:00,%s\n", tt.column, i, tt.qris, tt.other)
		s.send(file, "").Want(200).Has(J{"added": 1, "skipped.#": 1, "skipped.0.line": 3, "skipped.0.cause": tt.cause})
	}
	s.imports(outletHeader+"Toko,plain,G000000001,900,2026-03-12 09:00,\n", 1, 0) // a column that is empty throughout says nothing
}

func TestAnImportThatSkipsEveryRowFailsWithTheCommonestCause(t *testing.T) {
	s := open(t, "gopay")
	cash := "Toko,a,G000000001,900,2026-03-13 09:00,Cash\n"
	s.send(outletHeader+"Total,,,1800,,\n"+cash+cash, "").WantError(422, "INVALID").Has(J{
		"reason": "all_rows_skipped", "values.cause": "not_qris",
		"message": `body: nothing was imported, because every row is skipped; 2 of 3 are like line 3: not QRIS: the payment type is "Cash"`,
	})
	s.send(shopeeHeader+"Payment,a,,25001,2026-03-13 10:00:00,\n", "").WantError(422, "INVALID").Has(J{"values.cause": "other_provider"})
	s.send(outletHeader+cash+cash+"Toko,b,G000000001,900,kemarin,QRIS\n", "").WantError(422, "INVALID").Has(J{"values.cause": "unreadable_time"})
	s.send(outletHeader, "").Want(200).Has(J{"totalRows": 0}) // a day without sales
}

func TestAFileWithShiftedColumnsIsRefusedAndItsOriginalCountsOnce(t *testing.T) {
	s := open(t, "push")
	for name, file := range map[string]string{
		"realigned by a joined id": fixture(t, "outlet-name-split.csv"),
		"the same as a workbook":   asWorkbook(t, strings.NewReplacer(",", " ", ";", ",").Replace(fixture(t, "outlet-name-split.csv"))),
		"without its quotes":       strings.ReplaceAll(fixture(t, "outlet-name-whole.csv"), `"`, ""),
		"without a merchant id":    "Outlet name;Order ID;Transaction ID;Amount;Transaction time\nKedai; Pusat;o-1,tx-1;500;2026-03-13 09:00\n",
		"ShopeePay's":              strings.ReplaceAll(fixture(t, "shopeepay.csv"), "Toko Uji", "Toko, Uji"),
	} {
		if reply := s.send(file, ""); reply.Status != 422 || reply.Text("reason") != "shifted_columns" || reply.Text("values.line") != "2" {
			t.Errorf("%s: got %d %s", name, reply.Status, reply.Body)
		}
	}
	s.imports(fixture(t, "outlet-name-whole.csv"), 2, 0)
	s.rows("").Has(J{"items.#": 2, "items.0.issuer": "BCA"})
}

func TestOnlyAStatusThatIsKnownToBeMoneySettles(t *testing.T) {
	s := open(t, "gopay")
	for _, tt := range []struct{ status, outcome, payment string }{
		{"SETTLEMENT", "settled", "PAID"},
		{"Berhasil", "settled", "PAID"},
		{"", "settled", "PAID"},
		{"Transaksi Gagal", "ignored", "PENDING"},
		{"Menunggu Pembayaran", "ignored", "PENDING"},
		{"KODE 17", "unmatched", "PENDING"},
	} {
		id, total := s.charge(25_000)
		s.imports(strings.Replace(s.report(sale{id, total, s.Now()}), "SETTLEMENT", tt.status, 1), 1, 0)
		s.rows(fmt.Sprint("amount=", total)).Has(J{"items.0.outcome": tt.outcome})
		s.wantPayment(id, tt.payment)
	}
}

func TestARowOfUnknownStatusSettlesOnceALaterReportIsSure(t *testing.T) {
	s := open(t, "gopay")
	id, total := s.charge(25_000)
	sure := s.report(sale{"a", total, s.Now()}, sale{"", 700, s.Now()})
	s.imports(strings.ReplaceAll(sure, "SETTLEMENT", "KODE 17"), 2, 0)
	s.wantPayment(id, "PENDING")
	s.imports(sure, 0, 2)
	s.wantPayment(id, "PAID")
}
