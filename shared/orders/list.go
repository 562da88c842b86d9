package orders

import (
	"context"
	"slices"

	"lunas/shared/platform/httpapi"
	"lunas/shared/platform/table"
	"lunas/shared/wallet"
)

var statuses = []string{waiting, "completed", "cancelled", "expired", "failed"}

type ordersQuery struct {
	httpapi.ExportQuery
	AccountID  string `query:"accountId" maxLength:"128" doc:"A customer's own by default; for a key, every account."`
	Status     string `query:"status" enum:"waiting,completed,cancelled,expired,failed" doc:"Only those with this status."`
	Unresolved bool   `query:"unresolved" doc:"Only orders whose fate is not known, which an admin may resolve."`
}

// listOrders never asks the provider (O5).
func (s *Service) listOrders(ctx context.Context, in *ordersQuery) (*httpapi.Exported[OrderView], error) {
	by := httpapi.CallerOf(ctx)
	accountID, err := wallet.ListedAccount(by, in.AccountID)
	if err != nil {
		return nil, err
	}
	listing := table.Listing[order]{Index: table.IndexB, PKs: in.partitions()}
	if accountID != "" {
		wanted := listing.PKs
		listing = table.Listing[order]{Index: table.IndexA, PKs: []string{accountOrdersPartition(wallet.AccountKey(accountID))}}
		if in.Status != "" || in.Unresolved {
			listing.Keep = func(o order) bool { return slices.Contains(wanted, o.Place().IndexB.PK) }
		}
	}
	if !by.ExpiredAt.IsZero() {
		listing.Narrow(func(o order) bool { return o.readableBy(by) })
	}
	return httpapi.Export(ctx, s.Table, in.ExportQuery, listing, func(o order) OrderView { return s.view(by, o) })
}

// partitions are those that hold the orders asked for, of every account.
func (q *ordersQuery) partitions() (names []string) {
	for _, status := range statuses {
		if q.Status != "" && q.Status != status {
			continue
		}
		if !q.Unresolved {
			names = append(names, ordersPartition(status, false))
		}
		if status == waiting {
			names = append(names, ordersPartition(status, true))
		}
	}
	return names
}
