package payments

import (
	"context"
	"encoding/json"
	"fmt"
	"log/slog"
	"strings"

	"lunas/shared/platform/outbox"
	"lunas/shared/platform/table"
)

// write is the writer: the only code that changes a stored payment or transaction.
// The queue gives it one scope's commands in order, and it calls no upstream.
// Safety does not rest on that order, since every write has its condition.
func (s *Service) write(ctx context.Context, body []byte) error {
	var cmd command
	if err := json.Unmarshal(body, &cmd); err != nil {
		return fmt.Errorf("read command: %w", err)
	}
	return table.Retry(ctx, func() error {
		switch done := cmd.done(); {
		case cmd.Issue != "":
			return s.issue(ctx, cmd.ScopeID, cmd.Issue, done)
		case cmd.Cancel != "":
			return s.endUnpaid(ctx, cmd.ScopeID, cmd.Cancel, Cancelled, done)
		case cmd.Resolve != nil:
			return s.resolve(ctx, cmd.ScopeID, *cmd.Resolve, done)
		case cmd.Reports != nil:
			return s.record(ctx, cmd.ScopeID, cmd.Reports, done)
		}
		for _, id := range cmd.Expire {
			if err := s.endUnpaid(ctx, cmd.ScopeID, id, Expired, nil); err != nil {
				return err
			}
		}
		return nil
	})
}

// issue gives a CREATING payment its total.
func (s *Service) issue(ctx context.Context, scopeID, paymentID string, writes []table.Write) error {
	p := Payment{ID: paymentID}
	st, err := s.loadStore(ctx, scopeID, &p)
	switch {
	case err != nil:
		return err
	case p.Status != Creating:
		return s.Table.Commit(ctx, writes...)
	case st.tally.Closed:
		return s.fail(ctx, st, p, "The store was archived.", writes)
	}

	now := s.Now()
	first, last := totalsFor(p.Amount)
	stored := table.All[slot](ctx, s.Table, table.Range{PK: slotsPartition(scopeID), From: table.NumberKey(first), To: table.NumberKey(last), Limit: 125})
	chosen, found, err := chooseSlot(scopeID, p.Amount, stored, st.scope.Settings, now)
	if err != nil {
		return err
	}
	if !found {
		return s.fail(ctx, st, p, fmt.Sprintf("Every total from %d to %d is in use. Try again shortly, with a new reference.", first, last), writes)
	}

	if err := p.issue(chosen, st.scope, st.tally.Issued+1, now); err != nil {
		return s.fail(ctx, st, p, err.Error(), writes) // trying again would only hold up the scope's other commands
	}
	if chosen.Exists() {
		writes = append(writes, table.Put(chosen.pastHolder()))
	}
	st.tally.Issued++
	st.tally.Pending++
	chosen.giveTo(p)
	err = s.Table.Commit(ctx, append(writes,
		table.Put(&p),      // still CREATING, so a repeated command takes no second total
		table.Put(&chosen), // as it was read, so no two payments share a total (Q1)
		table.Put(&st.tally),
		table.Put(p.window(st.scope)),
	)...)
	if err == nil && st.tally.Pending == 1 {
		if err := s.queueTicks(ctx, st); err != nil {
			slog.WarnContext(ctx, "polling waits for the schedule", "scope", scopeID, "error", err)
		}
	}
	return err
}

func (s *Service) fail(ctx context.Context, st *store, p Payment, why string, writes []table.Write) error {
	p.end(Failed, s.Now())
	p.Failure = why
	return s.commitEnding(ctx, st, Creating, &p, nil, writes)
}

// endUnpaid cancels or expires a payment, unless it has ended: paid is final (Q8).
func (s *Service) endUnpaid(ctx context.Context, scopeID, paymentID string, as Status, writes []table.Write) error {
	p := Payment{ID: paymentID}
	st, err := s.loadStore(ctx, scopeID, &p)
	if err != nil {
		return err
	}
	was := p.Status
	if !was.Live() {
		return s.Table.Commit(ctx, writes...)
	}
	p.end(as, s.Now())
	return s.commitEnding(ctx, st, was, &p, nil, writes)
}

// commitEnding stores a payment that has just ended, together with all that follows
// from it. held is the slot of its total, if the caller has read it.
func (s *Service) commitEnding(ctx context.Context, st *store, was Status, p *Payment, held *slot, writes []table.Write) error {
	writes = append(writes, table.Put(p)) // as it was read, so that it ends one way only
	if was == Pending {
		if held == nil {
			held = &slot{ScopeID: p.ScopeID, Total: p.Total}
			if err := s.Table.Load(ctx, held); err != nil {
				return err
			}
		}
		if held.PaymentID != p.ID {
			return table.ErrBusy // read while another commit was half visible
		}
		held.LeftAt, held.Paid = p.EndedAt, p.Status == Paid
		st.tally.countLeaving(*held)
		writes = append(writes, table.Put(held), table.Delete(p.window(st.scope)).Regardless())
	}
	if sighted := st.tally.noteSightings(writes); sighted || was == Pending {
		writes = append(writes, table.Put(&st.tally))
	}
	if p.AccountID == "" {
		writes = append(writes, outbox.Announce("payment."+strings.ToLower(string(p.Status)), p.ScopeID, s.Now(), s.View(ctx, *p))...)
	}
	if s.OnEnding != nil {
		more, err := s.OnEnding(ctx, was, *p)
		if err != nil {
			return err
		}
		writes = append(writes, more...)
	}
	if err := s.Table.Commit(ctx, writes...); err != nil {
		return err
	}
	slog.InfoContext(ctx, "payment ended", "id", p.ID, "scope", p.ScopeID, "status", p.Status, "transaction", p.TransactionID)
	return nil
}
