package points

import (
	"context"
	"errors"
	"reflect"
	"slices"
	"time"

	"lunas/shared/platform/jobs"
	"lunas/shared/platform/metrics"
	"lunas/shared/platform/outbox"
	"lunas/shared/platform/table"
)

// compareJob has a date as its subject. It runs each hour until the day is over and nothing in it is still moving.
var compareJob = jobs.Kind{Name: "compare-day", Queue: jobQueue}

const (
	// maxFollowUp is how long after a day an unknown outcome, or a host that fails, keeps it being compared.
	maxFollowUp = 7 * 24 * time.Hour
	// changesPerCommit leaves room for each discrepancy's event.
	changesPerCommit = 24
)

// dayResult sums up a day's latest comparison. Each discrepancy is an item of its own.
type dayResult struct {
	table.Stored
	Date          string    `json:"date"`
	CheckedAt     time.Time `json:"checkedAt,omitzero"`
	Matched       int       `json:"matched"`
	Discrepancies int       `json:"discrepancies"`
	Error         string    `json:"error,omitempty"`
}

func (r *dayResult) Place() table.Place {
	return table.Place{Key: table.Key{PK: "points#comparison#" + r.Date, SK: "result"}}
}

type storedDiscrepancy struct {
	table.Stored
	Discrepancy
}

func discrepanciesOf(date string) string { return "points#discrepancies#" + date }

func (d *storedDiscrepancy) Place() table.Place {
	return table.Place{Key: table.Key{PK: discrepanciesOf(d.Date), SK: "ref#" + d.HostRef}}
}

func (s *Service) reconcile(ctx context.Context, job jobs.Job) (time.Time, error) {
	on, err := parseDay(job.Subject)
	if err != nil {
		return jobs.Done, err
	}
	// Writing the result as it is takes the day over: a run that began earlier can store nothing more.
	result := dayResult{Date: job.Subject}
	if err := s.Table.Load(ctx, &result); err != nil {
		return jobs.Done, err
	}
	if err := s.Table.Commit(ctx, table.Put(&result)); err != nil {
		return jobs.Done, err
	}

	began := s.Now()
	c, err := s.compare(ctx, on)
	if err != nil {
		result.Error = whyFailed(ctx, err)
		if began.Sub(on.end()) >= maxFollowUp {
			err = nil // whoever asked for so old a day reads the error, and may ask again
		}
		return jobs.Done, errors.Join(err, s.Table.Commit(context.WithoutCancel(ctx), table.Put(&result)))
	}
	if result.Discrepancies, err = s.storeDifferences(ctx, &result, c); err != nil {
		return jobs.Done, err
	}
	metrics.PointsDifferences.Report(ctx, result.Discrepancies, "date", result.Date)
	result.CheckedAt, result.Matched, result.Error = began, c.matched, ""
	return c.nextRun(began), s.Table.Commit(ctx, table.Put(&result))
}

// whyFailed is what a reader of the day is told.
func whyFailed(ctx context.Context, err error) string {
	switch failure, isHosts := errors.AsType[hostFailure](err); {
	case ctx.Err() != nil:
		return "the day could not be read in the time of one run"
	case isHosts:
		return failure.Error()
	default:
		return "Lunas could not read its ledger"
	}
}

func (c *comparison) nextRun(began time.Time) time.Time {
	moving := len(c.undecided) > 0
	for _, difference := range c.differences {
		moving = moving || difference.Kind == unresolved
	}
	if over := began.Sub(c.day.end()); over >= straddle && (!moving || over >= maxFollowUp) {
		return jobs.Done
	}
	return began.Truncate(time.Hour).Add(time.Hour)
}

// storeDifferences makes the day's stored discrepancies those of the comparison, announces the new ones, and counts them all.
func (s *Service) storeDifferences(ctx context.Context, result *dayResult, c *comparison) (count int, err error) {
	var changes [][]table.Write
	unchanged := map[string]bool{}
	for old, err := range table.All[storedDiscrepancy](ctx, s.Table, table.Range{PK: discrepanciesOf(result.Date), Limit: 1000}) {
		if err != nil {
			return 0, err
		}
		current, differs := c.differences[old.HostRef]
		switch {
		case c.undecided[old.HostRef]:
			count++
		case !differs:
			changes = append(changes, []table.Write{table.Delete(&old)})
		default:
			unchanged[old.HostRef] = reflect.DeepEqual(current, old.Discrepancy)
		}
	}
	for ref, difference := range c.differences {
		if !unchanged[ref] {
			event := outbox.Announce(eventDiscrepancy, "", s.Now(), difference)
			changes = append(changes, append(event, table.Put(&storedDiscrepancy{Discrepancy: difference}).Regardless()))
		}
	}
	for batch := range slices.Chunk(changes, changesPerCommit) {
		if err := s.Table.Commit(ctx, append(slices.Concat(batch...), table.Put(result))...); err != nil {
			return 0, err
		}
	}
	return count + len(c.differences), nil
}
