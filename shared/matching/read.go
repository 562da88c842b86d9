package matching

import (
	"context"

	"lunas/shared/matching/transaction"
	"lunas/shared/platform/actor"
	"lunas/shared/platform/reject"
	"lunas/shared/platform/table"
)

// Transaction returns a transaction, or NOT_FOUND.
func (s *Service) Transaction(ctx context.Context, by actor.Actor, id string) (transaction.Transaction, error) {
	t := transaction.Transaction{ID: id}
	err := s.Table.Load(ctx, &t)
	if err == nil && !t.VisibleTo(by) {
		err = reject.Missing("transaction", id)
	}
	return t, err
}

// FollowNames replaces a second name with its transaction. A row that has come from another store may name a second name.
func (s *Service) FollowNames(ctx context.Context, t *transaction.Transaction) error {
	for t.SameAs != "" {
		*t = transaction.Transaction{ID: t.SameAs}
		if err := s.Table.Load(ctx, t); err != nil {
			return err
		}
		if !t.Exists() {
			return table.ErrTorn // another writer's commit is half visible
		}
	}
	return nil
}
