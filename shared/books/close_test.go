package books_test

import (
	"slices"
	"sync/atomic"
	"testing"

	"lunas/shared/books"
	"lunas/shared/platform/table"
)

// fridaysBooks is everything that the books show of 2026-03-13.
func (k keeper) fridaysBooks() (shown []string) {
	shown = append(shown, string(k.Get("/api/books/balances?date=2026-03-13").Want(200).Body))
	for _, format := range []string{"json", "csv", "xero", "hledger"} {
		for _, summary := range []string{"true", "false"} {
			shown = append(shown, string(k.Get("/api/books/entries?from=2026-03-13&to=2026-03-13&format="+format+"&summary="+summary).Want(200).Body))
		}
	}
	return shown
}

func TestALateFactIsPostedOnTheFirstOpenDayAndKeepsItsTime(t *testing.T) {
	k := start(t)
	k.record(sale(100, friday))
	k.Advance(5 * day)
	before := k.fridaysBooks()
	k.close("2026-03-14")
	k.record(sale(7, friday), sale(20, friday.Add(-90*day)))

	if after := k.fridaysBooks(); !slices.Equal(after, before) {
		t.Errorf("the closed day changed from\n%s\nto\n%s", before, after)
	}
	k.Get("/api/books/entries?from=2026-03-14").Has(J{"items.#": 2, "items.0.date": "2026-03-15", "items.1.date": "2026-03-15", "items.1.effectiveAt": "2026-03-13T03:00:00Z"})
	k.wantBalance("date=2026-03-14", clearing, "100")
	k.wantBalance("date=2026-03-15", clearing, "127")
}

func TestOnlyAPastDayIsClosedAndNoneIsOpenedAgain(t *testing.T) {
	k := start(t)
	k.Get("/api/books").Has(J{"closedThrough": nil})
	for _, through := range []string{"2026-03-13", "2027-01-01", "2026-02-30", "13/03/2026", ""} {
		k.Post("/api/books/close", J{"through": through}).WantError(422, "INVALID")
	}
	for _, through := range []string{"2026-03-12", "2026-03-12", "2026-03-01"} {
		k.Post("/api/books/close", J{"through": through}).Want(200).Has(J{"closedThrough": "2026-03-12", "closedBy": "first admin key"})
	}
}

// once runs interruption before the next commit that is picked.
func once(picked func([]table.Change) bool, interruption func()) func([]table.Change, func() error) error {
	var done atomic.Bool
	return func(changes []table.Change, apply func() error) error {
		if picked(changes) && done.CompareAndSwap(false, true) {
			interruption()
		}
		return apply()
	}
}

func TestAnEntryThatRacesAClosingIsOnOneSideOfItForGood(t *testing.T) {
	isClosing := func(changes []table.Change) bool { return changes[0].Item.PK == "audit" }
	isPosting := func(changes []table.Change) bool { return len(changes) > 1 && changes[0].Item.SK == "head" }
	isRecording := func(changes []table.Change) bool { return changes[0].Item.SK != "head" && !isClosing(changes) }
	closeFriday := func(k keeper) { k.Post("/api/books/close", J{"through": "2026-03-13"}) }
	recordSale := func(k keeper) { k.record(sale(7, friday)) }
	recordAndRead := func(k keeper) {
		recordSale(k)
		k.Get("/api/books/entries")
	}
	for name, tt := range map[string]struct {
		slow, quick func(keeper)
		stalled     func([]table.Change) bool
		wantDate    string
	}{
		"its commit is slow":                    {recordSale, closeFriday, isRecording, "2026-03-14"},
		"it lands just before the closing":      {closeFriday, recordSale, isClosing, "2026-03-14"},
		"it is shown just before the closing":   {closeFriday, recordAndRead, isClosing, "2026-03-13"},
		"its posting is overtaken by a closing": {recordAndRead, closeFriday, isPosting, "2026-03-13"},
	} {
		t.Run(name, func(t *testing.T) {
			k, tamper := tampered(t)
			other := keeper{k.Another()}
			k.Advance(day)
			k.wantBalance("", books.Sales, "")

			tamper.OnCommit(once(tt.stalled, func() { tt.quick(other) }))
			tt.slow(k)

			k.Get("/api/books").Has(J{"closedThrough": "2026-03-13"})
			k.Get("/api/books/entries").Has(J{"items.#": 1, "items.0.date": tt.wantDate})
		})
	}
}
