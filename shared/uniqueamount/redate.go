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

// RedateFuture brings into the present what a clock that ran ahead has left. Until that day came, a payment issued
// then could be neither paid nor expired, and a total whose payment ended then would be neither reused nor let its store be archived.
func (m *Method) RedateFuture(ctx context.Context, st *scopes.Store) error {
	var commands []writer.Command
	if endedInFuture(st.Counters, m.Now()) {
		commands = append(commands, restartRestsCommand.For(st.Scope.ID, struct{}{}))
	}
	if st.Counters.Pending == 0 {
		return m.writer.Send(ctx, commands...)
	}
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

func endedInFuture(counters scopes.Counters, now time.Time) bool {
	return clock.IsFuture(clock.Later(counters.LastEndedAt, counters.PaidRestFrom), now)
}

// restartRests starts from now the rest of each total that was left in the future. The counters come last, since they are what asks for it.
func (m *Method) restartRests(ctx context.Context, cmd writer.Command, _ struct{}) error {
	st, err := m.scopes.Load(ctx, cmd.ScopeID)
	if err != nil || !endedInFuture(st.Counters, m.Now()) {
		return err
	}
	counters := &st.Counters
	counters.LastEndedAt, counters.QuarantineEnds, counters.PaidRestFrom, counters.UnpaidRestFrom = m.Now(), time.Time{}, time.Time{}, time.Time{}
	for slot, err := range table.All[Slot](ctx, m.Table, table.Range{PK: slotsPartition(cmd.ScopeID), Limit: 500}) {
		if err == nil && clock.IsFuture(slot.LeftAt, m.Now()) {
			err = m.restartRest(ctx, &slot)
		}
		if err != nil {
			return err
		}
		if !slot.LeftAt.IsZero() {
			slot.noteRest(counters)
		}
	}
	if err := m.forgetSurveys(ctx, cmd.ScopeID); err != nil {
		return err
	}
	return m.Table.Commit(ctx, table.Put(counters)) // as they were read, so no payment has ended meanwhile
}

// restartRest ends the slot's payment now. A window in the future is shut, or a stranger's money would settle it when that day came.
func (m *Method) restartRest(ctx context.Context, slot *Slot) error {
	p, now := payments.Payment{ID: slot.PaymentID}, m.Now()
	if err := m.Table.Load(ctx, &p); err != nil {
		return err
	}
	if clock.IsFuture(p.OpensAt, now) {
		p.CreatedAt, p.SettlesLateFrom = clock.Earlier(p.CreatedAt, now), time.Time{}
		p.OpensAt, p.ExpiresAt, p.ClosesAt = now, now, now
		slot.OpensAt, slot.ExpiresAt = now, now
	}
	p.EndedAt, slot.LeftAt = now, now

	ahead := table.Range{PK: holdersPartition(slot.ScopeID, slot.Total), From: table.TimeKey(now), Limit: 10}
	for holder, err := range table.All[pastHolder](ctx, m.Table, ahead) {
		if err == nil {
			err = m.Table.Commit(ctx, table.Delete(&holder))
		}
		if err != nil {
			return err
		}
	}
	return m.Table.Commit(ctx, table.Put(&p), table.Put(slot))
}
