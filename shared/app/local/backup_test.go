package local

import (
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"reflect"
	"runtime"
	"slices"
	"strings"
	"testing"
	"time"

	"lunas/shared/app/backup"
	"lunas/shared/platform/awstest"
	"lunas/shared/platform/clock"
	"lunas/shared/platform/problems"
	"lunas/shared/platform/table"
	bolttable "lunas/shared/platform/table/bolt"
	"lunas/shared/platform/table/dynamo"
)

func itemsIn(t *testing.T, dir string) (all []table.Item) {
	must(t, inspectFile(dir, func(items *bolttable.Engine) error {
		return items.Scan(func(item table.Item) error {
			all = append(all, item)
			return nil
		})
	}))
	return all
}

func backUp(t *testing.T, dir string) (path string) {
	path = filepath.Join(t.TempDir(), "backup.zip")
	_, err := Backup(t.Context(), dir, "", path)
	must(t, err)
	return path
}

func openBackup(t *testing.T, path string) *backup.Backup {
	from, err := backup.Open(path)
	must(t, err)
	t.Cleanup(func() { _ = from.Close() })
	return from
}

func TestARestoreHasEveryItemAsItWasAndReplacesNothing(t *testing.T) {
	dir, restored := usedDir(t), filepath.Join(t.TempDir(), "new")
	path := backUp(t, dir)
	if info, _ := os.Stat(path); runtime.GOOS != "windows" && info.Mode().Perm() != 0o600 {
		t.Errorf("its mode is %v", info.Mode())
	}
	_, err := Backup(t.Context(), dir, "", path)
	wantError(t, err, "already exists")

	from := openBackup(t, path)
	must(t, RestoreDirectory(t.Context(), from, restored))
	if !reflect.DeepEqual(itemsIn(t, restored), itemsIn(t, dir)) {
		t.Error("the items differ")
	}
	must(t, tryOpen(t, restored, ""))
	wantError(t, RestoreDirectory(t.Context(), from, restored), "not empty")
	must(t, tryOpen(t, restored, ""))
}

func TestABackupThatIsCutOrChangedNeverRestoresAnythingElse(t *testing.T) {
	dir := usedDir(t)
	path, want := backUp(t, dir), itemsIn(t, dir)
	whole, err := os.ReadFile(path)
	must(t, err)
	text := openBackup(t, path).Secret
	random := rand.New(rand.NewPCG(1, 1))
	for i := range 400 {
		spoilt, at := slices.Clone(whole), random.IntN(len(whole))
		if i%4 == 0 {
			spoilt = spoilt[:at]
		} else {
			spoilt[at] ^= 1 << random.IntN(8)
		}
		must(t, os.WriteFile(path, spoilt, 0o600))
		from, err := backup.Open(path)
		if err != nil {
			wantError(t, err, "no backup of Lunas")
			continue
		}
		// A zip file has bytes that mean nothing.
		var got []table.Item
		must(t, from.Each(func(item table.Item) error { got = append(got, item); return nil }))
		if !reflect.DeepEqual(got, want) || from.Secret != text {
			t.Fatalf("a change at byte %d went unnoticed", at)
		}
		must(t, from.Close())
	}
}

func TestCommitsGoOnWhileABackupReadsOneMoment(t *testing.T) {
	s, err := Open(t.Context(), Location{Dir: usedDir(t)}, "", clock.System)
	must(t, err)
	defer s.Close()
	seen := 0
	must(t, s.disk.Scan(func(table.Item) error {
		// These make the file far larger, which would wait for this read if it had to be mapped again.
		for round := 1; seen == 0 && round <= 20; round++ {
			addReceipts(t, s, 100*round, 100)
		}
		seen++
		return nil
	}))
	if seen != 101 {
		t.Errorf("it saw %d items", seen)
	}
}

func TestARunningServerIsBackedUpThoughItsPathIsLong(t *testing.T) {
	dir := filepath.Join(t.TempDir(), strings.Repeat("long-", 30))
	s, err := Open(t.Context(), Location{Dir: dir}, "", clock.System)
	must(t, err)
	defer s.Close()
	addReceipts(t, s, 0, 10)
	_, err = Backup(t.Context(), dir, "", filepath.Join(t.TempDir(), "backup.zip"))
	wantError(t, err, "stop it first")

	stop, err := s.serveControl()
	must(t, err)
	defer stop()
	must(t, os.Remove(filepath.Join(dir, SecretFile)))
	if from := openBackup(t, backUp(t, dir)); from.Items != 11 || from.Secret != s.Secret.Text() {
		t.Errorf("it has %d items, or not the secret in use", from.Items)
	}
	if info, _ := os.Stat(filepath.Join(dir, controlDir)); runtime.GOOS != "windows" && info.Mode().Perm() != 0o700 {
		t.Errorf("the socket's folder has the mode %v", info.Mode())
	}
}

func TestARestoreOntoAWSIsAnOutageUntilItIsFinished(t *testing.T) {
	from := openBackup(t, backUp(t, usedDir(t)))
	engine := dynamo.New(awstest.Config(t), awstest.Name(t))
	items := table.New(engine)
	list := problems.NewList(items)
	// A first run got this far.
	must(t, engine.Create(t.Context()))
	must(t, claimTable(t.Context(), engine, list, restoreUnfinished.About(from.TakenAt.Format(time.RFC3339Nano), from.TakenAt, nil)))
	must(t, items.Commit(t.Context(), table.Put(&receipt{Number: 7})))
	if outage, err := list.HasOutage(t.Context()); !outage {
		t.Errorf("no outage: %v", err)
	}

	wantError(t, RestoreTable(t.Context(), openBackup(t, backUp(t, usedDir(t))), engine), "not empty")
	must(t, RestoreTable(t.Context(), from, engine))
	listed, err := table.Query[receipt](t.Context(), items, table.Range{Index: table.IndexB, PK: "b", Limit: 200})
	if open, _ := list.All(t.Context()); len(listed) != 100 || len(open) > 0 {
		t.Errorf("got %d receipts and the problems %v: %v", len(listed), open, err)
	}
	wantError(t, RestoreTable(t.Context(), from, engine), "not empty")
}

func TestAWeekOfDailyBackupsIsKeptWhateverTheClockDoes(t *testing.T) {
	now := time.Date(2026, 3, 1, 17, 5, 0, 0, time.UTC) // just after midnight in Jakarta
	s, err := Open(t.Context(), Location{Dir: usedDir(t)}, "", func() time.Time { return now })
	must(t, err)
	defer s.Close()
	daily := Daily{Dir: t.TempDir(), Keep: 7}
	for _, name := range []string{"mine.zip", ".lunas-unfinished-1"} {
		must(t, os.WriteFile(filepath.Join(daily.Dir, name), nil, 0o600))
	}
	for day := range 12 {
		if day == 5 {
			now = now.AddDate(1, 0, 0)
			must(t, s.backUpDaily(t.Context(), daily))
			now = now.AddDate(-1, 0, 0)
		}
		must(t, s.backUpDaily(t.Context(), daily))
		must(t, s.backUpDaily(t.Context(), daily))
		now = now.AddDate(0, 0, 1)
	}
	var want []string
	for day := 7; day <= 13; day++ {
		want = append(want, fmt.Sprintf("lunas-2026-03-%02d.zip", day))
	}
	if got, _ := daily.named("*"); !slices.Equal(got, append(want, "lunas-2027-03-07.zip", "mine.zip")) {
		t.Errorf("kept %v", got)
	}
}
