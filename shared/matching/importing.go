package matching

import (
	"context"
	"slices"

	"lunas/shared/matching/transaction"
	"lunas/shared/platform/actor"
	"lunas/shared/platform/audit"
	"lunas/shared/scopes"
)

// Importing takes the rows of a statement on someone's behalf.
type Importing struct {
	service *Service
	by      actor.Actor
	act     audit.Entry
}

// NewImporting starts an import. The act is stored with the rows, unless they tell nothing new.
func (s *Service) NewImporting(by actor.Actor, act audit.Entry) Importing {
	return Importing{s, by, act}
}

// Import waits until the rows are matched, and says how many were not known before.
func (i Importing) Import(ctx context.Context, scope scopes.Scope, source string, rows []transaction.Row) (added int, err error) {
	deliveries, err := i.service.lookUpEverywhere(ctx, i.observe(scope, source, rows))
	if err != nil {
		return 0, err
	}
	return i.service.deliver(ctx, scope.ID, withinReach(i.by, deliveries))
}

// Confirm is Import for those of the rows that are known by id. It leaves the others alone.
func (i Importing) Confirm(ctx context.Context, scope scopes.Scope, source string, rows []transaction.Row) error {
	deliveries, err := i.service.lookUp(ctx, i.observe(scope, source, rows))
	if err != nil {
		return err
	}
	known, _ := unrecorded(withinReach(i.by, deliveries))
	return i.service.sendInParts(ctx, scope.ID, known)
}

func (i Importing) observe(scope scopes.Scope, source string, rows []transaction.Row) []transaction.Observation {
	observed := i.service.observe(scope, source, rows)
	for n := range observed {
		observed[n].Act = i.act
	}
	return observed
}

// withinReach leaves out the rows that are another store's money. A provider's id counts in the
// whole installation, so a key that is confined to one store could otherwise refund, reverse or move them.
func withinReach(by actor.Actor, deliveries []*delivery) []*delivery {
	return slices.DeleteFunc(deliveries, func(d *delivery) bool { return d.stored.Exists() && !scopes.Reaches(by, d.stored.ScopeID) })
}
