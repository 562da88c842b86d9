package refunds

import (
	"context"
	"strings"

	"lunas/shared/platform/actor"
	"lunas/shared/platform/audit"
	"lunas/shared/platform/reject"
	"lunas/shared/platform/table"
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

// Accept says that an admin has looked into a refund that needed a person. Any other is returned as it is.
func (s *Service) Accept(ctx context.Context, by actor.Actor, id, note string) (r refund.Refund, err error) {
	if err := by.RequireAdmin(); err != nil {
		return r, err
	}
	if strings.TrimSpace(note) == "" {
		return r, reject.Field("note", "note_missing", "say what was found")
	}
	err = table.Retry(ctx, func() error {
		r, err = s.Refund(ctx, by, id)
		if err != nil || !r.NeedsPerson() {
			return err
		}
		writes := r.Accept(refund.Review{KeyID: by.KeyID, KeyName: by.Name, Note: note, At: s.Now()})
		return s.Table.Commit(ctx, append(writes, audit.Record(by, s.Now(), "refund.accept", r.ID, note)...)...)
	})
	return r, err
}
