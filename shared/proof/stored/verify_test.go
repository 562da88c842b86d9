package stored_test

import (
	"testing"

	"lunas/shared/app/local"
	"lunas/shared/app/parts/bookspart"
	"lunas/shared/books"
	"lunas/shared/platform/table"
	"lunas/shared/wallet"
)

// verify makes the checks of `lunas verify --data`, and returns what it found in the books.
func verify(t *testing.T, dir string) (found books.Findings) {
	t.Helper()
	must(t, local.Inspect(local.Location{Dir: dir}, func(items *table.Table) error {
		wallets, more, err := wallet.Verify(t.Context(), items, wallet.Checkpoint{})
		if err != nil {
			return err
		}
		if more != nil || wallets.Entries == 0 || len(wallets.Differences) > 0 {
			t.Errorf("the wallets do not agree: %+v", wallets)
		}
		found, err = books.Verify(func(cursor string) (books.AuditPage, error) {
			return books.Audit(t.Context(), items, bookspart.Subledgers, cursor)
		})
		return err
	}))
	if len(found.Differences) > 0 {
		t.Errorf("the books differ: %q", found.Differences)
	}
	return found
}

func TestTheFirstReleasesDataVerifiesBeforeAndAfterItsMigration(t *testing.T) {
	dir, _ := unpack(t, "testdata/0.1.0.zip")
	if verify(t, dir).Opened {
		t.Error("the books count as checked before they are written up")
	}
	t.Run("upgrade", func(t *testing.T) { start(t, dir, nil).RunSchedule() })
	if found := verify(t, dir); !found.Opened || found.Entries == 0 || !found.Moved.IsZero() {
		t.Errorf("after one run of the schedule, the books are %+v", found)
	}
}
