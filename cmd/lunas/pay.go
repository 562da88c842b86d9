package main

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"net/http"
	"os"
	"slices"
	"time"

	"lunas/shared/payments"
	"lunas/shared/platform/clock"
	"lunas/shared/platform/httpapi"
	"lunas/shared/platform/ids"
	"lunas/shared/platform/reject"
	"lunas/shared/qris"
	"lunas/shared/sandbox"
	"lunas/shared/scopes"
)

type payCommand struct {
	remote
	output
	Amount    int64  `arg:"" help:"The price, in whole rupiah."`
	Scope     string `env:"LUNAS_SCOPE" placeholder:"ID" help:"The store. Needed only if there are several."`
	Reference string `help:"Your id for the payment. Give it again to go back to waiting."`
}

func (payCommand) Help() string {
	return `The QR goes to standard error, and the result to standard output. It exits 0 once paid, and 3 if the payment ends unpaid.

Examples:

	lunas pay 25000
	lunas pay 25000 --url https://pay.example --scope scp_demo --reference table-4 --json`
}

func (c payCommand) Run(ctx context.Context) error {
	p, err := c.create(ctx)
	for shown := false; err == nil && p.Status.Live(); p, err = c.next(ctx, p) {
		if !shown && p.QRString != nil {
			if err := show(p); err != nil {
				return err
			}
			shown = true
		}
	}
	switch {
	case err != nil:
		return c.failed(err)
	case c.JSON:
		err = printJSON(p)
	case p.Status == payments.Paid:
		fmt.Printf("PAID Rp%d (%s)\n", *p.PaidAmount, p.ID)
	default:
		fmt.Printf("%s (%s)\n", p.Status, p.ID)
	}
	if err == nil && p.Status != payments.Paid {
		return exitUnpaid
	}
	return err
}

func (c payCommand) create(ctx context.Context) (p payments.PaymentView, err error) {
	request := payments.PaymentRequest{ScopeID: c.Scope, Amount: c.Amount, Reference: cmp.Or(c.Reference, "cli-"+ids.Random(12))}
	if request.ScopeID == "" {
		stores, err := call[httpapi.Page[scopes.ScopeView]](ctx, c.remote, http.MethodGet, "/api/scopes", nil)
		if err != nil {
			return p, err
		}
		// The sandbox's second store is used only when it is named.
		stores.Items = slices.DeleteFunc(stores.Items, func(store scopes.ScopeView) bool { return store.ID == sandbox.AcquirerScope })
		if len(stores.Items) != 1 {
			var choices string
			for _, store := range stores.Items {
				choices += fmt.Sprintf("\n  %s  %q", store.ID, store.Name)
			}
			return p, &reject.Error{Code: reject.Invalid, Message: fmt.Sprintf("there are %d stores, so name one with --scope%s", len(stores.Items), choices)}
		}
		request.ScopeID = stores.Items[0].ID
	}
	body, err := json.Marshal(request)
	if err != nil {
		return p, err
	}
	return call[payments.PaymentView](ctx, c.remote, http.MethodPost, "/api/payments", body)
}

// next reads the payment again in a second. It waits out a server that is away, since the buyer may still pay.
func (c payCommand) next(ctx context.Context, last payments.PaymentView) (payments.PaymentView, error) {
	select {
	case <-ctx.Done():
		return last, fmt.Errorf("stopped waiting, but %s may still be paid; go on with --reference %q", last.ID, last.Reference)
	case <-time.After(time.Second):
	}
	p, err := call[payments.PaymentView](ctx, c.remote, http.MethodGet, "/api/payments/"+last.ID, nil)
	if refusal, ok := errors.AsType[*httpapi.Error](err); err == nil || (ok && refusal.Status < http.StatusInternalServerError) {
		return p, err
	}
	fmt.Fprintln(os.Stderr, "Still waiting:", err)
	return last, nil
}

func show(p payments.PaymentView) error {
	drawing, err := qris.Terminal(*p.QRString)
	if err == nil {
		fmt.Fprintf(os.Stderr, "%s\nPay exactly Rp%d by %s.\n%s\nWaiting for the money…\n", drawing, *p.TotalAmount, p.ExpiresAt.In(clock.Jakarta).Format("15.04 MST"), p.PayURL)
	}
	return err
}
