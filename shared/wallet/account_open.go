package wallet

import (
	"context"
	"strings"
	"time"
	"unicode"

	"lunas/shared/platform/actor"
	"lunas/shared/platform/reject"
	"lunas/shared/platform/table"
)

// AccountRequest opens an account.
type AccountRequest struct {
	ID   string `json:"id" minLength:"1" maxLength:"128" doc:"Your own id for the customer: printable text without /, \\ or %. Letter case counts."`
	Name string `json:"name,omitempty" maxLength:"200" doc:"The customer's name."`
}

// AccountView is an account as the API shows it.
type AccountView struct {
	ID        string    `json:"id" doc:"Your own id for the customer."`
	Name      string    `json:"name" doc:"The customer's name."`
	Balance   int64     `json:"balance" doc:"Rupiah in the account, what is held included."`
	Held      int64     `json:"held" doc:"Rupiah set aside for holds and orders."`
	Available int64     `json:"available" doc:"balance less held; never below zero."`
	Debt      int64     `json:"debt" doc:"What the customer owes, because a top-up went back after it was spent. Credits and releases pay it first."`
	CreatedAt time.Time `json:"createdAt" doc:"When it was made."`
}

func (a *Account) view() AccountView {
	return AccountView{ID: a.ID, Name: a.Name, Balance: a.Balance, Held: a.Held, Available: a.Available(), Debt: a.Debt, CreatedAt: a.CreatedAt}
}

// rosterLine lists an account. It is an item of its own, written once, so that
// the list is consistent and moving money writes nothing that all accounts share.
type rosterLine struct {
	table.Stored
	AccountID string    `json:"accountId"`
	Name      *string   `json:"name"` // for searching; nil in a line of 0.1.0
	CreatedAt time.Time `json:"createdAt"`
}

const rosterPartition = "accounts"

func (l *rosterLine) Place() table.Place {
	return table.Place{Key: table.Key{PK: rosterPartition, SK: table.TimeKey(l.CreatedAt) + AccountKey(l.AccountID)}}
}

// checkAccountID rejects an id that a path could not carry, or that could arrive as another: gateways
// may decode escapes before routing, browsers read \ as /, and both drop segments of dots.
func checkAccountID(id string) error {
	switch {
	case strings.ContainsAny(id, `/\%`) || id == "." || id == "..":
		return reject.Field("id", "id_unfit_for_paths", `it is used in paths, so it cannot hold /, \ or %, or be . or ..`)
	case strings.ContainsFunc(id, func(r rune) bool { return !unicode.IsPrint(r) || r == unicode.ReplacementChar }):
		return reject.Field("id", "id_unprintable", "it holds a character that is invisible or not UTF-8")
	case id != strings.TrimSpace(id):
		return reject.Field("id", "id_padded", "it starts or ends with a space")
	default:
		return nil
	}
}

// OpenAccount opens an account, or returns the one that has the id, unchanged.
func (s *Service) OpenAccount(ctx context.Context, by actor.Actor, request AccountRequest) (_ AccountView, existed bool, _ error) {
	if err := checkAccountID(request.ID); err != nil {
		return AccountView{}, false, err
	}
	if !MaySee(by, request.ID) {
		return AccountView{}, false, reject.Missing("account", request.ID)
	}
	account := AccountOf(request.ID)
	account.Name, account.CreatedAt = request.Name, s.Now()
	err := table.Retry(ctx, func() error {
		// Merchants call this at every sign-in, so it reads first: a failed write would contend with the account's money.
		if err := s.Table.Load(ctx, &account); err != nil {
			return err
		}
		existed = account.Exists()
		if existed {
			return nil
		}
		return s.Table.Commit(ctx, table.Put(&account), table.Put(&rosterLine{AccountID: account.ID, Name: &account.Name, CreatedAt: account.CreatedAt}))
	})
	return account.view(), existed, err
}

// GetAccount returns an account's balance.
func (s *Service) GetAccount(ctx context.Context, by actor.Actor, id string) (AccountView, error) {
	account, err := s.loadAccount(ctx, by, id)
	if err != nil {
		return AccountView{}, err
	}
	return account.view(), nil
}
