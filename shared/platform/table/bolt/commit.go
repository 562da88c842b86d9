package bolt

import (
	"bytes"
	"context"
	"errors"
	"iter"
	"slices"
	"time"

	"go.etcd.io/bbolt"

	"lunas/shared/platform/table"
)

// sweepItems bounds how long one round of sweeping keeps commits waiting.
const sweepItems = 500

// Commit implements table.Engine. It returns once the changes are on disk; a
// failed condition rolls back, which touches no disk.
func (e *Engine) Commit(ctx context.Context, changes []table.Change) error {
	if err := ctx.Err(); err != nil {
		return err
	}
	transact := e.db.View
	if slices.ContainsFunc(changes, func(c table.Change) bool { return c.Action != table.ActionCheck }) {
		transact = e.db.Update
	}
	return transact(func(tx *bbolt.Tx) error {
		failed := &table.FailedCondition{Held: map[table.Key]*table.Item{}}
		for _, change := range changes {
			held, err := read(tx, encodeKey(change.Item.Key))
			if err != nil {
				return err
			}
			if !allows(change, held) {
				failed.Held[change.Item.Key] = held
			} else if err := apply(tx, change, held); err != nil {
				return err
			}
		}
		if len(failed.Held) > 0 {
			return failed
		}
		return nil
	})
}

func allows(change table.Change, held *table.Item) bool {
	switch change.Condition {
	case table.Absent:
		return held == nil
	case table.AtVersion:
		return held != nil && held.Version == change.Version
	case table.AbsentOrLapsed:
		return held == nil || change.Lapsed(*held)
	default:
		return true
	}
}

func apply(tx *bbolt.Tx, change table.Change, held *table.Item) (err error) {
	if change.Action != table.ActionCheck && held != nil {
		err = remove(tx, held.Place)
	}
	if change.Action == table.ActionPut {
		err = errors.Join(err, put(tx, change.Item))
	}
	return err
}

func put(tx *bbolt.Tx, item table.Item) error {
	mainKey := encodeKey(item.Key)
	err := tx.Bucket(indexBuckets[table.Main]).Put(mainKey, encodeItem(item))
	for bucket, key := range listings(item.Place, mainKey) {
		index := tx.Bucket(bucket)
		index.FillPercent = 0.9 // its lists grow at their ends, so a page that splits need keep little room
		err = errors.Join(err, index.Put(key, nil))
	}
	return err
}

func remove(tx *bbolt.Tx, place table.Place) error {
	mainKey := encodeKey(place.Key)
	err := tx.Bucket(indexBuckets[table.Main]).Delete(mainKey)
	for bucket, key := range listings(place, mainKey) {
		err = errors.Join(err, tx.Bucket(bucket).Delete(key))
	}
	return err
}

// listings yields each bucket that points at the item, with the key it does so under.
// Each key ends in the main key, so that no item can displace another's entry.
func listings(place table.Place, mainKey []byte) iter.Seq2[[]byte, []byte] {
	return func(yield func(bucket, key []byte) bool) {
		for index := table.IndexA; index <= table.IndexC; index++ {
			key := place.In(index)
			if key != (table.Key{}) && !yield(indexBuckets[index], append(encodeKey(key), mainKey...)) {
				return
			}
		}
		if !place.DeleteAt.IsZero() {
			yield(expiryBucket, append(encodeExpiry(place.DeleteAt), mainKey...))
		}
	}
}

// Sweep removes the items whose DeleteAt is before now.
func (e *Engine) Sweep(now time.Time) error {
	errSwept := errors.New("nothing is due") // rolls back, so an idle sweep touches no disk
	end := encodeExpiry(now)
	for {
		err := e.db.Update(func(tx *bbolt.Tx) error {
			var due []table.Place
			cursor := tx.Bucket(expiryBucket).Cursor()
			for key, _ := cursor.First(); key != nil && bytes.Compare(key, end) < 0 && len(due) < sweepItems; key, _ = cursor.Next() {
				item, err := decodeItem(tx.Bucket(indexBuckets[table.Main]).Get(key[len(end):]))
				if err != nil {
					return err
				}
				due = append(due, item.Place)
			}
			if len(due) == 0 {
				return errSwept
			}
			for _, place := range due {
				if err := remove(tx, place); err != nil {
					return err
				}
			}
			return nil
		})
		if errors.Is(err, errSwept) {
			return nil
		}
		if err != nil {
			return err
		}
	}
}
