package problems_test

import (
	"fmt"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"go.etcd.io/bbolt"

	"lunas/shared/platform/problems"
	"lunas/shared/platform/table"
	"lunas/shared/platform/table/bolt"
)

var (
	noon = time.Date(2026, 3, 13, 5, 0, 0, 0, time.UTC)
	feed = problems.Kind{
		Name: "feed", Severity: problems.Outage, Page: "stores/{subject}",
		English: "{store} is blind: {reason}", Indonesian: "{store} buta: {reason}",
	}
	feedRow = problems.Kind{Name: "feed_row", Severity: problems.Fault, English: "A row of {subject}", Indonesian: "Baris {subject}"}
	webhook = problems.Kind{Name: "webhook", Severity: problems.Fault, English: "Off", Indonesian: "Mati"}
)

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func open(t *testing.T) (*table.Table, *problems.List) {
	t.Helper()
	file, err := bbolt.Open(filepath.Join(t.TempDir(), "db"), 0o600, &bbolt.Options{NoSync: true})
	must(t, err)
	t.Cleanup(func() { must(t, file.Close()) })
	engine, err := bolt.New(file)
	must(t, err)
	items := table.New(engine)
	return items, problems.NewList(items)
}

func wantListed(t *testing.T, list *problems.List, want ...string) []problems.Problem {
	t.Helper()
	all, err := list.All(t.Context())
	must(t, err)
	var got []string
	for _, p := range all {
		got = append(got, p.ID())
	}
	if !slices.Equal(got, want) {
		t.Fatalf("listed %v, want %v", got, want)
	}
	return all
}

func TestValuesStayTextInTheWordingAndTheLink(t *testing.T) {
	p := feed.About("a/b?c", noon, problems.Values{"store": "Kopi {reason}", "reason": strings.Repeat("é", 400)})
	if want := "Kopi {reason} buta: " + strings.Repeat("é", 300) + "…"; p.Indonesian != want || p.Page != "stores/a%2Fb%3Fc" {
		t.Errorf("got %q at %q", p.Indonesian, p.Page)
	}
}

func TestAProblemIsListedFromTheCommitThatRaisesItToTheOneThatClearsIt(t *testing.T) {
	items, list := open(t)
	wantOutage := func(want bool) {
		t.Helper()
		if got, err := list.HasOutage(t.Context()); got != want || err != nil {
			t.Errorf("outage: %v, %v", got, err)
		}
	}
	must(t, items.Commit(t.Context(), webhook.Raise("w", noon, nil)))
	wantOutage(false)
	must(t, items.Commit(t.Context(), feed.Raise("s", noon, nil)))
	wantListed(t, list, "feed#s", "webhook#w")
	wantOutage(true)
	must(t, items.Commit(t.Context(), feed.Clear("s"), feed.Clear("never raised")))
	wantOutage(false)
	must(t, list.Clear(t.Context(), webhook, "w"))
	wantListed(t, list)
}

func TestRaisingAgainKeepsTheStartAndWritesOnlyAChange(t *testing.T) {
	items, list := open(t)
	raise := func(at time.Time, reason string) (calls int64) {
		before := items.Calls()
		must(t, list.Raise(t.Context(), feed.About("s", at, problems.Values{"store": "Kopi", "reason": reason})))
		return items.Calls() - before
	}
	raise(noon, "slow")
	if calls := raise(noon.Add(time.Hour), "slow"); calls != 1 {
		t.Errorf("the same problem cost %d calls", calls)
	}
	raise(noon.Add(2*time.Hour), "signed out")
	if p := wantListed(t, list, "feed#s")[0]; !p.Since.Equal(noon) || p.English != "Kopi is blind: signed out" {
		t.Errorf("got %+v", p)
	}
}

func TestSetReplacesOnlyItsOwnKinds(t *testing.T) {
	items, list := open(t)
	must(t, items.Commit(t.Context(), feedRow.Raise("r", noon, nil), webhook.Raise("w", noon, nil)))
	var many []problems.Problem
	for i := range 250 {
		many = append(many, feed.About(fmt.Sprint(i), noon, nil))
	}
	must(t, list.Set(t.Context(), many, feed, webhook))
	must(t, list.Set(t.Context(), many[7:8], feed))
	wantListed(t, list, "feed#7", "feed_row#r")

	before := items.Calls()
	must(t, list.Set(t.Context(), many[7:8], feed))
	if calls := items.Calls() - before; calls != 1 {
		t.Errorf("no change cost %d calls", calls)
	}
}
