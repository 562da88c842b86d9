package points

import (
	"context"
	"errors"
	"time"

	"lunas/shared/platform/clock"
	"lunas/shared/platform/jobs"
	"lunas/shared/platform/metrics"
	"lunas/shared/platform/table"
	"lunas/shared/points/as400"
)

var resolveJob = jobs.Kind{Name: "resolve-deduction", Queue: jobQueue}

// alarmAfter is how long a deduction or a void may stay open before a person is told.
const alarmAfter = 15 * time.Minute

// followUp returns the write that leaves the deduction a job for as long as it is open. The resolver times its own.
func followUp(by requester, d *deduction, now time.Time) []table.Write {
	switch latest := d.attempt(d.latest()); {
	case by.isJob():
		return nil
	case !d.open():
		return []table.Write{resolveJob.Cancel(d.ID)}
	case latest.State == running:
		return []table.Write{resolveJob.Backstop(d.ID, latest.lapsesAt(), nil)}
	default:
		return []table.Write{resolveJob.Backstop(d.ID, now, nil)}
	}
}

// resolve closes a deduction that its request left open.
func (s *Service) resolve(ctx context.Context, job jobs.Job) (time.Time, error) {
	d := deduction{ID: job.Subject}
	if err := s.Table.Load(ctx, &d); err != nil {
		return jobs.Done, err
	}
	if err := s.advance(ctx, requester{name: "resolver"}, &d); err != nil || !d.open() {
		return jobs.Done, err
	}
	now := s.Now()
	if now.Sub(clock.Later(d.At, d.VoidedAt)) >= alarmAfter {
		metrics.OldUnknowns.Report(ctx, 1, "ref", d.Ref)
	}
	again := now.Add(jobs.Backoff(job.Attempts, 5*time.Second, 5*time.Minute))
	if decidable := d.attempt(d.latest()).decidableAt(); decidable.After(now) {
		again = clock.Earlier(again, decidable)
	}
	return again, nil
}

// advance does what an open deduction needs now: it finds out, and it gives back. It never deducts (P4, P5).
func (s *Service) advance(ctx context.Context, by requester, d *deduction) error {
	if d.inDoubt(s.Now()) {
		if err := s.lookUp(ctx, by, d); err != nil {
			return err
		}
	}
	if !d.owesReversal() {
		return nil
	}
	err := s.send(ctx, by, d, opReverse)
	if errors.Is(err, errLocked) || errors.Is(err, errOvertaken) {
		return nil // the void is stored, and has its job
	}
	return err
}

// lookUp asks the journal what became of the attempt that is in doubt (P4).
func (s *Service) lookUp(ctx context.Context, by requester, d *deduction) error {
	op := d.latest()
	doubted, sent := *d.attempt(op), d.movement(op)
	row := s.newCall(by, opLookup, d.MemberID, d.Ref)
	news := finding{op: op, attemptID: doubted.ID}
	if page, err := ask(ctx, s, row, s.host.Journal, as400.Selection{Ref: sent.Ref}); err != nil {
		news.outcome = outcome{State: unknown, Reason: "the journal could not be read: " + err.Error()}
	} else {
		news.outcome = doubted.outcomeInJournal(sent, page.Entries, row.At)
	}

	held := lockOn(d.MemberID)
	if news.State != unknown && s.Now().Before(doubted.lapsesAt()) {
		if err := s.Table.Load(ctx, held); err != nil {
			return err
		}
	}
	return s.record(ctx, by, d, news, held, row)
}
