package sandbox

import (
	"context"
	"sync"
	"sync/atomic"
	"time"

	"lunas/shared/platform/clock"
	"lunas/shared/platform/reject"
	"lunas/shared/platform/table"
)

const maxLead = 100 * 365 * 24 * time.Hour

// Clock runs ahead of another by as much as it has been advanced.
type Clock struct {
	base      clock.Clock
	books     *table.Table
	ahead     atomic.Int64
	advancing sync.Mutex
}

type lead struct {
	table.Stored
	Ahead time.Duration
}

func (*lead) Place() table.Place { return table.Place{Key: table.Key{PK: "clock", SK: "lead"}} }

func openClock(ctx context.Context, books *table.Table, base clock.Clock) (*Clock, error) {
	var stored lead
	err := books.Load(ctx, &stored)
	c := &Clock{base: base, books: books}
	c.ahead.Store(int64(stored.Ahead))
	return c, err
}

// Now implements clock.Clock.
func (c *Clock) Now() time.Time { return c.base().Add(time.Duration(c.ahead.Load())) }

// Advance moves the clock forward, for good.
func (c *Clock) Advance(ctx context.Context, by time.Duration) error {
	c.advancing.Lock()
	defer c.advancing.Unlock()
	moved := lead{Ahead: time.Duration(c.ahead.Load()) + by}
	if moved.Ahead > maxLead {
		return reject.Field("advanceSeconds", "clock_too_far", "the clock can run at most 100 years ahead")
	}
	if err := c.books.Commit(ctx, table.Put(&moved).Regardless()); err != nil {
		return err
	}
	c.ahead.Store(int64(moved.Ahead))
	return nil
}
