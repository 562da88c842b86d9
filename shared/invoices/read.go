package invoices

import (
	"context"

	"lunas/shared/payments"
	"lunas/shared/platform/actor"
	"lunas/shared/platform/httpapi"
	"lunas/shared/platform/reject"
	"lunas/shared/platform/table"
	"lunas/shared/scopes"
	"lunas/shared/wallet"
)

// visibleTo keeps a customer to their account, a till to its outlet, and a confined key to its store.
// A till without an outlet has only its own, since the rest that have none are the web shop's.
func (inv *Invoice) visibleTo(by actor.Actor) bool {
	switch {
	case !inv.Exists():
		return false
	case by.Role == actor.Anyone: // who has its link
		return true
	case by.Role == actor.Customer:
		return inv.AccountID == by.AccountID
	case by.Role == actor.POS && (by.Outlet != inv.Outlet || (by.Outlet == "" && by.KeyID != inv.KeyID)):
		return false
	default:
		return by.Sees(inv.homeScopeID(), inv.Outlet)
	}
}

// snapshot is an invoice with the attempts that it is shown with. Either may be absent, and they are usually the same.
type snapshot struct {
	Invoice
	latest, paid payments.Payment
}

func (sn *snapshot) attemptsToLoad() (records []table.Record) {
	if sn.Attempts.LatestID != "" {
		sn.latest.ID, records = sn.Attempts.LatestID, append(records, &sn.latest)
	}
	if id := sn.paidAttemptID(); id != "" {
		sn.paid.ID, records = id, append(records, &sn.paid)
	}
	return records
}

// torn reports whether the commit that made the latest attempt was half visible.
func (sn *snapshot) torn() bool { return sn.latest.ID != "" && !sn.latest.Exists() }

// read returns an invoice, which may be absent.
func (s *Service) read(ctx context.Context, id string, others ...table.Record) (sn snapshot, err error) {
	sn.ID = id
	if err := s.Table.Load(ctx, append(others, &sn.Invoice)...); err != nil {
		return sn, err
	}
	err = s.Table.Load(ctx, sn.attemptsToLoad()...)
	return sn, err
}

// readAs is read for an invoice that the actor may see, or NOT_FOUND.
func (s *Service) readAs(ctx context.Context, by actor.Actor, id string, others ...table.Record) (snapshot, error) {
	sn, err := s.read(ctx, id, others...)
	if err == nil && !sn.visibleTo(by) {
		err = reject.Missing("invoice", id)
	}
	return sn, err
}

// beginAs is begin for an invoice that the actor may see, or NOT_FOUND.
func (s *Service) beginAs(ctx context.Context, by actor.Actor, id string, others ...table.Record) (*change, error) {
	c, err := s.begin(ctx, id, others...)
	if err == nil && !c.visibleTo(by) {
		return nil, reject.Missing("invoice", id)
	}
	return c, err
}

// InvoiceDetail is an invoice that is read by itself.
type InvoiceDetail struct {
	InvoiceView
	FeedState   scopes.FeedState `json:"feedState,omitempty" enum:"idle,ok,failing,unauthorized" doc:"That of its QR's store, while the QR waits for money. If it is failing or unauthorized, Lunas will not see the buyer pay. Not for a customer."`
	RupiahPerCP *int64           `json:"rupiahPerCp,omitempty" doc:"What a point would pay of it now. Absent while points are no tender."`
}

// Get returns an invoice as the actor may see it. A till cannot read stores, so this is how it learns that it waits in vain.
func (s *Service) Get(ctx context.Context, by actor.Actor, id string) (InvoiceDetail, error) {
	var terms settings
	sn, err := s.readAs(ctx, by, id, &terms)
	if err != nil {
		return InvoiceDetail{}, err
	}
	detail := InvoiceDetail{InvoiceView: s.view(ctx, sn).shownTo(by), RupiahPerCP: terms.RupiahPerCP}
	if sn.latest.Status != payments.Pending || by.Role == actor.Customer {
		return detail, nil
	}
	store, err := s.payments.Scopes.Load(ctx, sn.latest.ScopeID)
	if err != nil {
		return InvoiceDetail{}, err
	}
	detail.FeedState = store.Health(s.Now()).State
	return detail, nil
}

// InvoicesQuery narrows the list of invoices.
type InvoicesQuery struct {
	httpapi.ExportQuery
	Reference string `query:"reference" maxLength:"128" doc:"Finds the one invoice that has it, even if that was made a moment ago."`
	Status    Status `query:"status" enum:"OPEN,PAID,EXPIRED,CANCELLED" doc:"Only those with this status."`
	AccountID string `query:"accountId" maxLength:"128" doc:"Only those that name this account."`
	Outlet    string `query:"outlet" maxLength:"32" doc:"Only those of this outlet."`
	Cashier   string `query:"cashier" maxLength:"64" doc:"Only those of this cashier."`
}

func (q InvoicesQuery) keeps(inv Invoice) bool {
	return (q.Status == "" || q.Status == inv.Status) && (q.AccountID == "" || q.AccountID == inv.AccountID) &&
		(q.Outlet == "" || q.Outlet == inv.Outlet) && (q.Cashier == "" || q.Cashier == inv.Cashier)
}

// listing reads the shortest list that holds all that the query selects.
func (s *Service) listing(ctx context.Context, by actor.Actor, q InvoicesQuery) (listing table.Listing[Invoice], err error) {
	q.AccountID, err = wallet.ListedAccount(by, q.AccountID)
	if err != nil {
		return listing, err
	}
	if q.Outlet == "" && (by.Role == actor.POS || by.OnlyOutlet() != "") {
		q.Outlet = by.Outlet
	}
	listing = table.Listing[Invoice]{Index: table.IndexA, Keep: func(inv Invoice) bool { return q.keeps(inv) && inv.visibleTo(by) }}
	switch {
	case q.AccountID != "":
		listing.Index, listing.PKs = table.IndexC, []string{accountPartition(q.AccountID)}
	case q.Outlet != "":
		listing.Index, listing.PKs = table.IndexB, []string{outletPartition(q.Outlet)}
	case q.Status != "":
		listing.PKs = []string{statusPartition(q.Status)}
	default:
		for _, status := range statuses {
			listing.PKs = append(listing.PKs, statusPartition(status))
		}
	}
	if q.Reference != "" {
		used := reference{Reference: q.Reference}
		err = s.Table.Load(ctx, &used)
		listing.Among = []table.Key{(&Invoice{ID: used.InvoiceID}).Place().Key}
	}
	return listing, err
}

// List returns a page of the invoices that the actor may see, newest first, or a file of them.
func (s *Service) List(ctx context.Context, by actor.Actor, q InvoicesQuery) (*httpapi.Exported[InvoiceView], error) {
	listing, err := s.listing(ctx, by, q)
	if err != nil {
		return nil, err
	}
	return httpapi.ExportPages(ctx, s.Table, q.ExportQuery, listing, func(page []Invoice) ([]InvoiceView, error) {
		snapshots, views := make([]snapshot, len(page)), make([]InvoiceView, len(page))
		var attempts []table.Record
		for i, inv := range page {
			snapshots[i].Invoice = inv
			attempts = append(attempts, snapshots[i].attemptsToLoad()...)
		}
		err := s.Table.Load(ctx, attempts...)
		for i, sn := range snapshots {
			views[i] = s.view(ctx, sn).shownTo(by)
		}
		return views, err
	})
}
