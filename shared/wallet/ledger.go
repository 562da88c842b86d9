package wallet

import (
	"context"
	"time"

	"lunas/shared/platform/actor"
	"lunas/shared/platform/clock"
	"lunas/shared/platform/httpapi"
	"lunas/shared/platform/table"
)

// EntryView is a ledger entry as the API shows it.
type EntryView struct {
	Seq          int64     `json:"seq" doc:"Its place in the account's ledger."`
	Type         EntryType `json:"type" enum:"topup,hold,capture,release,adjustment,refund,debit" doc:"What moved the money."`
	Amount       int64     `json:"amount" doc:"Negative only in an adjustment."`
	BalanceAfter int64     `json:"balanceAfter" doc:"The balance after this entry, in rupiah."`
	HeldAfter    int64     `json:"heldAfter" doc:"What is held after this entry, in rupiah."`
	Reference    string    `json:"reference" doc:"The reference of what made the entry."`
	At           time.Time `json:"at" doc:"When it happened."`
	From         string    `json:"from" enum:"qris,merchant,available,held" doc:"Where the money came from."`
	To           string    `json:"to" enum:"qris,merchant,available,held" doc:"Where it went."`
	SourceID     *string   `json:"sourceId" doc:"The id of the top-up, hold, order or refund."`
	Reason       *string   `json:"reason" doc:"Why an adjustment or a refund was made. Null for a customer."`
	KeyID        *string   `json:"keyId" doc:"The key that made an adjustment or a refund. Null for a customer."`
	DebtAfter    int64     `json:"debtAfter" doc:"What the customer owed after it."`
	Change       int64     `json:"change" doc:"What it added to the balance less the debt: negative for a purchase, and 0 for a hold or a release."`
	Description  *string   `json:"description" doc:"The service that an order bought. Null in other entries."`
}

func (e *Entry) view(by actor.Actor) EntryView {
	view := EntryView{
		Seq: e.Seq, Type: e.Type, Amount: e.Amount, BalanceAfter: e.BalanceAfter, HeldAfter: e.HeldAfter, DebtAfter: e.DebtAfter,
		Reference: e.Reference, At: e.At, SourceID: httpapi.OrNull(e.SourceID),
	}
	view.From, view.To = e.path()
	view.Change, view.Description = e.change(), httpapi.OrNull(e.Description)
	if by.Role != actor.Customer {
		view.Reason, view.KeyID = httpapi.OrNull(e.Reason), httpapi.OrNull(e.KeyID)
	}
	return view
}

func (e *Entry) change() int64 {
	balance, _ := e.effect()
	return balance
}

// path names where the entry's money came from and went (W1).
func (e *Entry) path() (from, to string) {
	const qris, merchant, available, held = "qris", "merchant", "available", "held"
	switch {
	case e.Type == TopUpEntry:
		return qris, available
	case e.Type == HoldEntry:
		return available, held
	case e.Type == CaptureEntry:
		return held, merchant
	case e.Type == ReleaseEntry:
		return held, available
	case e.Type == DebitEntry:
		return available, qris
	case e.Amount < 0:
		return available, merchant
	default:
		return merchant, available
	}
}

type ledgerQuery struct {
	httpapi.ByID
	httpapi.ExportQuery
	Only string `query:"only" enum:"changes" doc:"changes leaves out holds and releases, so that a purchase is one entry."`
}

func (s *Service) listLedger(ctx context.Context, in *ledgerQuery) (*httpapi.Exported[EntryView], error) {
	by := httpapi.CallerOf(ctx)
	account, err := s.loadAccount(ctx, by, in.ID)
	if err != nil {
		return nil, err
	}
	query, listing := in.ExportQuery, table.Listing[Entry]{PKs: []string{ledgerPartition(account.Key)}}
	first, last, err := query.Span()
	if err != nil {
		return nil, err
	}
	// Some entries are filed later than they are dated, so read as far as those go, and choose by date.
	if account.FiledAheadUntil.After(first) && (!first.IsZero() || !last.IsZero()) {
		listing.Keep = func(e Entry) bool { return !e.At.Before(first) && (last.IsZero() || !e.At.After(last)) }
		if !last.IsZero() {
			query.To = clock.Date(clock.Later(last, account.FiledAheadUntil))
		}
	}
	if in.Only != "" {
		listing.Narrow(func(e Entry) bool { return e.change() != 0 })
	}
	return httpapi.Export(ctx, s.Table, query, listing, func(e Entry) EntryView { return e.view(by) })
}
