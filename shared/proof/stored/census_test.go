package stored_test

import (
	"context"
	"regexp"
	"slices"
	"strings"
	"sync"

	"lunas/shared/app/local"
	"lunas/shared/platform/table"
)

var word = regexp.MustCompile(`^[a-z-]{2,24}$`)

// kindOf is an item's key without its ids, numbers and times.
func kindOf(key table.Key) string {
	parts := strings.Split(key.PK+"#"+key.SK, "#")
	return strings.Join(slices.DeleteFunc(parts, func(part string) bool { return !word.MatchString(part) }), " ")
}

// census notes which items are in the table, and which kinds have been read.
type census struct {
	table.Engine
	stored, read sync.Map
}

func (c *census) watch(storage *local.Storage) { c.Engine, storage.Table = storage.Table, c }

func (c *census) Commit(ctx context.Context, changes []table.Change) error {
	err := c.Engine.Commit(ctx, changes)
	if refusal, refused := err.(*table.FailedCondition); refused { //nolint:errorlint // an engine returns it bare
		for key := range refusal.Held {
			c.noteRead(key)
		}
	}
	for _, change := range changes {
		if err == nil && change.Action == table.ActionPut {
			c.stored.Store(change.Item.Key, true)
		} else if err == nil && change.Action == table.ActionDelete {
			c.stored.Delete(change.Item.Key)
		}
	}
	return err
}

func (c *census) Get(ctx context.Context, keys []table.Key) (map[table.Key]table.Item, error) {
	items, err := c.Engine.Get(ctx, keys)
	for key := range items {
		c.noteRead(key)
	}
	return items, err
}

func (c *census) Query(ctx context.Context, r table.Range) ([]table.Item, error) {
	items, err := c.Engine.Query(ctx, r)
	for _, item := range items {
		c.noteRead(item.Key)
	}
	return items, err
}

// noteRead counts only items that this run has not written, and so are the release's own.
func (c *census) noteRead(key table.Key) {
	if _, rewritten := c.stored.Load(key); !rewritten {
		c.read.Store(kindOf(key), true)
	}
}
