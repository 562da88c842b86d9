package points

import (
	"context"
	"errors"
	"fmt"
	"log/slog"
	"time"

	"lunas/shared/platform/clock"
	"lunas/shared/platform/outbox"
	"lunas/shared/platform/table"
)

// lockMargin is how long before the lock lapses the call must have been given up (P2).
const lockMargin = 500 * time.Millisecond

// errOvertaken means that the deduction was not as it had been read. It now holds what is stored.
var errOvertaken = errors.New("another request changed the deduction first")

// send makes one attempt at deducting or giving back: two commits, with the call between them.
// After an error the host has not been called. Otherwise d holds the outcome.
func (s *Service) send(ctx context.Context, by requester, d *deduction, op operation) error {
	row := s.newCall(by, op, d.MemberID, d.Ref)
	held, err := s.begin(ctx, by, d, row)
	if err != nil {
		return err
	}

	calling, cancel := context.WithTimeout(ctx, d.attempt(op).lapsesAt().Sub(s.Now())-lockMargin)
	defer cancel()
	entry, err := ask(calling, s, row, s.host.Move, d.movement(op))
	news := finding{op: op, attemptID: row.ID, outcome: outcomeOfCall(op, entry, err), responseMs: &row.Ms}

	if err := s.record(ctx, by, d, news, held, row); err != nil {
		slog.ErrorContext(ctx, "an outcome is left for the resolver to find", "ref", d.Ref, "outcome", news.State, "error", err)
		// A terminal may be told what the resolver is sure to confirm, which a refusal is not. The resolver itself must come again.
		if news.State == done && !by.isJob() {
			*d, _ = d.after(news)
		} else {
			d.attempt(op).outcome = outcome{State: unknown, Reason: "Lunas could not store the outcome"}
		}
	}
	return nil
}

// begin takes the member's lock and stores the intent, in one round trip (P4).
func (s *Service) begin(ctx context.Context, by requester, d *deduction, row *call) (*lock, error) {
	op, now := row.Operation, row.At
	next := d.started(op, row.ID, now)
	held := &lock{MemberLock: MemberLock{d.MemberID, d.Ref, next.attempt(op).lapsesAt()}, Holder: row.ID}
	writes := append(followUp(by, &next, now),
		table.Put(&next),              // a repeated receipt must find its first result
		table.Put(held).IfLapsed(now), // a holder that died must not block the member
		row.write(),
	)
	if op == opReverse {
		writes = append(writes, table.Put(&reversalMark{Date: clock.Date(now), ID: d.ID}).Regardless())
	}

	err := s.Table.Commit(ctx, writes...)
	refusal, wasRefused := errors.AsType[*table.FailedCondition](err)
	switch {
	case err == nil:
		*d = next
		return held, nil
	case errors.Is(err, table.ErrBusy), wasRefused && !refusal.Of(d):
		return nil, errLocked
	}
	if failure := s.reread(ctx, err, d, held); failure != nil {
		return nil, failure
	}
	if d.Exists() && d.attempt(op).ID == row.ID { // the commit landed, and only its answer was lost
		return held, nil
	}
	return nil, fmt.Errorf("%w: %w", errOvertaken, err)
}

// record stores a finding with its call, and frees the attempt's lock if the outcome is known.
func (s *Service) record(ctx context.Context, by requester, d *deduction, news finding, held *lock, row *call) error {
	return table.Retry(ctx, func() error {
		now := s.Now()
		next, event := d.after(news)
		writes := []table.Write{row.write()}
		if next != *d {
			writes = append(append(writes, table.Put(&next)), followUp(by, &next, now)...)
		}
		if event != "" {
			writes = append(writes, outbox.Announce(event, "", now, next.view(now))...)
		}
		// At the version that this attempt wrote, so a lapsed holder never frees its successor's lock.
		if news.State != unknown && held.heldBy(news.attemptID) {
			writes = append(writes, table.Delete(held))
		}
		err := s.Table.Commit(ctx, writes...)
		if err == nil {
			*d = next
		} else if _, wasRefused := errors.AsType[*table.FailedCondition](err); wasRefused {
			if failure := s.reread(ctx, err, d, held); failure != nil {
				return failure
			}
		}
		return err
	})
}

// reread brings the records of a failed commit up to date. A refusal says what they hold, which saves the read.
func (s *Service) reread(ctx context.Context, failure error, records ...table.Record) (err error) {
	refusal, wasRefused := errors.AsType[*table.FailedCondition](failure)
	if !wasRefused {
		return s.Table.Load(ctx, records...)
	}
	for _, record := range records {
		err = errors.Join(err, refusal.Reload(record))
	}
	return err
}
