package books

import (
	"context"
	"time"

	"lunas/shared/platform/table"
)

// Subledger is a domain's own records of money, as the books need to read them. Each of
// its functions does a bounded step from a cursor, which is "" at the start and at the end.
type Subledger struct {
	// Backfill records the entries of what was stored before there was a journal. It marks each
	// record in the commit of its entries, so that it can be run again, and beside other work.
	Backfill func(ctx context.Context, t *table.Table, cursor string, now time.Time) (next string, err error)
	// Balances returns what the step's records say that accounts hold (B3). It is nil if they speak for no account.
	Balances func(ctx context.Context, t *table.Table, cursor string) (balances Lines, next string, err error)
}

// StepItems is how many small items a step may read and still take a Lambda about a second.
const StepItems = 1000

// secondPassAfter outlasts a deployment, during which the earlier release still stores records without entries.
const secondPassAfter = time.Hour

// backfill is how far the subledgers have been searched for records that have no entries.
type backfill struct {
	// Opened is set by the first pass. Until then the books are not whole, and are neither shown nor closed.
	Opened       bool      `json:"opened,omitzero"`
	SecondPassAt time.Time `json:"secondPassAt,omitzero"`
	Subledger    int       `json:"subledger,omitzero"`
	Cursor       string    `json:"cursor,omitempty"`
}

func (b backfill) due(now time.Time) bool {
	return !b.SecondPassAt.IsZero() && !now.Before(b.SecondPassAt)
}

// backfill goes on with the pass that is under way, until it ends or the deadline comes.
func (s *Service) backfill(ctx context.Context, h *head, deadline time.Time) error {
	progress := &h.Backfill
	for progress.Subledger < len(s.Subledgers) {
		if time.Now().After(deadline) {
			return errCatchingUp
		}
		next, err := s.Subledgers[progress.Subledger].Backfill(ctx, s.Table, progress.Cursor, s.Now())
		if err != nil {
			return err
		}
		progress.Cursor = next
		if next == "" {
			progress.Subledger++
		} else if err := s.Table.Commit(ctx, table.Put(h)); err != nil {
			return err
		}
	}
	ended := backfill{Opened: true}
	if !progress.Opened {
		ended.SecondPassAt = s.Now().Add(secondPassAfter)
	}
	h.Backfill = ended
	return s.Table.Commit(ctx, table.Put(h))
}

// BackfillFrom makes a Backfill of a list of records, and of what gives one of them its entries. Those writes must
// include the record itself, marked or deleted, and are none if it has its entries. The list may be a lagging index.
func BackfillFrom[T any, P storedRecord[T]](listing table.Listing[T], writesFor func(context.Context, *table.Table, P, time.Time) ([]table.Write, error),
) func(context.Context, *table.Table, string, time.Time) (string, error) {
	const stepRecords = 100
	return func(ctx context.Context, t *table.Table, cursor string, now time.Time) (string, error) {
		step := listing
		step.Cursor, step.Limit = cursor, stepRecords
		listed, next, err := table.List[T, P](ctx, t, step)
		if err != nil {
			return "", err
		}
		records := make([]table.Record, len(listed))
		for i := range listed {
			records[i] = P(&listed[i])
		}
		if err := t.Load(ctx, records...); err != nil {
			return "", err
		}
		var writes []table.Write
		for i := range listed {
			if !P(&listed[i]).Exists() {
				continue
			}
			more, err := writesFor(ctx, t, &listed[i], now)
			if err != nil {
				return "", err
			}
			if len(writes)+len(more) > table.MaxCommitItems {
				if err := t.Commit(ctx, writes...); err != nil {
					return "", err
				}
				writes = nil
			}
			writes = append(writes, more...)
		}
		return next, t.Commit(ctx, writes...)
	}
}

type storedRecord[T any] interface {
	table.RecordOf[T]
	Exists() bool
}
