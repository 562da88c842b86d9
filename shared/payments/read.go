package payments

import (
	"context"

	"lunas/shared/platform/actor"
	"lunas/shared/platform/reject"
	"lunas/shared/platform/table"
	"lunas/shared/scopes"
)

// Payment returns a payment of any purpose, or NOT_FOUND.
func (s *Service) Payment(ctx context.Context, id string) (Payment, error) {
	p := Payment{ID: id}
	err := s.Table.Load(ctx, &p)
	if err == nil && !p.Exists() {
		err = reject.Missing("payment", id)
	}
	return p, err
}

// Sale returns a payment that has no owner. Customers choose the references of their top-ups, so one must never pass for an order (W3).
func (s *Service) Sale(ctx context.Context, by actor.Actor, id string) (Payment, error) {
	p, err := s.Payment(ctx, id)
	if err == nil && (p.Owner() != (Owner{}) || !scopes.Reaches(by, p.ScopeID)) {
		err = reject.Missing("payment", id)
	}
	return p, err
}

// Sales selects a scope's sales with those statuses, or every scope's if it is empty.
func Sales(scopeID string, statuses ...Status) table.Listing[Payment] {
	listing := table.Listing[Payment]{Index: scopes.IndexFor(scopeID)}
	for _, status := range statuses {
		listing.PKs = append(listing.PKs, salesPartition(scopeID, status))
	}
	return listing
}

// OwnedBy selects an owner's payments or, if its ID is empty, all those of its purpose.
func OwnedBy(owner Owner) table.Listing[Payment] {
	if owner.ID != "" {
		return table.Listing[Payment]{Index: table.IndexB, PKs: []string{ownerPartition(owner)}}
	}
	all := table.Listing[Payment]{Index: table.IndexA}
	for _, status := range statuses {
		all.PKs = append(all.PKs, purposePartition(owner.Purpose, status))
	}
	return all
}
