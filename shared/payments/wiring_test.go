package payments_test

import (
	"context"
	"testing"

	"lunas/shared/payments"
	"lunas/shared/platform/actor"
	"lunas/shared/platform/outbox"
	"lunas/shared/platform/table"
	"lunas/shared/sandbox/shoptest"
	"lunas/shared/scopes"
)

// exactPrice is a method that asks for the price itself, as an acquirer with its own QRs does.
type exactPrice struct{ *payments.Service }

func (exactPrice) Name() string { return "exact" }

func (m exactPrice) Start(ctx context.Context, p payments.Payment, writes ...table.Write) error {
	if err := m.Table.Commit(ctx, writes...); err != nil {
		return err
	}
	return m.Resume(ctx, p)
}

func (m exactPrice) Resume(ctx context.Context, p payments.Payment) error {
	st, err := m.Scopes.Load(ctx, p.ScopeID, &p)
	if err != nil {
		return err
	}
	return m.Commit(ctx, st, p.Issue(payments.Code{Total: p.Amount, QR: "its own", ExpiresAt: p.ExpiresAt}, m.Now()))
}

func (m exactPrice) Cancel(ctx context.Context, p payments.Payment) error {
	st, err := m.Scopes.Load(ctx, p.ScopeID, &p)
	if err != nil {
		return err
	}
	return m.Commit(ctx, st, p.Cancel(m.Now()))
}

func (m exactPrice) Reservation(context.Context, payments.Payment) (payments.Reservation, error) {
	return m, nil
}

func (exactPrice) Release(*scopes.Store, payments.Payment) ([]table.Write, error) { return nil, nil }

// bills is a purpose that announces each ending under the bill's id.
type bills struct{}

func (bills) Name() string                        { return "bill" }
func (bills) Admission(string) payments.Admission { return payments.Admission{} }

func (bills) Ended(_ context.Context, _ payments.Status, p payments.Payment) ([]table.Write, error) {
	return outbox.Announce("bill.ended", p.ScopeID, p.EndedAt, p.Owner().ID), nil
}

func (bills) Accepts(context.Context, payments.Payment) error { return nil }

func (bills) PaidBy(context.Context, string) (string, error) { return "", nil }

func (bills) Refunded(context.Context, payments.Payment, int64) ([]table.Write, error) {
	return nil, nil
}

func TestAnotherMethodAndAnotherPurposeNeedOnlyWiring(t *testing.T) {
	t.Parallel()
	l, ctx := shoptest.Start(t), t.Context()
	stores := scopes.New(l.App.Platform, scopes.Provider{Name: "acquirer", Method: "exact"})
	service := payments.New(l.App.Platform, stores, l.App.Writer)
	service.AddMethod(exactPrice{service})
	store := scopes.ScopeRequest{Provider: "acquirer", MerchantID: "M1", Credentials: &scopes.Credentials{Token: "t"}}
	if _, err := stores.Register(ctx, actor.Lunas, "scp_exact", store); err != nil {
		t.Fatal(err)
	}
	request := payments.PaymentRequest{ScopeID: "scp_exact", Amount: 25_000, Reference: "1", For: payments.Owner{Purpose: "bill"}}
	if _, _, err := service.Create(ctx, actor.Lunas, request); err == nil {
		t.Error("a payment was made for a purpose that is not wired")
	}

	service.AddPurpose(bills{})
	for _, request.For.ID = range []string{"bill-1", "bill-2"} {
		p, repeat, err := service.Create(ctx, actor.Lunas, request)
		if err != nil || repeat || p.Status != payments.Pending || p.Total != 25_000 {
			t.Fatalf("got %+v, repeat %t, %v", p, repeat, err)
		}
		l.Get("/api/payments?scopeId=" + p.ScopeID + "&reference=1").Has(J{"items.#": 0})
		if p, err := service.Cancel(ctx, actor.Lunas, p); err != nil || p.Status != payments.Cancelled {
			t.Fatalf("got %+v, %v", p, err)
		}
	}
	if own, sales := len(l.Events("bill.ended")), len(l.Events("payment.cancelled")); own != 2 || sales != 0 {
		t.Errorf("got %d of the purpose's events and %d of a sale's", own, sales)
	}
}
