package points

import (
	"context"
	"time"

	"lunas/shared/platform/clock"
	"lunas/shared/platform/table"
)

// maxMissedDays bounds how far back the schedule makes up for days on which it did not run.
const maxMissedDays = 7

// lastScheduled is the latest day that has been given its job of comparing.
type lastScheduled struct {
	table.Stored
	Date string `json:"date"`
}

func (*lastScheduled) Place() table.Place {
	return table.Place{Key: table.Key{PK: "points#schedule", SK: "day"}}
}

// queueMinute asks for a sync, and gives each new day its job of comparing, which then keeps its own hours (P7).
func (s *Service) queueMinute(ctx context.Context) error {
	now := s.Now()
	last := lastScheduled{Date: clock.Date(now.AddDate(0, 0, -1))} // the first run ever has missed nothing
	if err := s.Table.Load(ctx, &last); err != nil {
		return err
	}
	// It is overdue from the start. A worker whose clock is behind would otherwise find it not yet due, minute after minute.
	writes := []table.Write{syncJob.At("journal", now.Add(-time.Minute))}
	for back := range maxMissedDays + 1 {
		if date := clock.Date(now.AddDate(0, 0, -back)); date > last.Date {
			writes = append(writes, compareJob.At(date, now))
		}
	}
	if today := clock.Date(now); today > last.Date {
		writes = append(writes, table.Put(&lastScheduled{Date: today}).Regardless())
	}
	return s.Table.Commit(ctx, writes...)
}
