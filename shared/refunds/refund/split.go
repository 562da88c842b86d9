package refund

import (
	"context"
	"time"

	"lunas/shared/platform/table"
)

// Join returns the whole of a refund that goes back over several of an invoice's tenders, or that its provider reported as several.
// Only its parts move
// money, are listed and raise events, so that nothing is counted twice. It is stored once, and never changes.
func Join(parts []*Refund, now time.Time) *Refund {
	whole := New(Split, 0, now)
	first := parts[0]
	whole.InvoiceID, whole.SaleReference, whole.ScopeID, whole.Author = first.InvoiceID, first.SaleReference, first.ScopeID, first.Author
	for _, part := range parts {
		part.PartOf = whole.ID
		whole.Amount, whole.PartIDs = whole.Amount+part.Amount, append(whole.PartIDs, part.ID)
	}
	whole.parts = parts
	return whole
}

// LoadParts reads the parts of a whole, without which it cannot be shown. Any other refund has none.
func (r *Refund) LoadParts(ctx context.Context, t *table.Table) error {
	r.parts = nil
	var records []table.Record
	for _, id := range r.PartIDs {
		part := &Refund{ID: id}
		r.parts, records = append(r.parts, part), append(records, part)
	}
	if err := t.Load(ctx, records...); err != nil {
		return err
	}
	for _, part := range r.parts {
		if !part.Exists() {
			return table.ErrTorn
		}
	}
	return nil
}

// showParts gives a whole's view its parts, and the status of the least finished.
func (r *Refund) showParts(view *RefundView) {
	for _, part := range r.parts {
		shown := part.View()
		view.Parts = append(view.Parts, shown)
		if part.Status != Done && view.Status != Pending {
			view.Status, view.Message = shown.Status, shown.Message
		}
	}
}
