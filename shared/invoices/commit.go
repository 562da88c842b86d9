package invoices

import (
	"context"
	"reflect"
	"strings"
	"time"

	"lunas/shared/books"
	"lunas/shared/platform/outbox"
	"lunas/shared/platform/table"
	"lunas/shared/points/deductions"
	"lunas/shared/wallet"
)

// change is an invoice on its way from one commit to the next, with the records that move with it.
type change struct {
	before Invoice
	snapshot
	accounts map[string]*wallet.Account // by id
	holds    map[int]*wallet.Hold       // by their tenders' numbers
	// deductions are those of its unfinished points, by their tenders' numbers, if they have been read.
	deductions map[int]deductions.LedgerRow
	// byJob is set for the invoice's own job, which returns its next due time instead of writing it.
	byJob bool
	// followedUp is set if a request goes on to do what the change leaves owed. The job is then only its backstop, and does not race it.
	followedUp bool
}

// begin reads an invoice, which may be absent, and other records in the same call.
// A second call reads its holds and its latest attempt, if it has any.
func (s *Service) begin(ctx context.Context, id string, others ...table.Record) (*change, error) {
	c := &change{before: Invoice{ID: id}, accounts: map[string]*wallet.Account{}, holds: map[int]*wallet.Hold{}}
	if err := s.Table.Load(ctx, append(others, &c.before)...); err != nil {
		return nil, err
	}
	c.Invoice = c.before.clone()
	related := c.attemptsToLoad()
	for _, t := range c.Tenders {
		if t.Type == Wallet && t.Status == held {
			account, hold := c.fundsOf(t)
			related = append(related, account, hold)
		}
	}
	if err := s.Table.Load(ctx, related...); err != nil {
		return nil, err
	}
	if c.torn() {
		return nil, table.ErrTorn
	}
	return c, nil
}

// fundsOf returns a wallet tender's account and hold. The tenders of one account share it.
func (c *change) fundsOf(t Tender) (*wallet.Account, *wallet.Hold) {
	if c.accounts[t.AccountID] == nil {
		c.accounts[t.AccountID] = new(wallet.AccountOf(t.AccountID))
	}
	account := c.accounts[t.AccountID]
	if c.holds[t.Number] == nil {
		hold := account.ManagedHold(c.idOf(t))
		hold.KeyID, hold.Origin = c.KeyID, c.bookedAt()
		c.holds[t.Number] = &hold
	}
	return account, c.holds[t.Number]
}

// commit stores the change, with the step that follows from it, unless it changes nothing.
func (s *Service) commit(ctx context.Context, c *change, with ...table.Write) error {
	c.advance(s.Now())
	if reflect.DeepEqual(c.before, c.Invoice) {
		return nil
	}
	writes, err := s.writesOf(ctx, c)
	if err != nil {
		return s.Table.Confirm(ctx, err, &c.before)
	}
	return s.Table.Commit(ctx, append(writes, with...)...)
}

// writesOf is the one place that says what commits with a change of an invoice.
func (s *Service) writesOf(ctx context.Context, c *change) ([]table.Write, error) {
	now := s.Now()
	writes, err := c.walletWrites(now)
	if err != nil {
		return nil, err
	}
	writes = append(writes, table.Put(&c.Invoice)) // as it was read, so that it is covered exactly and ends once (I1)
	if !c.byJob {
		writes = append(writes, c.jobWrite(now, c.followedUp))
	}
	if c.Status == c.before.Status {
		return writes, nil
	}
	event := outbox.NewEvent("invoice."+strings.ToLower(string(c.Status)), c.homeScopeID(), now, s.view(ctx, c.snapshot))
	event.WebhookID = c.WebhookID
	writes = append(writes, event.Writes()...)
	if c.Status == Paid {
		writes = append(writes, books.Record(c.saleEntry(), now)...)
	}
	return writes, nil
}

// walletWrites brings each wallet tender's hold to where the tender now stands.
func (c *change) walletWrites(now time.Time) ([]table.Write, error) {
	var all []table.Write
	for _, t := range c.Tenders {
		was := c.before.tender(t.Number)
		if t.Type != Wallet || (was != nil && was.Status == t.Status) {
			continue
		}
		account, hold := c.fundsOf(t)
		if was == nil {
			writes, err := account.Hold(hold, t.Amount, c.Reference, now)
			if err != nil {
				return nil, err
			}
			all = append(all, writes...)
		}
		writes, err := endHold(account, hold, t.Status, now)
		if err != nil {
			return nil, err
		}
		all = append(all, writes...)
	}
	return table.Once(all), nil
}

func endHold(account *wallet.Account, hold *wallet.Hold, as TenderStatus, now time.Time) ([]table.Write, error) {
	switch as {
	case captured:
		return account.Capture(hold, hold.Amount, now)
	case returned:
		return account.Release(hold, now)
	default:
		return nil, nil
	}
}

// saleEntry tells the books of a paid invoice (B1). Captures and QRIS money have entries of their own, so only points have lines here.
func (c *change) saleEntry() books.Entry {
	e := books.Entry{Kind: books.KindSale, EffectiveAt: c.PaidAt, SourceID: c.ID, Reference: c.Reference, KeyID: c.KeyID, Origin: c.bookedAt()}
	e.Count(books.InvoicesCount, 1)
	for _, t := range c.Tenders {
		if t.Status != captured {
			continue
		}
		e.Count(paidFigure[t.Type], t.Amount)
		if t.Type == Points {
			e.Transfer(books.Points, books.Sales, books.Rupiah(t.Amount))
			e.Count(books.InvoicesCP, int64(t.CP))
		}
	}
	return e
}

var paidFigure = map[TenderType]books.Figure{Points: books.InvoicesByPoints, Wallet: books.InvoicesByWallet, QRIS: books.InvoicesByQRIS}
