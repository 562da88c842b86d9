package matching_test

import (
	"testing"
	"time"

	"lunas/shared/sandbox/shoptest"
)

// twoStores returns the store at which a statement is imported by mistake, and the one whose statement it is.
func twoStores(t *testing.T, provider string) (wrong, own shoptest.Shop) {
	t.Parallel()
	l := shoptest.Start(t)
	return shoptest.Open(l, provider), shoptest.Open(l, "push")
}

func namedAt(own shoptest.Shop, sale line) line {
	sale.Store = own.MerchantID
	return sale
}

func TestARowThatAPersonMovesPairsWithItsOwnStoresMoney(t *testing.T) {
	for name, report := range map[string]func(shoptest.Shop, line){
		"a push":  func(s shoptest.Shop, sale line) { s.Push(J{"id": sale.ID, "amount": sale.Amount}) },
		"a phone": func(s shoptest.Shop, sale line) { announceSale(s, sale.Amount) },
	} {
		t.Run(name, func(t *testing.T) {
			wrong, own := twoStores(t, "push")
			strangers, meant := wrong.Charge(25_000), own.Charge(25_000)
			sale := line{ID: "tx-1", Amount: meant.Total, Time: own.Now()}
			wrong.Import(sale)
			report(own, sale)
			own.Import(namedAt(own, sale))

			own.Post("/api/transactions/"+strangers.Is("PAID").Text("transactionId")+"/reopen", nil).Want(200).Has(J{"outcome": "settled", "paymentId": meant.ID})
			own.Get("/api/transactions").Has(J{"items.#": 1, "items.0.sources.#": 2})
			wrong.WantEvents("transaction.reversed", 1)
		})
	}
}

func TestAMovedRowIsTheRowThatItsOwnStoreHasUnderItsId(t *testing.T) {
	wrong, own := twoStores(t, "push")
	meant := own.Charge(25_000)
	sale := line{ID: "tx-1", Amount: meant.Total, Time: own.Now()}
	own.Push(J{"id": sale.ID, "amount": sale.Amount, "status": "CREATED"})
	wrong.Import(sale)
	own.Import(namedAt(own, sale))
	meant.Is("PAID")
	own.Get("/api/transactions").Has(J{"items.#": 1, "items.0.doubtful": false})
}

func TestARowThatMovesGivesTheWrongStoreItsOwnSaleBack(t *testing.T) {
	wrong, own := twoStores(t, "gopay")
	sale := line{ID: "tx-1", Amount: 9000, Time: own.Now()}
	wrong.Import(sale)
	wrong.Feed(9000, J{"id": "tx-2"})
	wrong.After(time.Hour)
	own.Import(namedAt(own, sale))

	own.Post("/api/transactions/"+wrong.Rows("").Has(J{"items.0.belongsTo": own.ID}).Text("items.0.id")+"/reopen", nil).Want(200)
	own.After(time.Minute)
	own.Rows("").Has(J{"items.#": 1, "items.0.providerId": "tx-1", "items.0.sources.#": 1})
	wrong.Rows("").Has(J{"items.#": 1, "items.0.providerId": "tx-2"})
}

func TestAStoresOwnStatementPairsWithASaleThatAMisplacedRowWasTakenFor(t *testing.T) {
	for name, ownFirst := range map[string]bool{"before the row moves": true, "after": false} {
		t.Run(name, func(t *testing.T) {
			wrong, own := twoStores(t, "push")
			misplaced, wrongs := line{ID: "tx-1", Amount: 9000, Time: own.Now()}, line{ID: "tx-2", Amount: 9000, Time: own.Now()}
			announceSale(wrong, 9000)
			wrong.Import(misplaced)
			if ownFirst {
				wrong.Import(wrongs)
			}
			own.Import(namedAt(own, misplaced))
			own.After(time.Minute)
			wrong.Import(wrongs)
			wrong.Rows("").Has(J{"items.#": 1, "items.0.providerId": "tx-2", "items.0.sources.#": 2})
		})
	}
}

func TestAPendingRowThatAnotherStoresImportCompletesPairsWithItsNotification(t *testing.T) {
	wrong, own := twoStores(t, "push")
	own.Push(J{"id": "tx-1", "amount": 9000, "status": "pending"})
	announceSale(own, 9000)
	wrong.Import(line{ID: "tx-1", Amount: 9000, Time: own.Now()})
	own.Get("/api/transactions").Has(J{"items.#": 1, "items.0.scopeId": own.ID, "items.0.outcome": "unmatched"})
}

func TestASaleThatAMisplacedRowLeavesTakesItsOwnId(t *testing.T) {
	wrong, own := twoStores(t, "push")
	misplaced := line{ID: "tx-1", Amount: 9000, Time: own.Now()}
	announceSale(wrong, 9000)
	wrong.Import(misplaced)
	wrong.Push(J{"id": "tx-2", "amount": 9000})
	own.Import(namedAt(own, misplaced))
	own.After(time.Minute)
	wrong.Rows("").Has(J{"items.#": 1, "items.0.providerId": "tx-2", "items.0.sources.#": 2})
}
