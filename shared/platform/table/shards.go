package table

import (
	"context"
	"fmt"
	"hash/crc32"
	"sync"
	"time"

	"lunas/shared/platform/panics"
)

const shards = 4

// Sharded names a list that all traffic writes to, and that is therefore spread over several partitions.
type Sharded string

// PartitionOf returns the partition that holds the item with that id.
func (name Sharded) PartitionOf(id string) string {
	return name.partition(crc32.ChecksumIEEE([]byte(id)) % shards)
}

// Partitions returns them all.
func (name Sharded) Partitions() (all []string) {
	for shard := range uint32(shards) {
		all = append(all, name.partition(shard))
	}
	return all
}

func (name Sharded) partition(shard uint32) string { return fmt.Sprint(name, "#", shard) }

// Walk visits, one at a time and in no order, the list's records whose sort keys start
// with a TimeKey from first to last, both included. A zero time leaves that end open.
func Walk[T any, P RecordOf[T]](ctx context.Context, t *Table, index Index, list Sharded, first, last time.Time, visit func(*T)) error {
	var visiting sync.Mutex
	group, ctx := panics.WithContext(ctx)
	for _, partition := range list.Partitions() {
		span := Range{Index: index, PK: partition, From: TimeKey(first), Limit: maxPageItems}
		if !last.IsZero() {
			span.To = TimeKeyEnd(last)
		}
		group.Go(func() error {
			for record, err := range All[T, P](ctx, t, span) {
				if err != nil {
					return err
				}
				visiting.Lock()
				visit(&record)
				visiting.Unlock()
			}
			return nil
		})
	}
	return group.Wait()
}
