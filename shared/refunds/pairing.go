package refunds

import (
	"context"

	"lunas/shared/platform/actor"
	"lunas/shared/platform/table"
	"lunas/shared/refunds/refund"
)

// reportedWithin returns the id of a larger refund, of which only the provider has told, that a person's may be a part of:
// a running total shows as one all that went back between two readings. If it was not, the provider's next figure adds it,
// whereas counting it twice would stay wrong for good (R2).
func (m Money) reportedWithin(request RefundRequest) string {
	if request.Method != refund.Provider || request.Amount == nil || m.store.Scope.Method != "" {
		return ""
	}
	for _, r := range m.Transaction.Refunds {
		if r.Unpaired && r.Amount > *request.Amount {
			return r.ID
		}
	}
	return ""
}

// pairPart makes a part of a reported refund a person's own. No money moves, and all of it has been announced.
func (s *Service) pairPart(ctx context.Context, by actor.Actor, m Money, id string, request RefundRequest, reference *Reference) (refund.Refund, error) {
	rest := refund.Refund{ID: id}
	if err := s.Table.Load(ctx, &rest); err != nil {
		return rest, err
	}
	if rest.Amount <= *request.Amount {
		return rest, table.ErrTorn
	}
	part := request.Draft(by, *request.Amount, s.Now())
	m.Transaction.Name(part, m.Payment)
	part.At, rest.Amount = rest.At, rest.Amount-part.Amount
	writes := append(Act(by, part, s.Now()), table.Put(&rest), table.Put(part), reference.Made(request, part))
	err := s.matching.CommitRefunds(ctx, m.store, m.Transaction, []*refund.Refund{&rest, part}, writes...)
	return *part, err
}
