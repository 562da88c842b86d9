package matching

import (
	"context"

	"lunas/shared/platform/table"
	"lunas/shared/writer"
)

// inTransit marks rows that were accepted and are not yet stored.
type inTransit struct {
	table.Stored
	ScopeID string `json:"scopeId"`
	Job     string `json:"job"`
}

func (t *inTransit) Place() table.Place {
	return table.Place{Key: table.Key{PK: transitPartition(t.ScopeID), SK: t.Job}}
}

func transitPartition(scopeID string) string { return "in-transit#" + scopeID }

func inTransitOf(cmd writer.Command) *inTransit {
	return &inTransit{ScopeID: cmd.ScopeID, Job: cmd.Job}
}

// HasRowsInTransit reports whether any row that Accept took has yet to be stored. It could be a pending payment's money.
func (s *Service) HasRowsInTransit(ctx context.Context, scopeID string) (bool, error) {
	unstored, err := table.Query[inTransit](ctx, s.Table, table.Range{PK: transitPartition(scopeID), Limit: 1})
	return len(unstored) > 0, err
}
