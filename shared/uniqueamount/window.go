package uniqueamount

import (
	"context"
	"iter"
	"time"

	"lunas/shared/payments"
	"lunas/shared/platform/table"
	"lunas/shared/scopes"
)

// Window is a pending payment's entry in its scope's list of them: the time in which a row can be its money.
type Window struct {
	table.Stored
	ScopeID   string    `json:"scopeId"`
	PaymentID string    `json:"paymentId"`
	OpensAt   time.Time `json:"opensAt"`
	ClosesAt  time.Time `json:"closesAt"`
	PushSince time.Time `json:"pushSince,omitzero"` // the scope's, when the total was issued
}

// Place implements table.Record.
func (w *Window) Place() table.Place {
	return table.Place{Key: table.Key{PK: windowsPartition(w.ScopeID), SK: table.TimeKey(w.ClosesAt) + w.PaymentID}}
}

func windowsPartition(scopeID string) string { return "windows#" + scopeID }

func windowOf(p payments.Payment, scope scopes.Scope) *Window {
	return &Window{ScopeID: p.ScopeID, PaymentID: p.ID, OpensAt: p.OpensAt, ClosesAt: p.ClosesAt, PushSince: scope.PushSince}
}

// Holds reports whether a moment is inside the window.
func (w *Window) Holds(at time.Time) bool { return !at.Before(w.OpensAt) && !at.After(w.ClosesAt) }

// Windows yields the windows of a scope's pending payments, soonest to close first.
func (m *Method) Windows(ctx context.Context, scopeID string) iter.Seq2[Window, error] {
	return table.All[Window](ctx, m.Table, table.Range{PK: windowsPartition(scopeID), Limit: 10})
}
