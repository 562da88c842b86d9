package books

import (
	"cmp"
	"context"

	"lunas/shared/platform/actor"
	"lunas/shared/platform/clock"
)

// Balance is what an account holds.
type Balance struct {
	Account Account `json:"account" doc:"One of the journal's accounts, or clearing:SCOPE_ID."`
	Balance Amount  `json:"balance" doc:"Rupiah, to two decimals. A debit is positive."`
}

func (l Lines) balances() []Balance {
	balances := []Balance{}
	for _, account := range l.accounts() {
		balances = append(balances, Balance{account, l[account]})
	}
	return balances
}

// Balances returns the accounts at the end of a day, today if it is "", over one store's entries or over all.
// A clearing account is listed if its store has any entry by then.
func (s *Service) Balances(ctx context.Context, by actor.Actor, date, scopeID string) ([]Balance, error) {
	scopeID, err := s.storeFor(ctx, by, scopeID)
	if err != nil {
		return nil, err
	}
	if _, err := s.catchUp(ctx); err != nil {
		return nil, err
	}
	lines, err := linesThrough(ctx, s.Table, scopeID, cmp.Or(date, clock.Date(s.Now())))
	if err != nil {
		return nil, err
	}
	for _, account := range chart {
		if _, listed := lines[account]; !listed && account != anyClearing {
			lines[account] = Amount{}
		}
	}
	return lines.balances(), nil
}
