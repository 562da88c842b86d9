package matching_test

import (
	"testing"
	"time"

	"lunas/shared/sandbox/shoptest"
)

// forward sends a notification that the phone showed earlier.
func forward(s shoptest.Shop, shownAt time.Time) {
	s.T.Helper()
	s.Post("/api/scopes/"+s.ID+"/notifications", J{"app": "id.dana", "text": "Rp9.000 diterima DANA Bisnis.", "time": shownAt}).Want(202)
	s.Drain()
}

// settle lets the writer carry out the commands that it has left itself, and those that they leave.
func settle(s shoptest.Shop) {
	for range 3 {
		s.After(time.Minute)
	}
}

// moveHome shows whose the misplaced row is, and has a person move it.
func moveHome(own shoptest.Shop, misplaced line, transactionID string) {
	own.Import(namedAt(own, misplaced))
	own.Post("/api/transactions/"+transactionID+"/reopen", nil).Want(200)
	settle(own)
}

func TestANotificationThatAMisplacedRowKeptFromItsSaleDoesNotCountAgain(t *testing.T) {
	wrong, own := twoStores(t, "push")
	misplaced := line{ID: "tx-0", Amount: 9000, Time: own.Now()}
	wrong.Import(misplaced)
	for _, id := range []string{"tx-1", "tx-2", "tx-3"} { // each notification is taken for the sale before its own
		wrong.Advance(13 * time.Hour)
		wrong.Push(J{"id": id, "amount": 9000})
		wrong.Advance(time.Second)
		forward(wrong, wrong.Now())
	}
	moveHome(own, misplaced, wrong.Rows("").Text("items.3.id"))
	wrong.Rows("").Has(J{"items.#": 4, "items.2.providerId": nil, "items.2.doubtful": true})
}

func TestANotificationThatPaidTakesBackItsSaleWhenAMisplacedRowLeaves(t *testing.T) {
	wrong, own := twoStores(t, "push")
	p := wrong.Charge(9000)
	misplaced, paidAt := line{ID: "tx-0", Amount: p.Total, Time: own.Now()}, own.Now()
	announceSale(wrong, p.Total)
	wrong.Import(misplaced)
	wrong.Import(line{ID: "tx-1", Amount: p.Total, Time: paidAt})
	wrong.Advance(2 * time.Hour)
	wrong.Push(J{"id": "tx-2", "amount": p.Total})
	announceSale(wrong, p.Total) // which is taken for tx-1's
	own.Import(namedAt(own, misplaced))
	settle(own)
	wrong.Rows("").Has(J{
		"items.#": 2, "items.0.providerId": "tx-2", "items.0.sources.#": 2,
		"items.1.providerId": "tx-1", "items.1.paymentId": p.ID, "items.1.outcome": "settled",
	})
}

func TestANotificationThatPaidPassesOverAnOlderSaleWhenAMisplacedRowLeaves(t *testing.T) {
	wrong, own := twoStores(t, "push")
	earlier := wrong.Now()
	wrong.Advance(time.Hour)
	p := wrong.Charge(9000)
	misplaced := line{ID: "tx-0", Amount: p.Total, Time: own.Now()}
	announceSale(wrong, p.Total)
	wrong.Import(misplaced)
	wrong.Import(line{ID: "tx-1", Amount: p.Total, Time: earlier}, line{ID: "tx-2", Amount: p.Total, Time: own.Now()})
	own.Import(namedAt(own, misplaced))
	settle(own)
	wrong.Rows("").Has(J{"items.#": 2, "items.0.providerId": "tx-2", "items.0.outcome": "settled", "items.1.providerId": "tx-1"})
}

func TestAPushOutlivesTwoMisplacedRowsThatPassedForItsSale(t *testing.T) {
	wrong, own := twoStores(t, "push")
	p := wrong.Charge(9000)
	first, second := line{ID: "tx-8", Amount: p.Total, Time: own.Now().Add(-70 * time.Second)}, line{ID: "tx-9", Amount: p.Total, Time: own.Now()}
	announceSale(wrong, p.Total)
	wrong.Import(first)
	wrong.Import(second)
	wrong.Push(J{"id": "tx-1", "amount": p.Total, "time": own.Now()})
	for _, misplaced := range []line{first, second} {
		own.Import(namedAt(own, misplaced))
		settle(own)
	}
	wrong.Rows("").Has(J{"items.#": 1, "items.0.providerId": "tx-1", "items.0.outcome": "settled"})
	wantSales(t, own, "tx-8", "tx-9")
}

func TestASaleThatHasItsNotificationDoesNotSwallowAnotherWhenAMisplacedRowLeaves(t *testing.T) {
	wrong, own := twoStores(t, "push")
	misplaced := line{ID: "tx-0", Amount: 9000, Time: own.Now()}
	wrong.Push(J{"id": "tx-1", "amount": 9000})
	forward(wrong, wrong.Now())
	wrong.Post("/api/transactions/"+wrong.Rows("").Text("items.0.id")+"/resolve", J{"dismiss": true}).Want(200)
	wrong.Advance(2 * time.Hour)
	forward(wrong, wrong.Now())
	wrong.Import(misplaced) // which takes the dismissed row's place
	moveHome(own, misplaced, wrong.Rows("").Text("items.1.id"))
	wrong.Rows("").Has(J{"items.#": 2, "items.0.providerId": nil, "items.1.providerId": "tx-1"})
}

func TestASaleThatPartsFromAnEqualOneFindsTheNotificationThatCameMeanwhile(t *testing.T) {
	t.Parallel()
	s := shoptest.Open(shoptest.Start(t), "push")
	soldAt := s.Now()
	s.Push(J{"id": "tx-2", "amount": 9000})
	forward(s, soldAt)
	s.Post("/api/transactions/"+s.Rows("").Text("items.0.id")+"/resolve", J{"dismiss": true}).Want(200)
	s.Import(line{ID: "tx-1", Amount: 9000, Time: soldAt.Add(-time.Minute)})
	s.Advance(5 * time.Minute)
	forward(s, s.Now())
	s.Push(J{"id": "tx-1", "amount": 9000, "time": soldAt.Add(-time.Minute)})
	settle(s)
	s.Rows("").Has(J{"items.#": 2, "items.0.providerId": "tx-2", "items.0.sources.#": 2, "items.1.providerId": "tx-1", "items.1.sources.#": 3})
}

func TestAnOldStatementThatBringsHomeAFailedRowReversesItsNotification(t *testing.T) {
	wrong, own := twoStores(t, "push")
	p := own.Charge(9000)
	sale := line{ID: "tx-1", Amount: p.Total, Time: own.Now()}
	announceSale(own, p.Total)
	wrong.Import(sale)
	wrong.Import(line{ID: sale.ID, Amount: sale.Amount, Time: sale.Time, Status: "FAILED"})
	own.Import(namedAt(own, sale))
	own.Rows("").Has(J{"items.#": 1, "items.0.outcome": "reversed", "items.0.paymentId": p.ID})
}

func TestALateNotificationGetsItsOwnTimeBackWhenAMisplacedRowLeaves(t *testing.T) {
	wrong, own := twoStores(t, "push")
	shownAt := wrong.Now()
	misplaced := line{ID: "tx-0", Amount: 9000, Time: shownAt.Add(-30 * time.Second)}
	wrong.Advance(3 * time.Minute)
	wrong.Push(J{"id": "tx-2", "amount": 9000, "time": wrong.Now()})
	wrong.Advance(time.Minute)
	forward(wrong, shownAt)
	wrong.Import(misplaced)
	own.Import(namedAt(own, misplaced))
	settle(own)
	wrong.Rows("").Has(J{"items.#": 2, "items.0.providerId": "tx-2", "items.1.time": shownAt.UTC().Format(time.RFC3339)})
}
