package invoices

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"time"

	"lunas/shared/payments"
	"lunas/shared/platform/actor"
	"lunas/shared/platform/clock"
	"lunas/shared/platform/reject"
	"lunas/shared/platform/table"
	"lunas/shared/qris"
	"lunas/shared/refunds/refund"
	"lunas/shared/scopes"
)

const (
	// An unpaid total rests for a day, so these bound what one invoice takes of its stores' totals. A key may go on after the buyer.
	maxBuyerAttempts = 10
	maxAttempts      = 30
	// maxStores bounds those that are tried for an invoice that names none.
	maxStores = 10
)

func (a *attempts) lastDay(now time.Time) []time.Time {
	return slices.DeleteFunc(slices.Clone(a.Recent), func(at time.Time) bool { return !clock.IsRecent(at, now, 24*time.Hour) })
}

// requireAttemptable rejects a new attempt. QRIS comes last, so every other tender must be known (I1).
func (inv *Invoice) requireAttemptable(by actor.Actor, now time.Time) error {
	if err := inv.requireOpen(now); err != nil {
		return err
	}
	limit := maxAttempts
	if by.Role == actor.Anyone || by.Role == actor.Customer {
		limit = maxBuyerAttempts
	}
	switch {
	case inv.hasPending():
		return ErrPending.Because("points_pending", "the AS/400 has yet to confirm some points, so what is due is not known; ask again shortly")
	case inv.Due() >= qris.MaxAmount:
		return reject.Field("type", "too_much_for_qris", "Rp{due} is due, and QRIS can pay at most Rp{limit}", inv.Due(), qris.MaxAmount-1)
	case max(len(inv.Attempts.lastDay(now)), len(inv.Attempts.Live)) >= limit:
		return reject.LimitReached.Because("too_many_qr_codes", "this invoice has had {limit} QR codes in 24 hours, and gets no more for now", limit)
	default:
		return nil
	}
}

// tenderQRIS gives the invoice a QR for all that is due, from the first of its stores that can sell, unless it has one (I2).
func (s *Service) tenderQRIS(ctx context.Context, by actor.Actor, id string) (result Tendered, err error) {
	var (
		tried   []string
		unsold  error // the first store's answer
		created bool
	)
	err = table.Retry(ctx, func() error {
		for {
			inv, err := s.readAs(ctx, by, id)
			if err != nil {
				return err
			}
			if inv.torn() {
				return table.ErrTorn
			}
			if created || (mayBePaid(inv.latest, s.Now()) && inv.requireOpen(s.Now()) == nil) {
				result = Tendered{Invoice: s.view(ctx, inv), Repeat: !created, Pending: inv.latest.Status == payments.Creating}
				return nil
			}
			if err := inv.requireAttemptable(by, s.Now()); err != nil {
				return err
			}
			scopeID, err := s.nextStore(ctx, by, inv, tried)
			if err != nil {
				return err
			}
			if scopeID == "" {
				return noStoreSells(unsold)
			}

			_, repeat, err := s.payments.Create(ctx, inv.till(), inv.nextAttempt(ctx, scopeID))
			switch {
			case err == nil:
				created = !repeat
			case errors.Is(err, errOvertaken) || errors.Is(err, reject.ReferenceReused):
				return table.ErrTorn
			case cannotSell(err):
				tried, unsold = append(tried, scopeID), cmp.Or(unsold, err)
			default:
				return err
			}
		}
	})
	return result, err
}

// nextStore returns the first of the invoice's stores that has not been tried, or "".
func (s *Service) nextStore(ctx context.Context, by actor.Actor, inv snapshot, tried []string) (string, error) {
	scopeIDs := slices.Clone(inv.ScopeIDs)
	if len(scopeIDs) == 0 {
		stores, err := s.payments.Scopes.Oldest(ctx, maxStores)
		if err != nil {
			return "", err
		}
		for _, store := range stores {
			scopeIDs = append(scopeIDs, store.ID)
		}
	}
	scopeIDs = slices.DeleteFunc(scopeIDs, func(id string) bool { return slices.Contains(tried, id) || !scopes.Reaches(by, id) })
	switch {
	case len(scopeIDs) == 0:
		return "", nil
	case len(scopeIDs) > 1 && inv.latest.Status == payments.Failed && inv.latest.ScopeID == scopeIDs[0]:
		return scopeIDs[1], nil // it may have failed too slowly for its own request to go on to the next
	default:
		return scopeIDs[0], nil
	}
}

// till is the actor of the invoice's attempts, whoever asks for them, so that their money counts where the sale was made.
func (inv *Invoice) till() actor.Actor {
	return actor.Actor{Role: actor.Server, KeyID: inv.KeyID, Outlet: inv.Outlet}
}

func (inv *Invoice) nextAttempt(ctx context.Context, scopeID string) payments.PaymentRequest {
	return payments.PaymentRequest{
		For: payments.Owner{Purpose: refund.InvoicePurpose, ID: inv.ID}, ScopeID: scopeID, Amount: inv.Due(), Reference: inv.nextReference(),
		Description: inv.Description, ReturnURL: inv.url(ctx), Metadata: inv.Metadata, Cashier: inv.Cashier, NotAfter: inv.ExpiresAt,
	}
}

// cannotSell reports whether a store has turned a payment down, and holds no QR for it.
func cannotSell(err error) bool {
	codes := []reject.Code{payments.ErrFeedDown, payments.ErrNoFreeAmount, reject.NotFound, reject.Unavailable}
	return slices.ContainsFunc(codes, func(code reject.Code) bool { return errors.Is(err, code) })
}

func noStoreSells(first error) error {
	if first == nil || errors.Is(first, reject.NotFound) {
		return ErrNoStore.Because("no_store", "the invoice has no store that can take QRIS")
	}
	return first
}
