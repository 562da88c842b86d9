package bolt_test

import (
	"os"
	"path/filepath"
	"reflect"
	"slices"
	"strconv"
	"testing"
	"time"

	"go.etcd.io/bbolt"

	"lunas/shared/platform/table"
	"lunas/shared/platform/table/bolt"
)

var noon = time.Date(2026, 3, 2, 12, 0, 0, 0, time.UTC)

func must(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func open(t testing.TB, dir string) (*bolt.Engine, *bbolt.DB) {
	db, err := bbolt.Open(filepath.Join(dir, "lunas.db"), 0o600, nil)
	must(t, err)
	t.Cleanup(func() { must(t, db.Close()) })
	engine, err := bolt.New(db)
	must(t, err)
	return engine, db
}

func put(sk string, deleteAt time.Time) table.Change {
	key := table.Key{PK: "p", SK: sk}
	item := table.Item{Place: table.Place{Key: key, IndexA: key, DeleteAt: deleteAt}, Version: "v", Format: 1, Data: []byte(`{"n":1}`)}
	return table.Change{Item: item, Condition: table.Unconditional}
}

func fill(t testing.TB, engine *bolt.Engine, count int, deleteAt time.Time) {
	changes := make([]table.Change, count)
	for i := range changes {
		changes[i] = put(strconv.Itoa(100_000+i), deleteAt)
	}
	must(t, engine.Commit(t.Context(), changes))
}

func TestACommitIsInTheFileWhenItReturns(t *testing.T) {
	engine, db := open(t, t.TempDir())
	change := put("s", noon)
	change.Item.IndexB, change.Item.LapsesAt = table.Key{PK: "b", SK: "é\x00"}, noon.Add(time.Millisecond)
	must(t, engine.Commit(t.Context(), []table.Change{change}))

	afterCrash := t.TempDir()
	must(t, os.CopyFS(afterCrash, os.DirFS(filepath.Dir(db.Path()))))
	engine, _ = open(t, afterCrash)

	got, err := engine.Query(t.Context(), table.Range{Index: table.IndexB, PK: "b", Limit: 9})
	if err != nil || !reflect.DeepEqual(got, []table.Item{change.Item}) {
		t.Errorf("got %+v, %v; want %+v", got, err, change.Item)
	}
}

func TestWhatChangesNothingWritesNothing(t *testing.T) {
	engine, db := open(t, t.TempDir())
	must(t, engine.Commit(t.Context(), []table.Change{put("taken", noon)}))
	writes := func() int64 { stats := db.Stats(); return stats.TxStats.GetWrite() }
	before := writes()

	taken, check := put("taken", noon), put("free", noon)
	taken.Condition, check.Action = table.Absent, table.ActionCheck
	if err := engine.Commit(t.Context(), []table.Change{put("free", noon), taken}); !table.Lost(err) {
		t.Errorf("got %v; want a failed condition", err)
	}
	must(t, engine.Commit(t.Context(), []table.Change{check}))
	must(t, engine.Sweep(noon.Add(-time.Hour)))

	if got := writes() - before; got != 0 {
		t.Errorf("made %d writes", got)
	}
}

func TestSweepRemovesOnlyWhatIsPastItsTime(t *testing.T) {
	engine, _ := open(t, t.TempDir())
	fill(t, engine, 1200, noon)
	must(t, engine.Commit(t.Context(), []table.Change{put("extended", noon), put("kept", noon), put("later", noon.Add(time.Hour))}))
	must(t, engine.Commit(t.Context(), []table.Change{put("extended", noon.Add(time.Hour)), put("kept", time.Time{})}))

	must(t, engine.Sweep(noon.Add(time.Minute)))

	for _, index := range []table.Index{table.Main, table.IndexA} {
		items, err := engine.Query(t.Context(), table.Range{Index: index, PK: "p", Limit: 9})
		must(t, err)
		if !slices.EqualFunc(items, []string{"extended", "kept", "later"}, func(item table.Item, sk string) bool { return item.SK == sk }) {
			t.Errorf("index %d holds %+v", index, items)
		}
	}
}

func BenchmarkQueryOf999Items(b *testing.B) {
	engine, _ := open(b, b.TempDir())
	fill(b, engine, 10_000, time.Time{})
	for b.Loop() {
		_, err := engine.Query(b.Context(), table.Range{PK: "p", From: "105000", Limit: 999})
		must(b, err)
	}
}
