package local

import (
	"context"
	"io"
	"time"

	"go.etcd.io/bbolt"
)

func (s *Storage) Sweep(now time.Time) error { return s.sweep(now) }

// Weigh writes a backup, and returns how much of the data file has been used.
func (s *Storage) Weigh(ctx context.Context, backup string) (used int64, err error) {
	if _, err := saveBackup(backup, func(w io.Writer) error { return s.writeBackup(ctx, w) }); err != nil {
		return 0, err
	}
	err = s.disk.file.View(func(tx *bbolt.Tx) error {
		used = tx.Size()
		return nil
	})
	return used, err
}
