package stored_test

import (
	"archive/zip"
	"encoding/json"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"testing"

	"lunas/shared/app"
	"lunas/shared/app/local"
	"lunas/shared/platform/table"
	"lunas/shared/sandbox/sandboxtest"
)

// At a release: LUNAS_WRITE_DATA_SET=0.2.0 go test ./shared/proof/stored. Older sets are never changed.
func TestWriteTheDataSetOfARelease(t *testing.T) {
	release := os.Getenv("LUNAS_WRITE_DATA_SET")
	if release == "" {
		t.Skip("LUNAS_WRITE_DATA_SET names no release")
	}
	var (
		dir    = t.TempDir()
		items  census
		tamper sandboxtest.Tamper
		set    = manifest{Names: map[string]string{}, Answers: map[string]any{}, Stories: slices.Sorted(maps.Keys(stories))}
	)
	t.Run("trade", func(t *testing.T) {
		storage := func(s *local.Storage) { items.watch(s); tamper.Wrap(s) }
		l := merchant{startWith(t, dir, storage, func(*app.Config) {}), set.Names, &tamper}
		for _, name := range set.Stories {
			stories[name].trade(l)
		}
		basics.trade(l)
		basics.leaveOpen(l)
		for _, name := range set.Stories {
			stories[name].leaveOpen(l)
		}
		l.Drain()
	})
	// A copy answers, because reading the books posts the entries that the set should hold unposted.
	t.Run("answer", func(t *testing.T) {
		copied := t.TempDir()
		must(t, os.CopyFS(copied, os.DirFS(dir)))
		l := start(t, copied, nil)
		for _, path := range set.paths() {
			var answer any
			l.Get(path).Want(200).Into(&answer)
			set.Answers[path] = answer
		}
	})
	if t.Failed() {
		return
	}
	for key := range items.stored.Range {
		set.Kinds = append(set.Kinds, kindOf(key.(table.Key)))
	}
	slices.Sort(set.Kinds)
	set.Kinds = slices.Compact(set.Kinds)

	text, err := json.MarshalIndent(set, "", " ")
	must(t, err)
	must(t, os.WriteFile(filepath.Join(dir, "manifest.json"), text, 0o600))
	file, err := os.OpenFile(filepath.Join("testdata", release+".zip"), os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o644)
	must(t, err)
	archive := zip.NewWriter(file)
	must(t, archive.AddFS(os.DirFS(dir)))
	must(t, archive.Close())
	must(t, file.Close())
}
