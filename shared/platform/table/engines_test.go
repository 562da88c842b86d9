package table_test

import (
	"errors"
	"path/filepath"
	"testing"
	"time"

	"go.etcd.io/bbolt"

	"lunas/shared/platform/awstest"
	"lunas/shared/platform/table"
	"lunas/shared/platform/table/bolt"
	"lunas/shared/platform/table/dynamo"
)

var noon = time.Date(2026, 3, 2, 12, 0, 0, 0, time.UTC)

// note is a record that can be placed anywhere.
type note struct {
	table.Stored
	PK, SK string
	A, B   table.Key `json:",omitzero"`
	Until  time.Time `json:",omitzero"`
	Text   string    `json:",omitempty"`
	Count  int       `json:",omitempty"`
}

func (n *note) Place() table.Place {
	return table.Place{Key: table.Key{PK: n.PK, SK: n.SK}, IndexA: n.A, IndexB: n.B, LapsesAt: n.Until}
}

func newBolt(t *testing.T) table.Engine {
	db, err := bbolt.Open(filepath.Join(t.TempDir(), "lunas.db"), 0o600, nil)
	must(t, err)
	t.Cleanup(func() { must(t, db.Close()) })
	engine, err := bolt.New(db)
	must(t, err)
	return engine
}

func onEachEngine(t *testing.T, test func(*testing.T, *table.Table)) {
	t.Run("bolt", func(t *testing.T) { test(t, table.New(newBolt(t))) })
	t.Run("dynamo", func(t *testing.T) {
		engine := dynamo.New(awstest.Config(t), awstest.Name(t))
		must(t, engine.Create(t.Context()))
		test(t, table.New(engine))
	})
}

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func puts(notes ...*note) (writes []table.Write) {
	for _, n := range notes {
		writes = append(writes, table.Put(n))
	}
	return writes
}

func store(t *testing.T, tb *table.Table, notes ...*note) {
	t.Helper()
	must(t, tb.Commit(t.Context(), puts(notes...)...))
}

func load(t *testing.T, tb *table.Table, pk, sk string) *note {
	t.Helper()
	n := &note{PK: pk, SK: sk}
	must(t, tb.Load(t.Context(), n))
	return n
}

func failedCondition(t *testing.T, err error) *table.FailedCondition {
	t.Helper()
	failed, ok := errors.AsType[*table.FailedCondition](err)
	if !ok {
		t.Fatalf("got %v; want a failed condition", err)
	}
	return failed
}
