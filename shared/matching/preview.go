package matching

import (
	"context"
	"slices"

	"lunas/shared/matching/transaction"
	"lunas/shared/platform/actor"
	"lunas/shared/scopes"
)

// Preview counts a statement's rows as Import would, and stores nothing. Give it one scope's rows, in the import's order.
type Preview struct {
	service *Service
	by      actor.Actor
	// reported holds the transactions that the rows so far have named or been paired with. No later row can have their money.
	reported map[string]bool
	// merged holds the names of the rows that have been gone over, since a file may repeat one.
	merged map[string]bool
}

// NewPreview returns a preview that has seen no row.
func (s *Service) NewPreview(by actor.Actor) *Preview {
	return &Preview{service: s, by: by, reported: map[string]bool{}, merged: map[string]bool{}}
}

// Confirm lets those of the rows that are known by id claim their money.
func (p *Preview) Confirm(ctx context.Context, scope scopes.Scope, source string, rows []transaction.Row) error {
	deliveries, err := p.service.lookUp(ctx, p.service.observe(scope, source, rows))
	p.claimKnown(deliveries)
	return err
}

// Import says how many of the rows are money that the scope does not have yet.
func (p *Preview) Import(ctx context.Context, scope scopes.Scope, source string, rows []transaction.Row) (added int, err error) {
	err = p.service.Table.NewBatch().Run(ctx, func(ctx context.Context) (err error) { // a batch keeps what is read ahead
		added, err = p.count(ctx, scope, source, rows)
		return err
	})
	return added, err
}

func (p *Preview) count(ctx context.Context, scope scopes.Scope, source string, rows []transaction.Row) (added int, err error) {
	r, observed := p.service.newRecording(scopes.StoreOf(scope.ID)), p.service.observe(scope, source, rows)
	r.claimed = p.reported
	if err := r.Table.Load(ctx, r.storeAndTotals(observed)...); err != nil {
		return 0, err
	}
	deliveries, err := r.lookUpEverywhere(ctx, observed)
	if err != nil {
		return 0, err
	}
	deliveries = withinReach(p.by, deliveries)
	p.claimKnown(deliveries)
	work := workOf(deliveries)
	if err := r.readAhead(ctx, work.unseen); err != nil {
		return 0, err
	}
	for _, d := range slices.Concat(work.confirmed, work.revised, work.unseen) {
		if d.own.Exists() || p.merged[d.stored.ID] {
			continue
		}
		e := transaction.Evidence{Counters: r.store.Counters, Named: d.stored}
		if err := r.gatherTwins(ctx, &e, d.Observation); err != nil {
			return 0, err
		}
		money := transaction.Merge(e, d.Observation).After
		p.merged[d.stored.ID] = true
		for _, id := range append(money.SecondNames(), money.ID) {
			p.reported[id] = true
		}
		if !d.counted && money.ID == d.stored.ID && money.ScopeID == scope.ID {
			added++
		}
	}
	return added, nil
}

func (p *Preview) claimKnown(deliveries []*delivery) {
	for _, d := range deliveries {
		if d.stored.Exists() && !d.stored.Moves(d.Observation) {
			p.reported[d.stored.ID] = true
		}
		if d.own.Exists() {
			p.reported[d.own.ID] = true
		}
	}
}
