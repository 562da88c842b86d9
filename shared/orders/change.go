package orders

import (
	"context"
	"slices"
	"time"

	"lunas/shared/platform/httpapi"
	"lunas/shared/platform/outbox"
	"lunas/shared/platform/table"
	"lunas/shared/wallet"
)

// load returns an order that the caller may see, and loads any other records in the same call.
func (s *Service) load(ctx context.Context, id string, others ...table.Record) (order, error) {
	o := order{ID: id}
	err := s.Table.Load(ctx, append(others, &o)...)
	if err == nil && (!o.Exists() || !wallet.MaySee(httpapi.CallerOf(ctx), o.AccountID)) {
		err = httpapi.NotFound("order", id)
	}
	return o, err
}

// rule changes an order, or refuses. It may run several times, on newer versions of the order.
type rule func(o *order, now time.Time) error

// change applies a rule and commits the result, with all that follows from it.
// The order is written as it was read, so of two changes that race, the second
// is decided anew. It leaves o as it is stored, as far as that is known.
func (s *Service) change(ctx context.Context, o *order, apply rule) error {
	inHand := true
	return s.wallet.Change(ctx, o.accountKey(), func() error {
		if !inHand {
			if err := s.Table.Load(ctx, o); err != nil {
				return err
			}
		}
		inHand = false
		next, now := *o, s.Now()
		if err := apply(&next, now); err != nil || next == *o {
			return err
		}
		money, err := s.moneyWrites(ctx, o, &next, now)
		if err != nil {
			return err
		}
		claimed, claims := claimWrites(o, &next)
		writes := slices.Concat([]table.Write{table.Put(&next)}, money, claims, jobWrites(o, &next, now))
		if event := shown[next.State].event; next.State != o.State && event != "" {
			writes = append(writes, outbox.Announce(event, "", now, next.view(now))...)
		}
		if err := s.Table.Commit(ctx, writes...); err != nil {
			return claimed.explain(err)
		}
		*o = next
		return nil
	})
}

// record is change for a rule that cannot refuse.
func (s *Service) record(ctx context.Context, o *order, apply func(o *order, now time.Time)) error {
	return s.change(ctx, o, func(o *order, now time.Time) error {
		apply(o, now)
		return nil
	})
}

// recordDoubt notes that a question, asked while the order was in that state, is still open.
func (s *Service) recordDoubt(ctx context.Context, o *order, asked state, why error) error {
	return s.record(ctx, o, func(o *order, now time.Time) { o.doubt(asked, why, now) })
}

// moneyWrites keeps the account in step with its order: the two end together (W2).
func (s *Service) moneyWrites(ctx context.Context, was, o *order, now time.Time) ([]table.Write, error) {
	ends := o.State.ended() && !was.State.ended()
	if !ends && o.CancelAskedAt.Equal(was.CancelAskedAt) {
		return nil, nil
	}
	var (
		account  = wallet.AccountAt(o.accountKey())
		hold     = account.OrderHold(o.ID)
		counts   = tally{AccountKey: account.Key}
		settings = wallet.DefaultSettings()
		stored   = order{ID: o.ID}
	)
	if err := s.Table.Load(ctx, &account, &hold, &counts, &settings, &stored); err != nil {
		return nil, err
	}
	if stored.Version() != was.Version() || hold.Status != wallet.Held {
		return nil, table.ErrBusy // another change got there first, and may be only half visible
	}

	writes := []table.Write{table.Put(&counts)}
	switch {
	case !ends && o.cancelling():
		if refusal := counts.countCancel(now, settings.Terms); refusal != nil {
			return nil, s.Table.RefuseIfUnchanged(ctx, was, refusal)
		}
		return writes, nil
	case !ends:
		counts.forgetCancel(was.CancelAskedAt)
		return writes, nil
	}
	counts.countEnding(o)
	if o.State == completed {
		captured, err := account.Capture(&hold, hold.Amount, now)
		return slices.Concat(writes, captured, []table.Write{table.Put(saleOf(o))}), err
	}
	released, err := account.Release(&hold, now)
	return append(writes, released...), err
}
