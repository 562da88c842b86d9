package matching_test

import (
	"encoding/json"
	"slices"
	"testing"
	"time"

	"lunas/shared/platform/ids"
	"lunas/shared/platform/problems"
	"lunas/shared/platform/table"
	"lunas/shared/sandbox/shoptest"
)

func TestAStatementImportedAtTwoStoresCountsOnce(t *testing.T) {
	t.Parallel()
	l := shoptest.Start(t)
	for id, pushedFirst := range map[string]bool{"tx-1": false, "tx-2": true} {
		one, other := shoptest.Open(l, "push"), shoptest.Open(l, "push")
		paid, unpaid := one.Charge(25_000), other.Charge(25_000)
		if pushedFirst {
			one.Push(J{"id": id, "amount": paid.Total})
		}
		sale := line{ID: id, Amount: paid.Total, Time: l.Now()}
		one.Import(sale)
		other.Import(sale).Has(J{"added": 0, "known": 1})
		paid.Is("PAID")
		unpaid.Is("PENDING")
		other.Rows("").Has(J{"items.#": 0})
	}
}

func TestARowWithoutAnIdThatAnotherStoreHasWaitsForAPerson(t *testing.T) {
	t.Parallel()
	l := shoptest.Start(t)
	one, other := shoptest.Open(l, "push"), shoptest.Open(l, "push")
	unpaid := other.Charge(25_000)
	sale := line{Amount: unpaid.Total, Time: l.Now()}
	for range 2 {
		one.Import(sale)
		other.Import(sale)
	}
	unpaid.Is("PENDING")
	one.Rows("").Has(J{"items.#": 1, "items.0.doubtful": false})
	other.Rows("").Has(J{"items.#": 1, "items.0.doubtful": true})
}

func TestAStoreThatIsArchivedAndAddedAgainKnowsItsOldStatement(t *testing.T) {
	t.Parallel()
	for _, id := range []string{"tx-1", ""} {
		s := shoptest.Open(shoptest.Start(t), "push")
		sale := line{ID: id, Amount: 25_001, Time: s.Now()}
		s.Import(sale)
		s.Delete("/api/scopes/" + s.ID).Want(204)
		s = shoptest.Open(s.Lunas, "push", J{"merchantId": s.MerchantID})
		unpaid := s.Charge(25_000)
		s.Import(sale).Has(J{"added": 0})
		unpaid.Is("PENDING")
		s.Get("/api/transactions").Has(J{"items.#": 1})
	}
}

func TestAnIdThatTwoProvidersHaveByChanceIsTwoSales(t *testing.T) {
	t.Parallel()
	l := shoptest.Start(t)
	one, other := shoptest.Open(l, "push"), shoptest.Open(l, "push")
	one.Import(line{ID: "1", Amount: 70_000, Time: l.Now()})
	p := other.Charge(25_000)
	other.Import(line{ID: "1", Amount: p.Total, Time: l.Now()})
	p.Is("PAID")
	other.Import(line{ID: "1", Amount: p.Total, Time: l.Now(), Status: "REFUND"})
	one.Rows("").Has(J{"items.#": 1, "items.0.outcome": "unmatched"})
}

func TestAReportThatNamesItsStoreMovesARowThatWasImportedAtAnother(t *testing.T) {
	t.Parallel()
	for name, report := range map[string]func(shoptest.Shop, line){
		"the feed": func(s shoptest.Shop, sale line) {
			s.Feed(sale.Amount, J{"id": sale.ID})
			s.Tick()
		},
		"a statement": func(s shoptest.Shop, sale line) {
			sale.Store = s.MerchantID
			s.Import(sale)
		},
	} {
		t.Run(name, func(t *testing.T) {
			l := shoptest.Start(t)
			wrong, own := shoptest.Open(l, "push"), shoptest.Open(l, "gopay")
			p := own.Charge(25_000)
			sale := line{ID: "tx-1", Amount: p.Total, Time: l.Now()}
			wrong.Import(sale)
			report(own, sale)
			wrong.Import(sale)
			p.Is("PAID")
			l.Get("/api/transactions").Has(J{"items.#": 1, "items.0.scopeId": own.ID})

			// What the wrong store's phone then reports is its own money.
			announceSale(wrong, sale.Amount)
			wrong.Rows("").Has(J{"items.#": 1})
		})
	}
}

func TestAMovedRowPairsWithWhatItsOwnStoresPhoneSaw(t *testing.T) {
	t.Parallel()
	l := shoptest.Start(t)
	wrong, own := shoptest.Open(l, "push"), shoptest.Open(l, "push")
	announceSale(own, 9000)
	wrong.Import(line{ID: "tx-1", Amount: 9000, Time: l.Now()})
	own.Import(line{ID: "tx-1", Amount: 9000, Time: l.Now(), Store: own.MerchantID})
	l.Get("/api/transactions").Has(J{"items.#": 1, "items.0.scopeId": own.ID, "items.0.sources.#": 2})
}

func TestAPersonIsToldOfARowThatSettledAtTheWrongStoreAndCanMoveIt(t *testing.T) {
	t.Parallel()
	l := shoptest.Start(t)
	wantProblems := func(want int) {
		t.Helper()
		all, err := l.App.Problems.All(t.Context())
		all = slices.DeleteFunc(all, func(p problems.Problem) bool { return p.Kind != "misplaced_transaction" })
		if err != nil || len(all) != want {
			t.Fatalf("got the problems %+v, %v; want %d", all, err, want)
		}
	}
	wrong, own := shoptest.Open(l, "push"), shoptest.Open(l, "gopay")
	strangers, meant := wrong.Charge(25_000), own.Charge(25_000)
	wrong.Import(line{ID: "tx-1", Amount: meant.Total, Time: l.Now()})
	own.Feed(meant.Total, J{"id": "tx-1"})
	l.Tick()
	meant.Is("PENDING")
	own.FeedIs("ok")
	wantProblems(1)
	row := "/api/transactions/" + strangers.Is("PAID").Text("transactionId")
	l.Get(row).Has(J{"outcome": "settled", "belongsTo": own.ID})

	l.Post(row+"/reopen", nil).Want(200).Has(J{"scopeId": own.ID, "outcome": "late", "paymentId": meant.ID})
	wantProblems(0)
	wrong.WantEvents("transaction.reversed", 1)
	l.Post(row+"/resolve", J{"paymentId": meant.ID}).Want(200)
	l.Tick()
	l.Get("/api/transactions").Has(J{"items.#": 1})
}

func TestAPushedIdThatComesAgainWithAnotherDaysTimeWaitsForAPerson(t *testing.T) {
	t.Parallel()
	l := shoptest.Start(t)
	daysAgo := func(days int, amount int64) J {
		return J{"id": "1", "amount": amount, "time": l.Now().AddDate(0, 0, -days)}
	}
	rows := []J{daysAgo(2, 5000), daysAgo(1, 5000), daysAgo(3, 5000), daysAgo(4, 7000), daysAgo(5, 7000)}

	oneByOne, together := shoptest.Open(l, "push"), shoptest.Open(l, "push")
	for range 2 {
		for _, row := range rows {
			oneByOne.Push(row)
		}
		together.Push(rows...)
	}
	for _, s := range []shoptest.Shop{oneByOne, together} {
		s.Rows("outcome=unmatched").Has(J{"items.#": 5, "items.0.doubtful": true, "items.1.doubtful": false})
	}
}

// released stores a row as 0.1.0 did: under its store's name alone, and in the one list of its amount.
type released struct {
	table.Stored
	key    table.Key
	listed table.Key
	fields J
}

func (r *released) Place() table.Place           { return table.Place{Key: r.key, IndexC: r.listed} }
func (r *released) MarshalJSON() ([]byte, error) { return json.Marshal(r.fields) }

func storeAsReleased(s shoptest.Shop, sale line) (path string) {
	id, at, amount := "txn_"+ids.Derived(s.ID, sale.ID), table.TimeKey(sale.Time), table.NumberKey(sale.Amount)
	witness, name := J{"source": "statement"}, J{"amount": sale.Amount, "at": at, "transactionId": id}
	err := s.App.Table.Commit(s.T.Context(),
		table.Put(&released{key: table.Key{PK: "transaction#" + id, SK: "transaction"}, listed: table.Key{PK: "transactions-of#" + amount, SK: at + id}, fields: J{
			"id": id, "scopeId": s.ID, "providerId": sale.ID, "amount": sale.Amount, "time": sale.Time, "outcome": "unmatched", "witnesses": []J{witness},
		}}),
		table.Put(&released{key: table.Key{PK: "sightings#" + s.ID + "#" + amount, SK: at + id}, fields: shoptest.With(name, J{"scopeId": s.ID, "first": witness})}),
		table.Put(&released{key: table.Key{PK: "scope#" + s.ID, SK: "tally"}, fields: J{"scopeId": s.ID, "manySources": true, "newest": []J{name}}}).Regardless(),
	)
	if err != nil {
		s.T.Fatal(err)
	}
	return "/api/transactions/" + id
}

func TestARowThatTheFirstReleaseStoredStillCountsOnce(t *testing.T) {
	t.Parallel()
	l := shoptest.Start(t)
	s, other := shoptest.Open(l, "push"), shoptest.Open(l, "push")
	sale := line{ID: "tx-1", Amount: 9000, Time: l.Now()}
	row := storeAsReleased(s, sale)

	s.Import(sale).Has(J{"added": 0})
	other.Import(sale).Has(J{"added": 0})
	s.Push(J{"amount": 500})
	l.Advance(5 * time.Hour)
	announceSale(s, sale.Amount)
	l.Get("/api/transactions?amount=9000").Has(J{"items.#": 1})
	l.Get(row).Has(J{"sources": []string{"statement", "notification"}})

	l.Advance(time.Hour)
	announceSale(s, sale.Amount)
	l.Get("/api/transactions?amount=9000").Has(J{"items.#": 2})
}

func TestASecondNameAtTheWrongStoreMovesAndLeavesThatStoresOwnSale(t *testing.T) {
	t.Parallel()
	l := shoptest.Start(t)
	wrong, own := shoptest.Open(l, "push"), shoptest.Open(l, "push")
	announceSale(wrong, 9000)
	wrong.Import(line{ID: "tx-1", Amount: 9000, Time: l.Now()}).Has(J{"added": 0})
	own.Import(line{ID: "tx-1", Amount: 9000, Time: l.Now(), Store: own.MerchantID}).Has(J{"added": 1})
	wrong.Rows("").Has(J{"items.#": 1})
	own.Rows("").Has(J{"items.#": 1})
}
