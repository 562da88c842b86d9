package matching

import (
	"context"

	"lunas/shared/platform/actor"
	"lunas/shared/platform/reject"
	"lunas/shared/platform/table"
	"lunas/shared/scopes"
)

// transactionsIn selects a scope's transactions with those outcomes, or every scope's if it is empty.
func transactionsIn(scopeID string, outcomes ...Outcome) table.Listing[Transaction] {
	listing := table.Listing[Transaction]{Index: scopes.IndexFor(scopeID)}
	for _, outcome := range outcomes {
		if scopeID == "" {
			listing.PKs = append(listing.PKs, allTransactions(outcome).Partitions()...)
		} else {
			listing.PKs = append(listing.PKs, transactionsPartition(scopeID, outcome))
		}
	}
	return listing
}

// Transaction returns a transaction, or NOT_FOUND.
func (s *Service) Transaction(ctx context.Context, by actor.Actor, id string) (Transaction, error) {
	t := Transaction{ID: id}
	err := s.Table.Load(ctx, &t)
	if err == nil && !t.visibleTo(by) {
		err = reject.Missing("transaction", id)
	}
	return t, err
}

func (t *Transaction) visibleTo(by actor.Actor) bool {
	return t.counts() && scopes.Reaches(by, t.ScopeID)
}

// followNames replaces a second name with its transaction. A row that has come from another store may name a second name.
func (s *Service) followNames(ctx context.Context, t *Transaction) error {
	for t.SameAs != "" {
		*t = Transaction{ID: t.SameAs}
		if err := s.Table.Load(ctx, t); err != nil {
			return err
		}
		if !t.Exists() {
			return table.ErrTorn // another writer's commit is half visible
		}
	}
	return nil
}
