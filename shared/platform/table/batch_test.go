package table_test

import (
	"context"
	"fmt"
	"slices"
	"testing"

	"lunas/shared/platform/table"
)

type counter struct {
	table.Stored
	Count int
}

func (*counter) Place() table.Place { return table.Place{Key: table.Key{PK: "counter", SK: "counter"}} }
func (*counter) Cumulative()        {}

type step = func(context.Context) error

// numbering is a step that stores a note under the counter's next number.
func numbering(tb *table.Table) step {
	return func(ctx context.Context) error {
		var c counter
		if err := tb.Load(ctx, &c); err != nil {
			return err
		}
		c.Count++
		return tb.Commit(ctx, table.Put(&c), table.Put(&note{PK: "numbered", SK: fmt.Sprintf("%03d", c.Count)}))
	}
}

func sortKeys(ctx context.Context, t *testing.T, tb *table.Table, r table.Range) (keys []string) {
	t.Helper()
	notes, err := table.Query[note](ctx, tb, r)
	must(t, err)
	for _, n := range notes {
		keys = append(keys, n.SK)
	}
	return keys
}

func TestABatchsStepsShareTheirReadsAndAsManyCommitsAsFit(t *testing.T) {
	onEachEngine(t, func(t *testing.T, tb *table.Table) {
		batch := tb.NewBatch()
		batch.Rehearse(t.Context(), numbering(tb))
		must(t, batch.Run(t.Context(), slices.Repeat([]step{numbering(tb)}, 150)...))
		if tb.Calls() != 1+2 {
			t.Errorf("took %d calls, want a read and two commits", tb.Calls())
		}
		var c counter
		must(t, tb.Load(t.Context(), &c))
		if stored := sortKeys(t.Context(), t, tb, table.Range{PK: "numbered", Limit: 200}); c.Count != 150 || len(stored) != 150 {
			t.Errorf("counted %d, and stored %d", c.Count, len(stored))
		}
	})
}

func TestABatchThatIsOvertakenStoresAndAnnouncesNothing(t *testing.T) {
	onEachEngine(t, func(t *testing.T, tb *table.Table) {
		announcing := func(ctx context.Context) error {
			table.Afterwards(ctx, func(context.Context) { t.Error("a lost commit was announced") })
			return nil
		}
		rival := func(context.Context) error { return tb.Commit(t.Context(), table.Put(&counter{Count: 7})) }
		ignoring := func(ctx context.Context) error {
			_ = tb.Commit(ctx, table.Delete(&note{PK: "numbered", SK: "001"}).Regardless())
			_ = tb.Commit(ctx, table.Put(&note{PK: "numbered", SK: "later"}))
			return nil
		}
		err := tb.NewBatch().Run(t.Context(), numbering(tb), announcing, rival, numbering(tb), ignoring)
		if stored := sortKeys(t.Context(), t, tb, table.Range{PK: "numbered", Limit: 9}); !table.Lost(err) || stored != nil {
			t.Errorf("got %v, and stored %v", err, stored)
		}
	})
}

func TestABatchStoresEachStateOfAnOrdinaryItem(t *testing.T) {
	onEachEngine(t, func(t *testing.T, tb *table.Table) {
		var states []int
		raising := func(ctx context.Context) error {
			n := &note{PK: "a", SK: "a"}
			must(t, tb.Load(ctx, n))
			n.Count++
			must(t, tb.Commit(ctx, table.Put(n)))
			table.Afterwards(ctx, func(context.Context) { states = append(states, load(t, tb, "a", "a").Count) })
			return nil
		}
		must(t, tb.NewBatch().Run(t.Context(), raising, raising, raising))
		if !slices.Equal(states, []int{1, 2, 3}) {
			t.Errorf("the table held %v", states)
		}
	})
}

func TestAQueryInABatchSeesEarlierStepsWrites(t *testing.T) {
	onEachEngine(t, func(t *testing.T, tb *table.Table) {
		first := &note{PK: "p", SK: "1"}
		store(t, tb, first, &note{PK: "p", SK: "3"}, &note{PK: "p", SK: "5"}, &note{PK: "p", SK: "7"})
		must(t, tb.NewBatch().Run(t.Context(), func(ctx context.Context) error {
			want := func(r table.Range, keys ...string) {
				t.Helper()
				if got := sortKeys(ctx, t, tb, r); !slices.Equal(got, keys) {
					t.Errorf("%+v holds %v, want %v", r, got, keys)
				}
			}
			want(table.Range{PK: "p", Limit: 2}, "1", "3")
			must(t, tb.Commit(ctx, table.Delete(first), table.Put(&note{PK: "p", SK: "6"}), table.Put(&note{PK: "q", SK: "2"})))
			want(table.Range{PK: "p", Limit: 2}, "3", "5")
			want(table.Range{PK: "p", Limit: 9}, "3", "5", "6", "7")
			want(table.Range{PK: "p", To: "6", Descending: true, Limit: 2}, "6", "5")
			return nil
		}))
	})
}
