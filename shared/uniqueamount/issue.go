package uniqueamount

import (
	"context"
	"log/slog"
	"slices"
	"time"

	"lunas/shared/payments"
	"lunas/shared/platform/clock"
	"lunas/shared/platform/reject"
	"lunas/shared/platform/table"
	"lunas/shared/qris"
	"lunas/shared/scopes"
	"lunas/shared/writer"
)

// issue gives a CREATING payment its total.
func (m *Method) issue(ctx context.Context, cmd writer.Command, paymentID string) error {
	p, writes := payments.Payment{ID: paymentID}, cmd.Done()
	st, err := m.scopes.Load(ctx, cmd.ScopeID, &p)
	now := m.Now()
	fail := func(why *reject.Error) error { return m.payments.Commit(ctx, st, p.Fail(why, now), writes...) }
	switch {
	case err != nil:
		return err
	case p.Status != payments.Creating:
		return m.Table.Commit(ctx, writes...)
	case st.Counters.Closed:
		return fail(payments.ErrStoreArchived)
	}

	totals := totalsFor(p.Amount, st.Scope.Settings.Suffix)
	if len(totals) == 0 {
		return fail(payments.ErrNoFreeAmount.Because("no_total_for_price", "The store subtracts its suffix, which leaves no total for a price of {price}.", p.Amount))
	}
	best, err := m.choose(ctx, st.Scope, totals, now)
	if err != nil {
		return err
	}
	chosen := best.slot
	writes = append(writes, best.writes...)
	if best.rank.Standing != free {
		st.Counters.ShortAt, st.Counters.ShortPrice = now, p.Amount
	}
	if best.rank.Standing == taken {
		return fail(payments.ErrNoFreeAmount.Because("totals_taken",
			"Every total from {least} to {most} is in use. Try again shortly, with a new reference.", slices.Min(totals), slices.Max(totals)))
	}
	code, err := codeFor(p, chosen, st.Scope, now)
	if err != nil {
		// Trying again would only hold up the scope's other commands.
		return fail(payments.ErrNoFreeAmount.Because("code_not_made", "{detail}", err))
	}

	change := p.Issue(code, now)
	if chosen.Exists() {
		writes = append(writes, table.Put(chosen.pastHolder()))
	}
	chosen.giveTo(change.Payment)
	err = m.payments.Commit(ctx, st, change, append(writes,
		table.Put(&chosen), // as it was read, so no two payments share a total (Q1)
		table.Put(windowOf(change.Payment, st.Scope)),
	)...)
	if err == nil && st.Counters.Pending == 1 {
		table.Afterwards(ctx, func(ctx context.Context) {
			if err := m.scopes.QueueTicks(ctx, st); err != nil {
				slog.WarnContext(ctx, "polling waits for the schedule", "scope", p.ScopeID, "error", err)
			}
		})
	}
	return err
}

// codeFor makes a payment's QR and window from a slot, as its previous holder left it.
func codeFor(p payments.Payment, previous Slot, scope scopes.Scope, now time.Time) (payments.Code, error) {
	settings, code := scope.Settings, payments.Code{Total: previous.Total}
	sticker, err := qris.Parse(scope.StaticQRIS)
	if err != nil {
		return code, err
	}
	code.QR, err = sticker.WithAmount(code.Total, settings.KeepStaticTag)
	if err != nil {
		return code, err
	}
	if !sticker.Priced {
		code.StaticQR = sticker.Payload
	}

	start, end := p.TimeIfIssued(now)
	code.ExpiresAt = end
	// Providers time their rows to the whole second.
	code.OpensAt = clock.Later(start.Add(-settings.Skew()).Truncate(time.Second), previous.windowClosed().Add(time.Millisecond))
	code.ClosesAt = code.ExpiresAt.Add(settings.Skew())
	if settings.SettleLate {
		code.SettlesLateFrom = clock.Later(code.OpensAt, previous.LeftAt.Add(LateMoneyWindow))
	}
	return code, nil
}
