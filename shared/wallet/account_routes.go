package wallet

import (
	"context"
	"slices"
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

type accountsQuery struct {
	httpapi.ListQuery
	Search httpapi.Search `query:"search" maxLength:"200" doc:"Part of the id or the name. The account with exactly that id, however old, is added at the start of the first page. A page looks through 1,000 rows, so it may be short and still have a nextCursor."`
}

func (s *Service) listAccounts(ctx context.Context, in *accountsQuery) (*httpapi.Reply[httpapi.Page[AccountView]], error) {
	listing := table.Listing[rosterLine]{PKs: []string{rosterPartition}}
	exact := AccountOf(string(in.Search))
	var records []table.Record
	if in.Search != "" {
		listing.Narrow(func(line rosterLine) bool {
			return line.AccountID != exact.ID && (line.Name == nil || in.Search.Finds(line.AccountID, *line.Name))
		})
		records = append(records, &exact)
	}
	listed, err := httpapi.List(ctx, s.Table, in.ListQuery, listing, func(line rosterLine) *Account {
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
	found := slices.DeleteFunc(listed.Body.Items, func(a *Account) bool { return !in.Search.Finds(a.ID, a.Name) })
	if exact.Exists() && in.Cursor == "" {
		found = slices.Insert(found, 0, &exact)
	}
	page := httpapi.PageOf(found, (*Account).view)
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
	Token     string    `json:"token" doc:"Sent like a key. It reaches the catalog and this account's balance, ledger, top-ups and orders. For an hour after it expires, it still reads the orders that were then waiting."`
	ExpiresAt time.Time `json:"expiresAt" doc:"When the token ends."`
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
