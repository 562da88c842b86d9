package matching_test

import (
	"fmt"
	"slices"
	"testing"
	"time"

	"lunas/shared/sandbox/shoptest"
)

func counterShop(t *testing.T) shoptest.Shop {
	t.Parallel()
	return shoptest.Open(shoptest.Start(t), "push", J{"settings": J{"counterSales": true}})
}

// overtake makes twice n sales, an hour apart, and pushes the first n. The phone forwards the others' notifications first,
// so the last n that it forwards count as new money. It returns the sales that are yet to be reported.
func overtake(s shoptest.Shop, n int) (later []line) {
	var shown []time.Time
	for i := range 2 * n {
		id := fmt.Sprint("tx-", i+1)
		if i < n {
			s.Push(J{"id": id, "amount": 9000})
		} else {
			later = append(later, line{ID: id, Amount: 9000, Time: s.Now()})
		}
		shown = append(shown, s.Now())
		s.Advance(time.Hour)
	}
	for _, at := range slices.Concat(shown[n:], shown[:n]) {
		forward(s, at)
	}
	return later
}

// loneNotification returns the id of the oldest row that has only one source.
func loneNotification(s shoptest.Shop) string {
	rows := s.Rows("")
	for i := rows.Int("items.#") - 1; i >= 0; i-- {
		if rows.Int(fmt.Sprint("items.", i, ".sources.#")) == 1 {
			return rows.Text(fmt.Sprint("items.", i, ".id"))
		}
	}
	s.T.Fatal("every row has been paired")
	return ""
}

func TestOvertakenNotificationsWaitEvenIfTheLaterSalesAreReportedLast(t *testing.T) {
	s := counterShop(t)
	later := overtake(s, 2)
	s.After(72 * time.Hour)
	s.Post("/api/books/close", J{"through": "2026-03-13"}).Want(200)
	s.Import(later...)
	settle(s)
	s.Rows("outcome=sale").Has(J{"items.#": 4, "items.0.providerId": "tx-4", "items.3.providerId": "tx-1"})
	s.Rows("outcome=unmatched").Has(J{"items.#": 2, "items.0.doubtful": true, "items.1.doubtful": true})
	s.WantEvents("transaction.unmatched", 2)
	wantTiedOut(s)
}

func TestADismissedNotificationThatWasOvertakenStaysDismissedInDoubt(t *testing.T) {
	t.Parallel()
	s := shoptest.Open(shoptest.Start(t), "push")
	first := s.Now()
	s.Push(J{"id": "tx-1", "amount": 9000})
	s.Advance(time.Hour)
	forward(s, s.Now())
	second := s.Now()
	s.Advance(time.Hour)
	forward(s, first.Add(time.Second))
	s.Post("/api/transactions/"+s.Rows("").Text("items.0.id")+"/resolve", J{"dismiss": true}).Want(200)
	s.Import(line{ID: "tx-2", Amount: 9000, Time: second})
	settle(s)
	s.Rows("outcome=dismissed").Has(J{"items.#": 1, "items.0.doubtful": true, "items.0.resolution.keyName": "first admin key"})
	wantSales(t, s, "tx-1", "tx-2")
	wantTiedOut(s)
}

func TestAnOvertakenNotificationThatWasRefundedTakesBackItsSale(t *testing.T) {
	s := counterShop(t)
	later := overtake(s, 1)
	id := loneNotification(s)
	s.Post("/api/refunds", J{"transactionId": id, "amount": 9000, "method": "cash", "reference": "return-1"}).Want(201)
	s.Import(later...)
	settle(s)
	s.Rows("").Has(J{"items.#": 2, "items.0.outcome": "sale", "items.1.id": id, "items.1.providerId": "tx-1", "items.1.outcome": "refunded"})
	wantTiedOut(s)
}

func TestANotificationThatTakesBackItsSaleDoesNotHideTheNextOvertakenOne(t *testing.T) {
	s := counterShop(t)
	later := overtake(s, 2)
	s.Post("/api/refunds", J{"transactionId": loneNotification(s), "amount": 1000, "method": "cash", "reference": "return-1"}).Want(201)
	s.Import(later...)
	settle(s)
	s.Rows("outcome=sale").Has(J{"items.#": 4})
	s.Rows("outcome=unmatched").Has(J{"items.#": 1, "items.0.doubtful": true})
	wantTiedOut(s)
}

func TestAnOvertakenNotificationThatPaidTakesBackTheSaleOfItsOwnTime(t *testing.T) {
	s := counterShop(t)
	s.Push(J{"id": "tx-0", "amount": 9000})
	forward(s, s.Now())
	s.Advance(5 * time.Hour)
	later := overtake(s, 1)
	id, p := loneNotification(s), s.Charge(9000)
	s.Post("/api/transactions/"+id+"/reopen", nil).Want(200)
	s.Post("/api/transactions/"+id+"/resolve", J{"paymentId": p.ID}).Want(200)
	s.Import(later...)
	settle(s)
	s.Rows("").Has(J{"items.#": 3, "items.1.id": id, "items.1.providerId": "tx-1", "items.1.outcome": "settled", "items.2.providerId": "tx-0"})
	wantTiedOut(s)
}

func TestANotificationThatCameBeforeALaterSaleStaysMoneyOfItsOwn(t *testing.T) {
	s := counterShop(t)
	s.Push(J{"id": "tx-1", "amount": 9000})
	forward(s, s.Now())
	s.Advance(time.Hour)
	forward(s, s.Now())
	s.Advance(90 * time.Second)
	s.Push(J{"id": "tx-3", "amount": 9000, "time": s.Now()})
	settle(s)
	s.Rows("outcome=sale").Has(J{"items.#": 3})
}

// displace makes two sales, of which only the later is pushed. Each is notified 16 hours late or more, so the first notification
// takes the later sale, and the second counts as new money. It returns the older sale, which is yet to be reported.
func displace(s shoptest.Shop) (older line) {
	older = line{ID: "tx-1", Amount: 9000, Time: s.Now()}
	s.Advance(8 * time.Hour)
	s.Push(J{"id": "tx-2", "amount": 9000})
	s.Advance(8 * time.Hour)
	forward(s, s.Now())
	s.Advance(10 * time.Hour)
	forward(s, s.Now())
	s.Advance(time.Hour)
	return older
}

func TestADisplacedNotificationWaitsEvenIfTheOlderSaleIsReportedLast(t *testing.T) {
	s := counterShop(t)
	s.Import(displace(s))
	settle(s)
	s.Rows("outcome=sale").Has(J{"items.#": 2, "items.0.providerId": "tx-2", "items.1.providerId": "tx-1"})
	s.Rows("outcome=unmatched").Has(J{"items.#": 1, "items.0.doubtful": true})
	wantTiedOut(s)
}

func TestADisplacedNotificationThatWasRefundedTakesBackItsSale(t *testing.T) {
	s := counterShop(t)
	older := displace(s)
	id := loneNotification(s)
	s.Post("/api/refunds", J{"transactionId": id, "amount": 1000, "method": "cash", "reference": "return-1"}).Want(201)
	s.Import(older)
	settle(s)
	s.Rows("").Has(J{"items.#": 2, "items.0.id": id, "items.0.providerId": "tx-2", "items.1.providerId": "tx-1", "items.1.sources.#": 2})
	wantTiedOut(s)
}

func TestANotificationStaysMoneyOfItsOwnIfTheOthersCameOnTime(t *testing.T) {
	s := counterShop(t)
	unnotified := line{ID: "tx-1", Amount: 9000, Time: s.Now()}
	s.Advance(8 * time.Hour)
	s.Push(J{"id": "tx-2", "amount": 9000})
	forward(s, s.Now())
	s.Advance(18 * time.Hour)
	forward(s, s.Now())
	s.Import(unnotified)
	settle(s)
	s.Rows("outcome=sale").Has(J{"items.#": 3})
}
