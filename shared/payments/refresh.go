package payments

import (
	"context"
	"time"

	"lunas/shared/platform/httpapi"
	"lunas/shared/platform/reject"
	"lunas/shared/platform/table"
)

// refreshWait covers a second's wait for the store's turn, a read of the feed and the writer.
const refreshWait = 2 * time.Second

// refreshTurn lets one request at a time prompt a read and wait for a payment, since that needs no key.
type refreshTurn struct {
	table.Stored
	PaymentID string      `json:"paymentId"`
	Until     table.Lease `json:"until"`
}

func (r *refreshTurn) Place() table.Place {
	return table.Place{Key: table.Key{PK: "payment-refresh#" + r.PaymentID, SK: "turn"}, DeleteAt: r.Until.Add(time.Hour)}
}

// refreshCheckout has the feed read now, and waits a moment for the payment to end. Without the turn, it only reads.
func (s *Service) refreshCheckout(ctx context.Context, in *httpapi.ByID) (*httpapi.Reply[Checkout], error) {
	p, turn := Payment{ID: in.ID}, refreshTurn{PaymentID: in.ID}
	if err := s.Table.Load(ctx, &p, &turn); err != nil {
		return nil, err
	}
	if !p.Exists() {
		return nil, reject.Missing("payment", in.ID)
	}
	if p.Status != Pending || !turn.Until.Take(s.Now(), refreshWait) {
		return httpapi.OK(s.CheckoutOf(ctx, p)), nil
	}
	err := s.Table.Commit(ctx, table.Put(&turn))
	if table.Lost(err) {
		return httpapi.OK(s.CheckoutOf(ctx, p)), nil
	}
	if err != nil {
		return nil, err
	}

	coming, err := s.Scopes.PromptRead(ctx, p.ScopeID)
	if err != nil {
		return nil, err
	}
	if coming {
		s.Table.Await(ctx, min(refreshWait, s.writer.Wait), func() bool { return p.Status != Pending }, &p)
	}
	return httpapi.OK(s.CheckoutOf(ctx, p)), nil
}
