package table_test

import (
	"fmt"
	"slices"
	"strconv"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"golang.org/x/sync/errgroup"

	"lunas/shared/platform/table"
)

func TestEveryConditionHoldsAloneAndInATransaction(t *testing.T) {
	type story func(n *note) // what happens to the item before the write; n is the writer's copy
	actions := map[string]func(table.Record) table.Write{"put": table.Put, "delete": table.Delete, "check": table.Check}
	asRead := func(w table.Write) table.Write { return w }
	ifLapsed := func(w table.Write) table.Write { return w.IfLapsed(noon) }

	onEachEngine(t, func(t *testing.T, tb *table.Table) {
		var (
			nothing = func(*note) {}
			read    = func(n *note) { store(t, tb, n) }
			changed = func(n *note) { read(n); store(t, tb, load(t, tb, n.PK, n.SK)) }
			deleted = func(n *note) { read(n); must(t, tb.Commit(t.Context(), table.Delete(load(t, tb, n.PK, n.SK)))) }
			leased  = func(until time.Time) story {
				return func(n *note) { store(t, tb, &note{PK: n.PK, SK: n.SK, Until: until}) }
			}
			created = leased(time.Time{})
		)
		tests := []struct {
			name      string
			before    story
			condition func(table.Write) table.Write
			want      bool
		}{
			{"still absent", nothing, asRead, true},
			{"created by another", created, asRead, false},
			{"unchanged", read, asRead, true},
			{"rewritten with the same content", changed, asRead, false},
			{"deleted by another", deleted, asRead, false},
			{"no lease", nothing, ifLapsed, true},
			{"lease ends this millisecond", leased(noon), ifLapsed, true},
			{"lease ends next millisecond", leased(noon.Add(time.Millisecond)), ifLapsed, false},
			{"item never lapses", created, ifLapsed, false},
			{"regardless of a change", changed, table.Write.Regardless, true},
			{"regardless of absence", nothing, table.Write.Regardless, true},
		}
		for _, tt := range tests {
			for action, write := range actions {
				for _, company := range []string{"alone", "accompanied"} {
					name := fmt.Sprintf("%s/%s/%s", tt.name, action, company)
					n, companion := &note{PK: name, SK: "n"}, &note{PK: name, SK: "companion"}
					tt.before(n)
					before := load(t, tb, name, "n")
					writes := []table.Write{tt.condition(write(n))}
					if company == "accompanied" {
						writes = append(writes, table.Put(companion))
					}

					err := tb.Commit(t.Context(), writes...)

					if (err == nil) != tt.want {
						t.Errorf("%s: got %v; want it applied: %t", name, err, tt.want)
						continue
					}
					wantVersion := before.Version()
					if err == nil && action != "check" {
						wantVersion = n.Version()
					} else if err != nil {
						must(t, failedCondition(t, err).Reload(n))
						if !failedCondition(t, err).Of(n) || failedCondition(t, err).Of(companion) || *n != *before {
							t.Errorf("%s: %v holds %+v; want only %+v", name, err, n, before)
						}
					}
					if after := load(t, tb, name, "n"); after.Version() != wantVersion {
						t.Errorf("%s: left version %q; want %q", name, after.Version(), wantVersion)
					}
					if got := load(t, tb, name, "companion").Exists(); got != (tt.want && company == "accompanied") {
						t.Errorf("%s: the companion exists: %t", name, got)
					}
				}
			}
		}
	})
}

func TestAFailedConditionNamesEveryItemThatFailed(t *testing.T) {
	onEachEngine(t, func(t *testing.T, tb *table.Table) {
		gone := &note{PK: "p", SK: "gone"}
		store(t, tb, gone, &note{PK: "p", SK: "taken", Text: "theirs"})
		must(t, tb.Commit(t.Context(), table.Delete(load(t, tb, "p", "gone"))))
		free, taken := &note{PK: "p", SK: "free"}, &note{PK: "p", SK: "taken", Text: "ours"}

		failed := failedCondition(t, tb.Commit(t.Context(), puts(taken, free, gone)...))

		must(t, failed.Reload(taken))
		must(t, failed.Reload(gone))
		if len(failed.Held) != 2 || !failed.Of(gone) || gone.Exists() || taken.Text != "theirs" || free.Exists() {
			t.Fatalf("%v left %+v, %+v and %+v", failed, taken, free, gone)
		}
		store(t, tb, taken, free, gone)
	})
}

func TestCommitsUpToTheLimitsAreStored(t *testing.T) {
	onEachEngine(t, func(t *testing.T, tb *table.Table) {
		store(t, tb, numbered(table.MaxCommitItems, "")...)
		longest := &note{PK: strings.Repeat("p", 2048), SK: strings.Repeat("s", 1024), Text: strings.Repeat("x", 380<<10)}
		longest.A = longest.Place().Key
		store(t, tb, longest)
		if got := load(t, tb, longest.PK, longest.SK); *got != *longest {
			t.Errorf("the largest item came back with %d bytes of text", len(got.Text))
		}
	})
}

func TestCommitsPastTheLimitsAreTurnedDownWhole(t *testing.T) {
	tests := []struct {
		name  string
		notes []*note
		want  string
	}{
		{"too many items", numbered(table.MaxCommitItems, ""), "at most 100 items"},
		{"too many bytes", numbered(12, strings.Repeat("x", 380<<10)), "bytes"},
		{"too large an item", numbered(1, strings.Repeat("x", 400<<10)), "over the limit"},
		{"an item twice", append(numbered(1, ""), numbered(1, "")...), "twice"},
		{"an empty key", []*note{{PK: "p"}}, "empty"},
		{"a long key", []*note{{PK: "p", SK: strings.Repeat("s", 1025)}}, "too long"},
		{"half an index key", []*note{{PK: "p", SK: "s", B: table.Key{PK: "b"}}}, "empty"},
		{"a key that is not text", []*note{{PK: "p", SK: "\xff"}}, "UTF-8"},
	}
	onEachEngine(t, func(t *testing.T, tb *table.Table) {
		for _, tt := range tests {
			err := tb.Commit(t.Context(), puts(append(tt.notes, &note{PK: "fine", SK: "fine"})...)...)
			if err == nil || table.Lost(err) || !strings.Contains(err.Error(), tt.want) || load(t, tb, "fine", "fine").Exists() {
				t.Errorf("%s: got %.200v; want an error about %q and nothing stored", tt.name, err, tt.want)
			}
		}
	})
}

func TestOneOfManyRivalsCreatesAnItem(t *testing.T) {
	onEachEngine(t, func(t *testing.T, tb *table.Table) {
		var rivals errgroup.Group
		var winners atomic.Int32
		for range 16 {
			rivals.Go(func() error {
				err := tb.Commit(t.Context(), table.Put(&note{PK: "p", SK: "lock"}))
				if err == nil {
					winners.Add(1)
				} else if !table.Lost(err) {
					return err
				}
				return nil
			})
		}
		if err := rivals.Wait(); err != nil || winners.Load() != 1 {
			t.Errorf("got %d winners, %v; want 1", winners.Load(), err)
		}
	})
}

func TestConcurrentTransfersEachHappenOnce(t *testing.T) {
	const transfers = 12
	onEachEngine(t, func(t *testing.T, tb *table.Table) {
		var group errgroup.Group
		for range transfers {
			group.Go(func() error {
				return table.Retry(t.Context(), func() error {
					from, to := &note{PK: "from", SK: "n"}, &note{PK: "to", SK: "n"}
					if err := tb.Load(t.Context(), from, to); err != nil {
						return err
					}
					from.Count--
					to.Count++
					return tb.Commit(t.Context(), puts(from, to)...)
				})
			})
		}
		must(t, group.Wait())
		got := []int{load(t, tb, "from", "n").Count, load(t, tb, "to", "n").Count}
		if !slices.Equal(got, []int{-transfers, transfers}) {
			t.Errorf("got balances %v after %d transfers", got, transfers)
		}
	})
}

func numbered(count int, text string) (notes []*note) {
	for i := range count {
		notes = append(notes, &note{PK: "p", SK: strconv.Itoa(1000 + i), Text: text, Count: i})
	}
	return notes
}
