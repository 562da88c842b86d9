package invoices

import (
	"cmp"
	"context"

	"lunas/shared/platform/actor"
	"lunas/shared/platform/reject"
	"lunas/shared/wallet"
)

// tenderWallet holds the amount. If that covers the invoice, the same commit captures it.
func (s *Service) tenderWallet(ctx context.Context, by actor.Actor, id string, request TenderRequest) (result Tendered, err error) {
	spender, err := s.spender(ctx, by, request.CustomerToken)
	if err != nil {
		return result, err
	}
	accountID := cmp.Or(request.AccountID, spender.AccountID)
	if accountID == "" {
		accountID, err = s.ownAccountID(ctx, by, id)
		if err != nil {
			return result, err
		}
	}

	err = s.wallet.Change(ctx, wallet.AccountKey(accountID), func() error {
		account := wallet.AccountOf(accountID)
		c, err := s.beginAs(ctx, by, id, &account)
		if err != nil {
			return err
		}
		if err := account.VisibleTo(spender); err != nil {
			return err
		}
		if c.accounts[accountID] == nil {
			c.accounts[accountID] = &account
		}
		asked := Tender{Type: Wallet, Reference: request.Reference, Status: held, Amount: request.Amount, At: s.Now(), AccountID: accountID}
		result.Repeat, err = c.hold(asked)
		if err == nil {
			err = s.commit(ctx, c)
		}
		result.Invoice = s.view(ctx, c.snapshot)
		return err
	})
	return result, err
}

// hold adds a wallet tender, unless its reference has made it before.
func (c *change) hold(asked Tender) (repeat bool, err error) {
	if earlier := c.tenderUnder(asked.Reference); earlier != nil {
		if earlier.AccountID != asked.AccountID || earlier.Amount != asked.Amount {
			return false, reject.Reused(asked.Reference)
		}
		return true, nil
	}
	if err := c.requireRoom(asked.At); err != nil {
		return false, err
	}
	if asked.Amount > c.Due() {
		return false, overpaid("amount", c.Due())
	}
	c.add(asked)
	return false, nil
}

// spender returns on whose authority a wallet is spent. A till has none of its own, nor has a key that is confined to a store.
func (s *Service) spender(ctx context.Context, by actor.Actor, customerToken string) (actor.Actor, error) {
	if customerToken == "" && !hasWallets(by) {
		return by, reject.Forbidden.Because("wallet_needs_token", "this key spends a wallet only with that customer's token").In("customerToken")
	}
	if customerToken == "" {
		return by, nil
	}
	customer, err := s.authenticate(ctx, customerToken)
	if err != nil && !reject.Is(err) {
		return by, err
	}
	if err != nil || customer.Role != actor.Customer { // not UNAUTHORIZED, which would tell a till that its own key is bad
		return by, reject.Forbidden.Because("bad_customer_token", "it has expired, or is no customer's token").In("customerToken")
	}
	return customer, nil
}

func hasWallets(by actor.Actor) bool { return by.Role != actor.POS && !by.Confined() }

func (s *Service) ownAccountID(ctx context.Context, by actor.Actor, id string) (string, error) {
	inv, err := s.readAs(ctx, by, id)
	if err == nil && inv.AccountID == "" {
		err = reject.Field("accountId", "needed_for_tender_type", "a {type} tender needs it", Wallet)
	}
	return inv.AccountID, err
}
