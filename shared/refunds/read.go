package refunds

import (
	"context"

	"lunas/shared/platform/actor"
	"lunas/shared/platform/reject"
	"lunas/shared/refunds/refund"
	"lunas/shared/scopes"
)

// Refund returns a refund, or NOT_FOUND.
func (s *Service) Refund(ctx context.Context, by actor.Actor, id string) (refund.Refund, error) {
	r := refund.Refund{ID: id}
	err := s.Table.Load(ctx, &r)
	if err == nil && (!r.Exists() || !scopes.Reaches(by, r.ScopeID)) {
		err = reject.Missing("refund", id)
	}
	if err == nil {
		err = r.LoadParts(ctx, s.Table)
	}
	return r, err
}
