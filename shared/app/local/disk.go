package local

import (
	"context"
	"errors"
	"path/filepath"
	"sync"
	"time"

	usage "github.com/shirou/gopsutil/v4/disk"
	"go.etcd.io/bbolt"

	"lunas/shared/platform/table"
	bolttable "lunas/shared/platform/table/bolt"
)

const (
	// lowDisk is the free space below which a person is told, while that can still be stored.
	lowDisk = 500 << 20
	// trialBytes is more than any one commit needs. A small write can find a hole in the file while a payment's cannot.
	trialBytes = 8 << 20
	trialEvery = time.Second
)

// disk is the table in a file, and knows whether the file takes writes.
type disk struct {
	*bolttable.Engine
	file *bbolt.DB
	low  uint64 // lowDisk, except in tests

	mu      sync.Mutex
	failure error // of a write, until a trial has passed
	triedAt time.Time
}

// Commit implements table.Engine.
func (d *disk) Commit(ctx context.Context, changes []table.Change) error {
	err := d.Engine.Commit(ctx, changes)
	if err != nil && !table.Lost(err) && ctx.Err() == nil {
		d.mu.Lock()
		defer d.mu.Unlock()
		d.failure = err
	}
	return err
}

// check says why nothing can be stored. While all is well it writes nothing.
func (d *disk) check() error {
	d.mu.Lock()
	defer d.mu.Unlock()
	free, err := freeSpace(filepath.Dir(d.file.Path()))
	if err == nil && free < trialBytes {
		return errors.New("the disk is full")
	}
	if d.failure != nil && time.Since(d.triedAt) >= trialEvery {
		d.failure, d.triedAt = d.trial(), time.Now()
	}
	return d.failure
}

func (d *disk) trial() error {
	name := []byte("trial")
	err := d.file.Update(func(tx *bbolt.Tx) error {
		bucket, err := tx.CreateBucketIfNotExists(name)
		if err != nil {
			return err
		}
		return bucket.Put(name, make([]byte, trialBytes))
	})
	if err != nil {
		return err
	}
	return d.file.Update(func(tx *bbolt.Tx) error { return tx.DeleteBucket(name) })
}

func freeSpace(dir string) (uint64, error) {
	space, err := usage.Usage(dir)
	if err != nil {
		return 0, err
	}
	return space.Free, nil
}
