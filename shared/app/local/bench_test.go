package local_test

import (
	"os"
	"path/filepath"
	"testing"
	"time"

	"lunas/shared/app/local"
	"lunas/shared/sandbox/sandboxtest"
	"lunas/shared/sandbox/shoptest"
)

// BenchmarkDisk trades for a year, and weighs the data and its backup.
func BenchmarkDisk(b *testing.B) {
	check := func(err error) {
		if err != nil {
			b.Fatal(err)
		}
	}
	dir, saved := b.TempDir(), filepath.Join(b.TempDir(), "backup.zip")
	var storage *local.Storage
	l := sandboxtest.Start(b, sandboxtest.Options{Dir: dir, Storage: func(s *local.Storage) { storage = s }})
	shop := shoptest.Open(l, "push")
	const payments, aMonth = 2400, 200
	for i := range payments {
		shop.Charge(10_000+500*int64(i%400), shoptest.J{"description": "Nasi goreng, 2 porsi"}).Pay()
		if (i+1)%aMonth == 0 {
			l.Tick()
			l.Advance(30 * 24 * time.Hour)
			check(storage.Sweep(l.Now().Add(-time.Hour)))
		}
	}
	used, err := storage.Weigh(b.Context(), saved)
	check(err)
	backup, err := os.Stat(saved)
	check(err)
	b.ReportMetric(float64(used)/payments, "data-B/payment")
	b.ReportMetric(float64(backup.Size())/payments, "backup-B/payment")
}
