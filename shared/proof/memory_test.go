package proof

import (
	"cmp"
	"context"
	"slices"
	"strings"
	"sync"
	"time"

	"lunas/shared/platform/table"
)

// memory is a table whose indexes can lag. As a table.Engine it has no faults, and holds the providers' books.
type memory struct {
	mu         sync.Mutex
	items      map[table.Key]*table.Item
	partitions map[partitionName]*partition
}

type partitionName struct {
	index table.Index
	pk    string
}

type partition struct {
	items []*table.Item // in order
	owed  []listing     // changes that have not reached it yet
}

type listing struct {
	due    time.Time
	item   *table.Item
	remove bool
}

// edit is what a commit did to one item. Either side is nil where the item is absent.
type edit struct {
	key           table.Key
	before, after *table.Item
}

func newMemory() *memory {
	return &memory{items: map[table.Key]*table.Item{}, partitions: map[partitionName]*partition{}}
}

func (m *memory) Get(_ context.Context, keys []table.Key) (map[table.Key]table.Item, error) {
	m.mu.Lock()
	defer m.mu.Unlock()
	found := make(map[table.Key]table.Item, len(keys))
	for _, key := range keys {
		if item := m.items[key]; item != nil {
			found[key] = *item
		}
	}
	return found, nil
}

func (m *memory) Query(_ context.Context, r table.Range) (found []table.Item, _ error) {
	m.mu.Lock()
	defer m.mu.Unlock()
	p := m.partitions[partitionName{r.Index, r.PK}]
	if p == nil {
		return nil, nil
	}
	p.catchUp(r.Index)
	from := func(sk string) int {
		at, _ := slices.BinarySearchFunc(p.items, sk, func(item *table.Item, sk string) int { return strings.Compare(item.In(r.Index).SK, sk) })
		return at
	}
	within := p.items
	if r.To != "" {
		within = within[:from(r.To+"\x00")]
	}
	within = within[from(r.From):]
	for i := range min(len(within), r.Limit) {
		if r.Descending {
			i = len(within) - 1 - i
		}
		found = append(found, *within[i])
	}
	return found, nil
}

func (p *partition) catchUp(index table.Index) {
	for ; len(p.owed) > 0 && !p.owed[0].due.After(now()); p.owed = p.owed[1:] {
		next := p.owed[0]
		at, _ := slices.BinarySearchFunc(p.items, next.item, func(a, b *table.Item) int {
			return cmp.Or(strings.Compare(a.In(index).SK, b.In(index).SK), compareKeys(a.Key, b.Key))
		})
		if next.remove {
			p.items = slices.Delete(p.items, at, at+1)
		} else {
			p.items = slices.Insert(p.items, at, next.item)
		}
	}
}

func (m *memory) Commit(_ context.Context, changes []table.Change) error {
	m.mu.Lock()
	defer m.mu.Unlock()
	edits, err := m.decide(changes)
	for _, e := range edits {
		m.apply(e, 0)
	}
	return err
}

// decide tests a commit's conditions, and returns what it is to change.
func (m *memory) decide(changes []table.Change) (edits []edit, _ error) {
	refused := map[table.Key]*table.Item{}
	for _, change := range changes {
		key := change.Item.Key
		switch held := m.items[key]; {
		case !allows(change, held):
			refused[key] = held
		case change.Action == table.ActionPut:
			edits = append(edits, edit{key, held, new(change.Item)})
		case change.Action == table.ActionDelete && held != nil:
			edits = append(edits, edit{key, held, nil})
		}
	}
	if len(refused) > 0 {
		return nil, &table.FailedCondition{Held: refused}
	}
	return edits, nil
}

func allows(change table.Change, held *table.Item) bool {
	if held == nil {
		return change.Condition != table.AtVersion
	}
	return change.Condition == table.Unconditional ||
		(change.Condition == table.AtVersion && held.Version == change.Version) ||
		(change.Condition == table.AbsentOrLapsed && change.Lapsed(*held))
}

// apply makes an edit, which the sparse indexes show only after the lag.
func (m *memory) apply(e edit, lag time.Duration) {
	if m.items[e.key] = e.after; e.after == nil {
		delete(m.items, e.key)
	}
	for _, item := range []*table.Item{e.before, e.after} {
		for index := table.Main; item != nil && index <= table.IndexC; index++ {
			name, change := partitionName{index, item.In(index).PK}, listing{item: item, remove: item == e.before}
			if name.pk == "" {
				continue
			}
			if index != table.Main {
				change.due = now().Add(lag)
			}
			if m.partitions[name] == nil {
				m.partitions[name] = &partition{}
			}
			m.partitions[name].owed = append(m.partitions[name].owed, change)
		}
	}
}

// under returns the items whose partition keys start with a prefix, in the order of their keys.
func (m *memory) under(prefix string) (found []*table.Item) {
	m.mu.Lock()
	defer m.mu.Unlock()
	for key, item := range m.items {
		if strings.HasPrefix(key.PK, prefix) {
			found = append(found, item)
		}
	}
	slices.SortFunc(found, func(a, b *table.Item) int { return compareKeys(a.Key, b.Key) })
	return found
}

func compareKeys(a, b table.Key) int {
	return cmp.Or(strings.Compare(a.PK, b.PK), strings.Compare(a.SK, b.SK))
}
