package table

import (
	"context"
	"time"
)

// DynamoDB's limits. Table enforces them for every engine, so that what runs locally runs on AWS.
const (
	MaxCommitItems = 100
	maxCommitBytes = 4 << 20
	maxItemBytes   = 400 << 10
	maxPKBytes     = 2048
	maxSKBytes     = 1024
)

// Engine stores items. Table has checked every argument against the limits above.
type Engine interface {
	// Get reads any number of distinct keys consistently, and leaves out those that are absent.
	Get(ctx context.Context, keys []Key) (map[Key]Item, error)
	// Query returns r.Limit items in sort-key order, or fewer only if the range holds no more.
	Query(ctx context.Context, r Range) ([]Item, error)
	// Commit applies all the changes or none. A *FailedCondition or ErrBusy means none;
	// after any other error the outcome is unknown.
	Commit(ctx context.Context, changes []Change) error
}

// Key is a partition key and a sort key, in the table or in an index.
type Key struct{ PK, SK string }

// Place says where an item is kept and for how long.
type Place struct {
	Key
	// IndexA to IndexC list the item in the sparse indexes; the zero Key
	// leaves it out. Sort keys must be unique within an index partition.
	IndexA, IndexB, IndexC Key
	// LapsesAt is when a lease ends. An item without it never lapses.
	LapsesAt time.Time
	// DeleteAt allows housekeeping to remove the item, which it may do days later.
	DeleteAt time.Time
}

// Item is a record as an engine stores it.
type Item struct {
	Place
	// Version is unique to the write that stored the item. That lets a resent
	// write recognise its own first attempt.
	Version string
	Format  int
	Data    []byte // JSON
}

// Action is what a change does to its item.
type Action int

// The actions.
const (
	ActionPut Action = iota
	ActionDelete
	ActionCheck // only tests the condition
)

// Condition is what must hold of the stored item for a commit to go ahead.
type Condition int

// The conditions.
const (
	Absent Condition = iota
	AtVersion
	AbsentOrLapsed
	Unconditional
)

// Change is one item's part in a commit.
type Change struct {
	Action    Action
	Item      Item // only its Key, unless the action is ActionPut
	Condition Condition
	Version   string // for AtVersion
	// For AbsentOrLapsed: an item has lapsed if its LapsesAt is not after Now, or is after a LatestEnd that is set.
	Now, LatestEnd time.Time
}

// Index names what a range is read from.
type Index int

// Main is read consistently. The others lag, so they serve lists and hints, never decisions.
const (
	Main Index = iota
	IndexA
	IndexB
	IndexC
)

// In returns the key under which the index holds the item.
func (p Place) In(index Index) Key {
	return [...]Key{Main: p.Key, IndexA: p.IndexA, IndexB: p.IndexB, IndexC: p.IndexC}[index]
}

// Range is a run of sort keys in one partition.
type Range struct {
	Index      Index
	PK         string
	From, To   string // inclusive; empty leaves that end open
	Descending bool
	Limit      int // at least 1
}
