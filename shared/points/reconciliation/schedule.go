package reconciliation

import (
	"context"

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

// QueueDays gives each new day its job of comparing, which then keeps its own hours (P7).
func (s *Service) QueueDays(ctx context.Context) error {
	now := s.Now()
	last := lastScheduled{Date: clock.Date(now.AddDate(0, 0, -1))} // the first run ever has missed nothing
	if err := s.Table.Load(ctx, &last); err != nil {
		return err
	}
	today := clock.Date(now)
	if last.Date > clock.Date(now.Add(clock.MaxSkew)) {
		last.Date = "" // a clock that was ahead wrote it, and took the days up to it to be over
	}
	if today <= last.Date {
		return nil
	}
	writes := []table.Write{table.Put(&lastScheduled{Date: today}).Regardless()}
	for back := range maxMissedDays + 1 {
		if date := clock.Date(now.AddDate(0, 0, -back)); date > last.Date {
			writes = append(writes, CompareJob.At(date, now))
		}
	}
	return s.Table.Commit(ctx, writes...)
}
