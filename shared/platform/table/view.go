package table

import (
	"context"
	"maps"
	"slices"
	"strings"
	"sync"
)

// view is the table as a batch sees it: each item and range as it was first read, under the batch's own writes.
type view struct {
	table *Table

	mu      sync.Mutex
	read    map[Key]*Item // nil if absent
	ranges  map[Range][]Item
	written map[Key]*Item // nil if deleted
}

func newView(t *Table) view {
	return view{table: t, read: map[Key]*Item{}, ranges: map[Range][]Item{}, written: map[Key]*Item{}}
}

func (v *view) apply(change Change) {
	v.mu.Lock()
	defer v.mu.Unlock()
	switch change.Action {
	case ActionPut:
		v.written[change.Item.Key] = &change.Item
	case ActionDelete:
		v.written[change.Item.Key] = nil
	case ActionCheck:
	}
}

func (v *view) get(ctx context.Context, keys []Key) (map[Key]Item, error) {
	found, unread := v.known(keys)
	if len(unread) == 0 {
		return found, nil
	}
	fetched, err := v.table.getStored(ctx, unread)
	if err != nil {
		return nil, err
	}
	v.remember(unread, fetched)
	found, _ = v.known(keys)
	return found, nil
}

func (v *view) known(keys []Key) (found map[Key]Item, unread []Key) {
	v.mu.Lock()
	defer v.mu.Unlock()
	found = make(map[Key]Item, len(keys))
	for _, key := range keys {
		item, known := v.written[key]
		if !known {
			item, known = v.read[key]
		}
		if !known {
			unread = append(unread, key)
		} else if item != nil {
			found[key] = *item
		}
	}
	return found, unread
}

func (v *view) wrote(key Key) bool {
	v.mu.Lock()
	defer v.mu.Unlock()
	_, written := v.written[key]
	return written
}

func (v *view) firstRead(key Key) *Item {
	v.mu.Lock()
	defer v.mu.Unlock()
	return v.read[key]
}

// remember keeps the first of two rehearsals' reads, so that whatever a step reads after an item was also fetched after it.
func (v *view) remember(keys []Key, fetched map[Key]Item) {
	v.mu.Lock()
	defer v.mu.Unlock()
	for _, key := range keys {
		if _, known := v.read[key]; known {
			continue
		}
		v.read[key] = nil
		if item, exists := fetched[key]; exists {
			v.read[key] = &item
		}
	}
}

// query leaves the batch's writes out of an index, which lags anyway.
func (v *view) query(ctx context.Context, r Range) ([]Item, error) {
	own := v.writtenIn(r)
	wider := r
	for _, item := range own {
		if item == nil {
			wider.Limit++ // for the place of one that is deleted
		}
	}
	stored, err := v.storedIn(ctx, wider)
	if err != nil || len(own) == 0 {
		return stored, err
	}

	items := slices.DeleteFunc(slices.Clone(stored), func(item Item) bool {
		_, replaced := own[item.Key]
		return replaced
	})
	for item := range maps.Values(own) {
		if item != nil {
			items = append(items, *item)
		}
	}
	slices.SortFunc(items, func(a, b Item) int { return strings.Compare(a.SK, b.SK) })
	if r.Descending {
		slices.Reverse(items)
	}
	return items[:min(len(items), r.Limit)], nil
}

func (v *view) writtenIn(r Range) map[Key]*Item {
	v.mu.Lock()
	defer v.mu.Unlock()
	own := map[Key]*Item{}
	for key, item := range v.written {
		if r.Index == Main && key.PK == r.PK && r.spans(key.SK) {
			own[key] = item
		}
	}
	return own
}

func (v *view) storedIn(ctx context.Context, r Range) ([]Item, error) {
	v.mu.Lock()
	items, known := v.ranges[r]
	v.mu.Unlock()
	if known {
		return items, nil
	}
	items, err := v.table.queryStored(ctx, r)
	if err != nil {
		return nil, err
	}
	v.mu.Lock()
	defer v.mu.Unlock()
	v.ranges[r] = items
	return items, nil
}
