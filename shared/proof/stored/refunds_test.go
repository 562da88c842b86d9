package stored_test

import (
	"fmt"
	"testing"
	"time"

	"lunas/shared/app/local"
	"lunas/shared/platform/table"
)

// earlyTopUp is a top-up of ani's, as 0.1.0 stored it once the row had paid it.
func earlyTopUp(id, transactionID string, amount int) table.Change {
	return table.Change{Item: table.Item{
		Place: table.Place{Key: table.Key{PK: "payment#" + id, SK: "payment"}}, Version: id, Format: 1,
		Data: fmt.Appendf(nil, `{"id":%q,"scopeId":"scp_demo","accountId":"ani","status":"PAID","amount":%d,"total":%[2]d,"paidAmount":%[2]d,"transactionId":%q}`,
			id, amount, transactionID),
	}}
}

func TestTheFirstReleasesRefundedRowsBecomeRefundsOrWaitForTheirAmounts(t *testing.T) {
	dir, _ := unpack(t, "testdata/0.1.0.zip")
	january := time.Date(2026, 1, 20, 3, 0, 0, 0, time.UTC)
	const refunded = `,"state":"refunded","reportedAt":"2026-02-02T03:00:00Z"`
	l := merchant{Lunas: start(t, dir, func(storage *local.Storage) {
		commitAll(t, storage.Table, []table.Change{
			earlyRow("txn_whole", "refunded", 7000, january, refunded+`,"status":"REFUND","paymentId":"pay_whole"`), earlyTopUp("pay_whole", "txn_whole", 7000),
			earlyRow("txn_part", "refunded", 9000, january, refunded+`,"status":"PARTIAL_REFUND","paymentId":"pay_part"`), earlyTopUp("pay_part", "txn_part", 9000),
		})
	})}
	balance := l.Get("/api/accounts/ani").Int("balance")
	l.Get("/api/books/balances").Want(200)

	l.Get("/api/refunds").Has(J{
		"items.#": 1, "items.0.amount": 7000, "items.0.at": "2026-02-02T03:00:00Z", "items.0.paymentId": "pay_whole", "items.0.needsPerson": true,
	})
	l.Get("/api/topups/pay_whole").Has(J{"refundedAmount": 7000})
	l.Get("/api/transactions/txn_part").Has(J{"outcome": "settled", "refundUnknown": true})
	l.Get("/api/accounts/ani").Has(J{"balance": balance})
	if events := l.Events("refund.done"); len(events) > 0 {
		t.Errorf("%d old refunds were announced again", len(events))
	}

	l.wantProblem("refund_left_in_wallet", true)
	for range 2 {
		l.Post("/api/refunds/"+l.Get("/api/refunds").Text("items.0.id")+"/accept", J{"note": "nobody adjusted it", "debit": true}).Want(200)
	}
	l.Get("/api/accounts/ani").Has(J{"balance": balance - 7000})
	l.wantProblem("refund_left_in_wallet", false)

	l.Post("/api/refunds", J{"paymentId": "pay_part", "method": "provider", "amount": 1000, "reference": "r"}).Want(201)
	l.Get("/api/accounts/ani").Has(J{"balance": balance - 8000})
}
