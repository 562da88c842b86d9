package payments

import (
	"context"
	"strings"

	"lunas/shared/platform/outbox"
	"lunas/shared/platform/table"
)

// sale is the purpose of a payment that has no owner: the merchant's own order, of which webhooks tell.
type sale struct{ payments *Service }

func (sale) Name() string { return "" }

func (sale) Admission(string) Admission { return Admission{} }

func (sale) Accepts(context.Context, Payment) error { return nil }

func (sale) PaidBy(context.Context, string) (string, error) { return "", nil }

func (s sale) Ended(ctx context.Context, _ Status, p Payment) ([]table.Write, error) {
	return outbox.Announce("payment."+strings.ToLower(string(p.Status)), p.ScopeID, s.payments.Now(), s.payments.View(ctx, p)), nil
}

// Refunded adds nothing, since a refund and a reversal have events of their own.
func (sale) Refunded(context.Context, Payment, int64) ([]table.Write, error) { return nil, nil }
