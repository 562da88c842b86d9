package uniqueamount

import (
	"context"
	"time"

	"lunas/shared/payments"
	"lunas/shared/platform/clock"
	"lunas/shared/platform/table"
	"lunas/shared/scopes"
	"lunas/shared/writer"
)

// RedateFutureWindows gives a window in the present to each payment that was issued while the clock ran ahead.
// It could otherwise be neither paid nor expired until that day came.
func (m *Method) RedateFutureWindows(ctx context.Context, st *scopes.Store) error {
	if st.Counters.Pending == 0 {
		return nil
	}
	var commands []writer.Command
	latestFirst := table.Range{PK: windowsPartition(st.Scope.ID), Descending: true, Limit: 1}
	for w, err := range table.All[Window](ctx, m.Table, latestFirst) {
		if err != nil {
			return err
		}
		if !clock.IsFuture(w.OpensAt, m.Now()) {
			break
		}
		commands = append(commands, redateCommand.For(w.ScopeID, w.PaymentID))
	}
	return m.writer.Send(ctx, commands...)
}

// redate starts a payment's time again. When it was really issued is unknown, so earlier money waits in the inbox.
func (m *Method) redate(ctx context.Context, cmd writer.Command, paymentID string) error {
	p := payments.Payment{ID: paymentID}
	st, err := m.scopes.Load(ctx, cmd.ScopeID, &p)
	now, started := m.Now(), clock.Later(p.CreatedAt, p.OpensAt)
	if err != nil || p.Status != payments.Pending || !clock.IsFuture(started, now) {
		return err
	}
	slot := &Slot{ScopeID: p.ScopeID, Total: p.Total}
	if err := m.Table.Load(ctx, slot); err != nil {
		return err
	}
	previous, err := m.HolderAt(ctx, slot, now)
	if err != nil {
		return err
	}

	future, skew, lasts := windowOf(p, st.Scope), p.ClosesAt.Sub(p.ExpiresAt), p.ExpiresAt.Sub(started)
	p.CreatedAt, p.ExpiresAt, p.ClosesAt, p.SettlesLateFrom = now, now.Add(lasts), now.Add(lasts+skew), time.Time{}
	p.OpensAt = clock.Later(now.Add(-skew).Truncate(time.Second), clock.Earlier(previous.ClosesAt, now).Add(time.Millisecond))
	slot.giveTo(p)
	return m.Table.Commit(ctx,
		table.Put(&p), table.Put(slot), // as they were read, so it has not ended meanwhile
		table.Delete(future).Regardless(), table.Put(windowOf(p, st.Scope)),
	)
}
