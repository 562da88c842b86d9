package table

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"
)

// ErrBusy means that other commits kept hold of an item, and nothing was written.
var ErrBusy = errors.New("the item is busy")

// FailedCondition is a commit whose conditions did not all hold. Nothing was written.
type FailedCondition struct {
	// Held has an entry for every item whose condition failed: what it holds, or nil if it is absent.
	Held map[Key]*Item
}

func (f *FailedCondition) Error() string {
	return fmt.Sprintf("condition failed on %v", slices.Collect(maps.Keys(f.Held)))
}

// Of reports whether the record's condition was among those that failed.
func (f *FailedCondition) Of(record Record) bool {
	_, failed := f.Held[record.Place().Key]
	return failed
}

// Reload does what Load would for a record whose condition failed, without another read. It leaves any other alone.
func (f *FailedCondition) Reload(record Record) error {
	item, failed := f.Held[record.Place().Key]
	if item != nil {
		return decode(*item, record)
	}
	if failed {
		*record.stored() = Stored{}
	}
	return nil
}

// A read of several items can be torn: it sees another commit's change to one, but not yet to the next.
// Every step that decides on such a read therefore runs under Retry, and ends in one of three ways.
//
//   - It commits. The conditions fail if the read was torn.
//   - It finds that the items contradict each other, and returns ErrTorn.
//   - It rejects the request, and returns that through Confirm.

// ErrTorn means that items contradict each other, as they do for a moment while a commit lands.
var ErrTorn = errors.New("the items that were read do not agree")

// Confirm returns the rejection if the records are still as they were read, and otherwise a lost commit.
// Give it the request's own record: a torn read can show the money that the request's first sending
// took, but not yet the record that says so, and a repeat must not be rejected.
func (t *Table) Confirm(ctx context.Context, rejection error, records ...Record) error {
	checks := make([]Write, len(records))
	for i, record := range records {
		checks[i] = Check(record)
	}
	if err := t.Commit(ctx, checks...); err != nil {
		return err
	}
	return rejection
}

// Lost reports whether a step wrote nothing because another commit got in its way. Running it again is safe.
func Lost(err error) bool {
	_, failed := errors.AsType[*FailedCondition](err)
	return failed || errors.Is(err, ErrBusy) || errors.Is(err, ErrTorn)
}
