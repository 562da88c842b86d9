package reconciliation

import (
	"time"

	"lunas/shared/platform/clock"
)

// day is a business day, in Jakarta.
type day struct{ start time.Time }

func parseDay(date string) (day, error) {
	start, err := time.ParseInLocation(time.DateOnly, date, clock.Jakarta)
	return day{start}, err
}

func (d day) date() string           { return clock.Date(d.start) }
func (d day) end() time.Time         { return d.start.AddDate(0, 0, 1) }
func (d day) holds(t time.Time) bool { return !t.Before(d.start) && t.Before(d.end()) }
