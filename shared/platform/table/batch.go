package table

import (
	"context"
	"errors"

	"lunas/shared/platform/panics"
)

// Batch runs steps in order, and joins their commits into as few as it can. Each step sees what the earlier ones
// committed, and every condition is tested when the joined commit is made. No item is read twice.
//
// A step's Commit only promises its writes, so a step must leave all else that follows from them to Afterwards.
// After an error some steps' commits may have landed, each whole and in order, and the batch is spent.
type Batch struct {
	table *Table
	view  view

	changes    []Change // of the next commit
	writes     []Write
	size       int
	afterwards []func(context.Context)
	failure    error
}

// Cumulative marks a record that several steps may write within one joined commit, which keeps the last.
// Writing any other item again starts a new commit, so each of its states is stored.
type Cumulative interface{ Cumulative() }

// NewBatch returns an empty batch.
func (t *Table) NewBatch() *Batch { return &Batch{table: t, view: newView(t)} }

type (
	batchKey     struct{}
	rehearsalKey struct{}
)

func batchOf(ctx context.Context) *Batch {
	b, _ := ctx.Value(batchKey{}).(*Batch)
	return b
}

func outsideBatch(ctx context.Context) context.Context {
	return context.WithValue(ctx, batchKey{}, (*Batch)(nil))
}

var errRehearsal = errors.New("a rehearsal ends at its first commit")

// Rehearse runs a step up to its first commit, only so that Run finds its reads made. Steps may be rehearsed side by side.
func (b *Batch) Rehearse(ctx context.Context, step func(context.Context) error) {
	ctx = context.WithValue(context.WithValue(ctx, batchKey{}, b), rehearsalKey{}, true)
	_ = step(ctx) // Run meets any error again
}

// ReadAhead makes side by side the reads that a step is about to make one by one. Outside a batch nothing would keep them, and it does nothing.
func ReadAhead(ctx context.Context, reads ...func(context.Context) error) error {
	const atOnce = 20
	if batchOf(ctx) == nil || len(reads) < 2 {
		return nil
	}
	reading := panics.NewGroup()
	reading.SetLimit(atOnce)
	for _, read := range reads {
		reading.Go(func() error {
			_ = read(ctx) // the step meets any error again
			return nil
		})
	}
	return reading.Wait()
}

// Run carries out the steps, and returns once all their commits have landed.
func (b *Batch) Run(ctx context.Context, steps ...func(context.Context) error) error {
	inside := context.WithValue(ctx, batchKey{}, b)
	for _, step := range steps {
		if err := step(inside); err != nil {
			return err
		}
	}
	return b.flush(ctx)
}

// Afterwards runs then once the step's commits so far have landed. Outside a batch, that is at once.
func Afterwards(ctx context.Context, then func(context.Context)) {
	b := batchOf(ctx)
	if b == nil {
		then(ctx)
	} else if ctx.Value(rehearsalKey{}) == nil {
		b.afterwards = append(b.afterwards, then)
	}
}

// Promised reports whether an earlier step has written the record's item, in a commit that the next may still join.
func Promised(ctx context.Context, record Record) bool {
	b := batchOf(ctx)
	return b != nil && b.placeOf(record.Place().Key) >= 0
}

// Written reports whether an earlier step of the batch has put or deleted the record's item, in any commit.
func Written(ctx context.Context, record Record) bool {
	b := batchOf(ctx)
	return b != nil && b.view.wrote(record.Place().Key)
}

// Original fills in a record as the batch found it, before its own writes. It leaves alone one that the batch has not read.
func Original(ctx context.Context, record Record) error {
	b := batchOf(ctx)
	if b == nil {
		return nil
	}
	item := b.view.firstRead(record.Place().Key)
	if item == nil {
		return nil
	}
	return decode(*item, record)
}

func (b *Batch) placeOf(key Key) int {
	for i := range b.changes {
		if b.changes[i].Item.Key == key {
			return i
		}
	}
	return -1
}

// promise adds a step's commit to the next joined one.
func (b *Batch) promise(ctx context.Context, writes []Write, changes []Change) error {
	if ctx.Value(rehearsalKey{}) != nil {
		return errRehearsal
	}
	if b.failure != nil || !b.hasRoom(writes, changes) {
		if err := b.flush(ctx); err != nil {
			return err
		}
	}
	for _, change := range changes {
		if at := b.placeOf(change.Item.Key); at >= 0 {
			b.changes[at].Item = change.Item // under the first step's condition
		} else {
			b.changes = append(b.changes, change)
		}
		b.size += change.Item.size()
		b.view.apply(change)
	}
	b.writes = append(b.writes, writes...)
	return nil
}

func (b *Batch) hasRoom(writes []Write, changes []Change) bool {
	items, size := len(b.changes), b.size
	for i, change := range changes {
		size += change.Item.size()
		at := b.placeOf(change.Item.Key)
		if at < 0 {
			items++
			continue
		}
		if _, cumulative := writes[i].record.(Cumulative); !cumulative || !change.follows(b.changes[at]) {
			return false
		}
	}
	return items <= MaxCommitItems && size <= maxCommitBytes
}

// follows reports whether both are puts, and the earlier one meets this one's condition.
func (c Change) follows(earlier Change) bool {
	met := c.Condition == Unconditional || (c.Condition == AtVersion && c.Version == earlier.Item.Version)
	return met && c.Action == ActionPut && earlier.Action == ActionPut
}

// flush makes the joined commit. A failure is kept, so that a step which ignores it cannot build on writes that never landed.
func (b *Batch) flush(ctx context.Context) error {
	ctx = outsideBatch(ctx)
	if b.failure == nil && len(b.changes) > 0 {
		b.failure = b.table.land(ctx, b.writes, b.changes)
	}
	if b.failure != nil {
		return b.failure
	}
	afterwards := b.afterwards
	b.changes, b.writes, b.size, b.afterwards = nil, nil, 0, nil
	for _, then := range afterwards {
		then(ctx)
	}
	return nil
}
