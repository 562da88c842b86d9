package table_test

import (
	"slices"
	"strconv"
	"strings"
	"testing"

	"lunas/shared/platform/table"
)

func TestLoadFillsWhatExistsAndLeavesTheRest(t *testing.T) {
	onEachEngine(t, func(t *testing.T, tb *table.Table) {
		stored := &note{PK: "p", SK: "here", Text: "Kopi \"Susu\" ☕\x00\n", Until: noon}
		store(t, tb, stored)
		here, again := &note{PK: "p", SK: "here", Count: 7}, &note{PK: "p", SK: "here"}
		absent, impossible := &note{PK: "p", SK: "absent", Text: "default"}, &note{PK: "p", SK: strings.Repeat("s", 5000)}

		must(t, tb.Load(t.Context(), here, absent, again, impossible))

		if *here != *stored || *again != *stored {
			t.Errorf("got %+v and %+v; want %+v", here, again, stored)
		}
		if absent.Exists() || absent.Text != "default" || impossible.Exists() {
			t.Errorf("got %+v, and the impossible key exists: %t", absent, impossible.Exists())
		}
	})
}

func TestLoadReadsAnyNumberOfKeys(t *testing.T) {
	onEachEngine(t, func(t *testing.T, tb *table.Table) {
		stored := numbered(201, "stored")
		for batch := range slices.Chunk(stored, table.MaxCommitItems) {
			store(t, tb, batch...)
		}
		var records []table.Record
		for _, n := range numbered(len(stored), "") {
			records = append(records, n)
		}
		must(t, tb.Load(t.Context(), records...))
		for i, record := range records {
			if *record.(*note) != *stored[i] {
				t.Fatalf("got %+v; want %+v", record, stored[i])
			}
		}
	})
}

func texts(notes []note) string {
	var all []string
	for _, n := range notes {
		all = append(all, n.Text)
	}
	return strings.Join(all, " ")
}

func query(t *testing.T, tb *table.Table, r table.Range) string {
	t.Helper()
	notes, err := table.Query[note](t.Context(), tb, r)
	must(t, err)
	return texts(notes)
}

func TestQueryReadsARangeOfOnePartitionInByteOrder(t *testing.T) {
	tests := []struct {
		name     string
		from, to string
		want     string
	}{
		{"whole partition", "", "", "Z a a\x00 a#1 b d é"},
		{"both ends are inclusive", "a", "b", "a a\x00 a#1 b"},
		{"an end does not take in longer keys", "", "a", "Z a"},
		{"open end", "b", "", "b d é"},
		{"ends between keys", "aa", "c", "b"},
		{"one key", "d", "d", "d"},
		{"gap", "c", "cz", ""},
		{"before all", "", "A", ""},
		{"after all", "ü", "", ""},
		{"ends crossed", "d", "a", ""},
	}
	onEachEngine(t, func(t *testing.T, tb *table.Table) {
		for _, pk := range []string{"o", "p", "p\x00", "pa"} {
			var notes []*note
			for _, sk := range strings.Fields("b é a#1 Z d a a\x00") {
				key := table.Key{PK: pk, SK: sk}
				notes = append(notes, &note{PK: pk, SK: sk, A: key, B: key, Text: sk})
			}
			store(t, tb, notes...)
		}
		for _, tt := range tests {
			for index := range table.IndexB + 1 {
				for _, r := range []table.Range{{PK: "p", Limit: 99}, {PK: "p", Limit: 2}, {PK: "p", Limit: 2, Descending: true}, {PK: "pa", Limit: 99, Descending: true}} {
					r.Index, r.From, r.To = index, tt.from, tt.to
					want := strings.Fields(tt.want)
					if r.Descending {
						slices.Reverse(want)
					}
					if got := query(t, tb, r); got != strings.Join(want[:min(len(want), r.Limit)], " ") {
						t.Errorf("%s: %+v gave %q; want the start of %q", tt.name, r, got, want)
					}
				}
			}
		}
	})
}

func TestAnIndexFollowsItsItem(t *testing.T) {
	onEachEngine(t, func(t *testing.T, tb *table.Table) {
		n := &note{PK: "p", SK: "n", Text: "n"}
		expect := func(when, want string) {
			t.Helper()
			got := query(t, tb, table.Range{Index: table.IndexA, PK: "open", Limit: 9}) + "|" +
				query(t, tb, table.Range{Index: table.IndexA, PK: "done", Limit: 9}) + "|" +
				query(t, tb, table.Range{Index: table.IndexB, PK: "open", Limit: 9})
			if got != want {
				t.Errorf("%s: got %q; want %q", when, got, want)
			}
		}
		store(t, tb, n)
		expect("unlisted", "||")
		n.A, n.B = table.Key{PK: "open", SK: "1"}, table.Key{PK: "open", SK: "1"}
		store(t, tb, n)
		expect("listed", "n||n")
		_ = failedCondition(t, tb.Commit(t.Context(), puts(&note{PK: "p", SK: "m", A: table.Key{PK: "done", SK: "2"}, Text: "m"}, &note{PK: "p", SK: "n"})...))
		expect("after a failed condition", "n||n")
		n.A.PK, n.B, n.Text = "done", table.Key{}, "edited"
		store(t, tb, n)
		expect("moved", "|edited|")
		must(t, tb.Commit(t.Context(), table.Delete(n)))
		expect("deleted", "||")
	})
}

func TestAllCrossesPagesEvenWhileItsItemsAreDeleted(t *testing.T) {
	onEachEngine(t, func(t *testing.T, tb *table.Table) {
		for _, r := range []table.Range{{PK: "p", Limit: 1}, {Index: table.IndexA, PK: "p", Limit: 2, Descending: true}} {
			notes := numbered(20, "")
			for _, n := range notes {
				n.A = n.Place().Key
			}
			for _, deleting := range []bool{false, true} {
				if !deleting {
					store(t, tb, notes...)
				}
				var got []int
				for n, err := range table.All[note](t.Context(), tb, r) {
					must(t, err)
					got = append(got, n.Count)
					if deleting {
						must(t, tb.Commit(t.Context(), table.Delete(&n)))
					}
				}
				if r.Descending {
					slices.Reverse(got)
				}
				if !slices.EqualFunc(got, notes, func(count int, n *note) bool { return count == n.Count }) {
					t.Errorf("%+v, deleting %t: got %v; want 0 to 19", r, deleting, got)
				}
			}
		}
	})
}

func TestListMergesPartitionsNewestFirst(t *testing.T) {
	all := []string{"0", "1", "2", "empty"}
	among := func(sks ...string) (keys []table.Key) {
		for _, sk := range sks {
			keys = append(keys, table.Key{PK: "p", SK: sk})
		}
		return keys
	}
	tests := []struct {
		name    string
		listing table.Listing[note]
		want    string
	}{
		{"one page", table.Listing[note]{PKs: all, Limit: 9}, "8 7 6 5 4 3 2 1 0"},
		{"no empty page at the end", table.Listing[note]{PKs: all, Limit: 3}, "8 7 6|5 4 3|2 1 0"},
		{"some partitions", table.Listing[note]{PKs: all[:2], Limit: 4}, "7 6 4 3|1 0"},
		{"a range", table.Listing[note]{PKs: all, From: "2", To: "6", Limit: 2}, "6 5|4 3|2"},
		{"a filter", table.Listing[note]{PKs: all, Limit: 2, Keep: func(n note) bool { return n.Count%2 == 0 }}, "8 6|4 2|0"},
		{"a filter that keeps few", table.Listing[note]{PKs: all, Limit: 2, Keep: func(n note) bool { return n.Count%7 == 1 }}, "8 1|"},
		{"a cursor past the range", table.Listing[note]{PKs: all, To: "1", Cursor: "7", Limit: 5}, "1 0"},
		{"a cursor whose item has gone", table.Listing[note]{PKs: all, Cursor: "2x", Limit: 2}, "2 1|0"},
		{"named items", table.Listing[note]{PKs: all[:2], Among: among("1000", "1002", "1004", "1006", "gone"), Limit: 2}, "6 4|0"},
		{"nothing", table.Listing[note]{PKs: all[3:], Limit: 2}, ""},
	}
	onEachEngine(t, func(t *testing.T, tb *table.Table) {
		notes := numbered(9, "")
		for i, n := range notes {
			n.Text, n.B = strconv.Itoa(i), table.Key{PK: strconv.Itoa(i % 3), SK: strconv.Itoa(i)}
		}
		store(t, tb, notes...)
		for _, tt := range tests {
			var pages []string
			for l := tt.listing; len(pages) == 0 || (l.Cursor != "" && len(pages) < 10); {
				l.Index = table.IndexB
				page, next, err := table.List(t.Context(), tb, l)
				must(t, err)
				pages, l.Cursor = append(pages, texts(page)), next
			}
			if got := strings.Join(pages, "|"); got != tt.want {
				t.Errorf("%s: got %q; want %q", tt.name, got, tt.want)
			}
		}
	})
}
