package wallet

import (
	"context"
	"time"

	"lunas/shared/platform/auth"
	"lunas/shared/platform/httpapi"
	"lunas/shared/platform/table"
)

func (s *Service) createAccount(ctx context.Context, in *struct{ Body AccountRequest }) (*httpapi.Reply[AccountView], error) {
	view, existed, err := s.OpenAccount(ctx, httpapi.CallerOf(ctx), in.Body)
	return httpapi.Created(view, existed), err
}

func (s *Service) getAccount(ctx context.Context, in *httpapi.ByID) (*httpapi.Reply[AccountView], error) {
	view, err := s.GetAccount(ctx, httpapi.CallerOf(ctx), in.ID)
	return httpapi.OK(view), err
}

func (s *Service) listAccounts(ctx context.Context, in *httpapi.ListQuery) (*httpapi.Reply[httpapi.Page[AccountView]], error) {
	var records []table.Record
	listed, err := httpapi.List(ctx, s.Table, *in, table.Listing[rosterLine]{PKs: []string{rosterPartition}}, func(line rosterLine) *Account {
		account := AccountOf(line.AccountID)
		records = append(records, &account)
		return &account
	})
	if err != nil {
		return nil, err
	}
	if err := s.Table.Load(ctx, records...); err != nil {
		return nil, err
	}
	page := httpapi.PageOf(listed.Body.Items, (*Account).view)
	page.NextCursor = listed.Body.NextCursor
	return httpapi.OK(page), nil
}

type adjustmentInput struct {
	httpapi.ByID
	Body AdjustmentRequest
}

func (s *Service) createAdjustment(ctx context.Context, in *adjustmentInput) (*httpapi.Reply[EntryView], error) {
	view, repeat, err := s.Adjust(ctx, httpapi.CallerOf(ctx), in.ID, in.Body)
	return httpapi.Created(view, repeat), err
}

// CustomerSession signs a customer in.
type CustomerSession struct {
	Token     string    `json:"token" doc:"Sent like a key. It reaches the catalog and this account's balance, ledger, top-ups and orders."`
	ExpiresAt time.Time `json:"expiresAt"`
	URL       string    `json:"url" doc:"The customer's page, signed in with the token."`
}

func (s *Service) createToken(ctx context.Context, in *httpapi.ByID) (*httpapi.Reply[CustomerSession], error) {
	account, err := s.loadAccount(ctx, httpapi.CallerOf(ctx), in.ID)
	if err != nil {
		return nil, err
	}
	token, expiresAt, err := auth.CustomerToken(s.Tokens, httpapi.CallerOf(ctx), account.ID, s.Now())
	// Browsers send a fragment to no server, so the token stays out of logs and Referer headers.
	return httpapi.OK(CustomerSession{token, expiresAt, httpapi.Origin(ctx) + "/app#token=" + token}), err
}
