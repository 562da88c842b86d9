package statement

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"

	"lunas/shared/books"
	"lunas/shared/matching/transaction"
	"lunas/shared/platform/actor"
	"lunas/shared/platform/table"
	"lunas/shared/scopes"
)

var payoutLabels = []string{"withdrawal", "withdraw", "payout", "disbursement", "penarikan", "penarikan dana", "pencairan", "pencairan dana"}

func (r record) isPayout() bool {
	return slices.Contains(payoutLabels, keyword(r.cells[transactionType]))
}

// payout reads a row that sent money to the bank. It is nil unless the row plainly says that it did, when, and how much.
func (r record) payout(calendar calendar, ids idColumn, zone Zone) *books.PayoutRequest {
	at, amount := calendar.read(r.cells[createdAt]), r.magnitude(gross)
	if at.IsZero() || amount == 0 || r.state() != transaction.RowReceived {
		return nil
	}
	if !namesZone(r.cells[createdAt]) {
		at = at.Add(-zone.aheadOfJakarta())
	}
	// Whether a withdrawal's fee comes out of its amount or on top, the smaller figure is what reached the bank.
	settled := cmp.Or(r.magnitude(settlement), amount)
	banked, taken := min(amount, settled), max(amount, settled)
	return &books.PayoutRequest{
		Reference: cmp.Or(shown(ids.read(r.cells[transactionID])), fmt.Sprint(table.TimeKey(at), "-", amount)),
		At:        at, Amount: books.Sen(banked), Deductions: books.Sen(taken - banked),
	}
}

// keepPayouts leaves only the payouts that are surely the store's, and says so where they are listed as skipped.
func keepPayouts(entries []entry, own string, scope scopes.Identity) {
	shared := slices.ContainsFunc(entries, func(e entry) bool { return e.store != "" && e.store != own })
	for i := range entries {
		e := &entries[i]
		isOwn := (e.store == "" && !shared) || (e.store != "" && e.store == own) || strings.EqualFold(e.store, scope.MerchantID)
		if e.payout != nil && isOwn {
			e.skipped = skip("payout", "no sale but a payout of Rp{amount}, which goes into the books", e.payout.Amount)
		} else {
			e.payout = nil
		}
	}
}

func (i *Importer) bookPayouts(ctx context.Context, by actor.Actor, scopeID string, step []entry) error {
	for _, e := range step {
		if e.payout == nil {
			continue
		}
		request := *e.payout
		request.ScopeID = scopeID
		if err := books.ReportPayout(ctx, i.matching.Table, request, by.KeyID, i.matching.Now()); err != nil {
			return err
		}
	}
	return nil
}
