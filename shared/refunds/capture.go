package refunds

import (
	"cmp"
	"context"
	"time"

	"lunas/shared/books"
	"lunas/shared/platform/actor"
	"lunas/shared/platform/reject"
	"lunas/shared/platform/table"
	"lunas/shared/refunds/refund"
	"lunas/shared/scopes"
	"lunas/shared/wallet"
)

// ofCapture refunds a hold for goods or an order, whose money is that of its hold.
func (s *Service) ofCapture(ctx context.Context, by actor.Actor, request RefundRequest) (made refund.Refund, repeat bool, err error) {
	request.Method = cmp.Or(request.Method, refund.Wallet)
	kind, id := "hold", request.HoldID
	if request.OrderID != "" {
		kind, id = "order", request.OrderID
	}
	err = s.wallet.Change(ctx, wallet.HoldNamed(id).AccountKey, func() error {
		hold, reference := wallet.HoldNamed(id), Reference{Reference: request.Reference}
		account := wallet.AccountAt(hold.AccountKey)
		err := s.Table.Load(ctx, &account, &hold, &reference)
		repeat = reference.Exists()
		switch {
		case err != nil:
			return err
		case !hold.Exists() || (kind == "order" && !hold.ForOrder) || !scopes.Reaches(by, hold.ScopeID):
			return reject.Missing(kind, id)
		case repeat:
			made, err = s.Repeat(ctx, reference, request)
			return err
		}

		amount, err := refundable(request, account, hold)
		if err != nil {
			return s.Table.Confirm(ctx, err, &reference)
		}
		r := request.Draft(by, amount, s.Now())
		if hold.ForOrder {
			r.OrderID = hold.ID
		} else {
			r.HoldID = hold.ID
		}
		writes := append(OfHold(&account, &hold, r, s.Now()), reference.Made(request, r))
		made = *r
		return s.Table.Commit(ctx, append(writes, Act(by, r, s.Now())...)...)
	})
	return made, repeat, err
}

// refundable returns how much of a hold the request gives back, or why it cannot.
func refundable(request RefundRequest, account wallet.Account, hold wallet.Hold) (int64, error) {
	switch {
	case request.Method == refund.Provider:
		return 0, reject.Field("method", "provider_for_wallet_money", "it was paid from a wallet, so no provider can refund it")
	case request.AccountID != "" && request.AccountID != account.ID:
		return 0, reject.Field("accountId", "refund_to_other_account", "it was paid by the account {accountId}, and goes back to that one", account.ID)
	case hold.Status != wallet.Captured:
		return 0, ErrNotRefundable.Because("nothing_captured", "the money is {status}, and nothing has been taken", hold.Status)
	default:
		return request.AmountWithin(hold.Captured - hold.Refunded)
	}
}

// OfHold returns all the writes of a refund that fits in what is left of a captured hold. It changes all three records.
func OfHold(account *wallet.Account, hold *wallet.Hold, r *refund.Refund, now time.Time) []table.Write {
	hold.Refunded += r.Amount
	r.AccountID, r.ScopeID, r.SaleReference = account.ID, hold.ScopeID, hold.Reference

	writes := append(books.Record(entryOfHold(hold, r), now), table.Put(hold))
	if r.Method == refund.Wallet {
		writes = append(writes, credit(account, r, hold.Origin, now)...)
	}
	return append(writes, r.Store(now)...)
}

func entryOfHold(hold *wallet.Hold, r *refund.Refund) books.Entry {
	entry := books.Entry{Kind: books.KindRefund, EffectiveAt: r.At, SourceID: r.ID, Reference: r.Reference, KeyID: r.KeyID, Origin: hold.Origin}
	entry.Transfer(books.Refunds, r.Method.PaidFrom(""), books.Rupiah(r.Amount))
	return entry
}

func credit(account *wallet.Account, r *refund.Refund, origin books.Origin, now time.Time) []table.Write {
	return account.Refund(wallet.Entry{Amount: r.Amount, Reference: r.Reference, SourceID: r.ID, Reason: r.Reason, KeyID: r.KeyID}, origin, now)
}
