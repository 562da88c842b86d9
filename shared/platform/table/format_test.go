package table_test

import (
	"encoding/json"
	"strings"
	"testing"

	"lunas/shared/platform/table"
)

// An account as three releases know it.
type (
	oldAccount struct {
		table.Stored
		Balance int    `json:"balance,omitzero"`
		Note    string `json:"note,omitempty"`
		Holds   []struct {
			Amount int `json:"amount"`
		} `json:"holds,omitempty"`
	}
	newAccount struct {
		table.Stored
		Balance int       `json:"balance,omitzero"`
		Note    string    `json:"note,omitempty"`
		Debt    int64     `json:"debt,omitzero"`
		Holds   []newHold `json:"holds,omitempty"`
	}
	newHold struct {
		Amount  int    `json:"amount"`
		Invoice string `json:"invoice"`
	}
	accountInCents struct {
		table.Stored
		Cents int `json:"cents"`
	}
)

var accountPlace = table.Place{Key: table.Key{PK: "account", SK: "account"}}

func (*oldAccount) Place() table.Place     { return accountPlace }
func (*newAccount) Place() table.Place     { return accountPlace }
func (*accountInCents) Place() table.Place { return accountPlace }
func (*accountInCents) StoredFormat() int  { return 3 }

func (a *accountInCents) Upgrade(_ int, stored []byte) error {
	var was oldAccount
	err := json.Unmarshal(stored, &was)
	a.Cents = 100 * was.Balance
	return err
}

func TestAnOlderReleaseKeepsANewerOnesFields(t *testing.T) {
	onEachEngine(t, func(t *testing.T, items *table.Table) {
		const debt = 1<<53 + 1
		newer := newAccount{Balance: 5, Note: "cleared", Debt: debt, Holds: []newHold{{1, "inv_1"}}}
		must(t, items.Commit(t.Context(), table.Put(&newer)))

		var older oldAccount
		must(t, items.Load(t.Context(), &older))
		for _, balance := range []int{6, 5} {
			older.Balance, older.Note = balance, ""
			must(t, items.Commit(t.Context(), table.Put(&older)))
			must(t, items.Load(t.Context(), &newer))
			if newer.Balance != balance || newer.Note != "" || newer.Debt != debt || newer.Holds[0].Invoice != "inv_1" {
				t.Errorf("got %+v", newer)
			}
		}

		older.Holds[0].Amount++
		if err := items.Commit(t.Context(), table.Put(&older)); err == nil || !strings.Contains(err.Error(), `"holds" would erase`) {
			t.Errorf("changing a value that holds unknown fields: got %v", err)
		}
	})
}

func TestEachKindHasItsOwnFormat(t *testing.T) {
	onEachEngine(t, func(t *testing.T, items *table.Table) {
		must(t, items.Commit(t.Context(), table.Put(&oldAccount{Balance: 5})))
		var upgraded accountInCents
		for range 2 {
			must(t, items.Load(t.Context(), &upgraded))
			if upgraded.Cents != 500 {
				t.Errorf("got %+v", upgraded)
			}
			must(t, items.Commit(t.Context(), table.Put(&upgraded)))
		}
		if err := items.Load(t.Context(), &oldAccount{}); err == nil || !strings.Contains(err.Error(), "a newer Lunas") {
			t.Errorf("an older release read it: %v", err)
		}
	})
}

// Release 0.1.0 refuses an item whose format is above 1, and would otherwise drop its new fields.
func TestTheFirstReleasesItemsAreReadAndThenKeptFromIt(t *testing.T) {
	engine := newBolt(t)
	first := table.Item{Place: accountPlace, Version: "v", Format: 1, Data: []byte(`{"balance":5,"removed":true}`)}
	must(t, engine.Commit(t.Context(), []table.Change{{Item: first}}))
	items, account := table.New(engine), oldAccount{}
	must(t, items.Load(t.Context(), &account))
	must(t, items.Commit(t.Context(), table.Put(&account)))
	stored, err := engine.Get(t.Context(), []table.Key{accountPlace.Key})
	must(t, err)
	if item := stored[accountPlace.Key]; item.Format <= 1 || string(item.Data) != `{"balance":5}` {
		t.Errorf("got format %d: %s", item.Format, item.Data)
	}
}
