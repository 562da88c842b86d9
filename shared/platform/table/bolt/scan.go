package bolt

import (
	"go.etcd.io/bbolt"

	"lunas/shared/platform/table"
)

// Scan visits every item as it stood at one moment. Commits go on meanwhile, unless they outgrow the file's memory map.
func (e *Engine) Scan(visit func(table.Item) error) error {
	return e.db.View(func(tx *bbolt.Tx) error {
		return tx.Bucket(indexBuckets[table.Main]).ForEach(func(_, value []byte) error {
			item, err := decodeItem(value)
			if err != nil {
				return err
			}
			return visit(item)
		})
	})
}
