// Package numbersim simulates a provider of rented numbers. It follows the
// SMS-Activate protocol, and shares no types with the client that it tests.
package numbersim

import (
	"context"
	"errors"
	"slices"
	"sync"
	"time"

	"lunas/shared/platform/clock"
	"lunas/shared/platform/table"
	"lunas/shared/sandbox/sim"
)

const (
	life        = 20 * time.Minute
	cancelAfter = 2 * time.Minute
	// Money is counted in ten-thousandths of a dollar.
	openingFunds = 100_000 * 10_000
)

// State is where an activation stands. The provider keeps the price of all but the Cancelled.
type State string

// The states.
const (
	Waiting   State = "waiting"
	Received  State = "received"
	Finished  State = "finished"
	Cancelled State = "cancelled"
)

// Activation is a number that was sold.
type Activation struct {
	table.Stored
	ID               int64
	Phone            string
	Service, Country string
	Cost             int64
	State            State
	BoughtAt         time.Time
	Code, Text       string
	SMSAt            time.Time
}

const (
	soldPartition = "numbersim#sold"
	livePartition = "numbersim#live"
)

// Place implements table.Record.
func (a *Activation) Place() table.Place {
	place := table.Place{Key: table.Key{PK: soldPartition, SK: table.NumberKey(a.ID)}}
	if a.live() {
		place.IndexA = table.Key{PK: livePartition, SK: place.SK}
	}
	return place
}

func (a *Activation) live() bool { return a.State == Waiting || a.State == Received }

// account is the one account that the provider has. Any key that is not empty opens it.
type account struct {
	table.Stored
	Funds      int64
	Sold       int64
	Prices     map[string]int64 // those that differ from the list, by country/service
	Conditions Conditions
}

func (*account) Place() table.Place {
	return table.Place{Key: table.Key{PK: "numbersim", SK: "account"}}
}

// Provider is the simulated provider.
type Provider struct {
	books  *table.Table
	now    clock.Clock
	faults *sim.Faults
	mu     sync.Mutex // it serves one visit at a time
}

// New returns the provider whose books the table holds.
func New(books *table.Table, now clock.Clock, faults *sim.Faults) *Provider {
	return &Provider{books: books, now: now, faults: faults}
}

// visit is the books, brought up to one moment.
type visit struct {
	*Provider
	at      time.Time
	account account
	live    []Activation // oldest first
}

func (p *Provider) visit(ctx context.Context, act func(*visit) error) error {
	p.mu.Lock()
	defer p.mu.Unlock()
	v := &visit{Provider: p, at: p.now(), account: account{Funds: openingFunds, Prices: map[string]int64{}}}
	if err := p.books.Load(ctx, &v.account); err != nil {
		return err
	}
	v.at = v.at.Add(v.account.Conditions.ClockAhead)
	for a, err := range table.All[Activation](ctx, p.books, table.Range{Index: table.IndexA, PK: livePartition, Limit: 1000}) {
		switch {
		case err != nil:
		case v.at.Before(a.BoughtAt.Add(life)):
			v.live = append(v.live, a)
		case a.State == Received:
			err = v.end(ctx, &a, Finished)
		default:
			err = v.end(ctx, &a, Cancelled)
		}
		if err != nil {
			return err
		}
	}
	return act(v)
}

func (v *visit) end(ctx context.Context, a *Activation, as State) error {
	a.State = as
	if as == Cancelled {
		v.account.Funds += a.Cost
	}
	return v.books.Commit(ctx, table.Put(a), table.Put(&v.account))
}

// sold returns every activation, newest first.
func (v *visit) sold(ctx context.Context) (all []Activation, _ error) {
	for a, err := range table.All[Activation](ctx, v.books, table.Range{PK: soldPartition, Descending: true, Limit: 1000}) {
		if err != nil {
			return nil, err
		}
		all = append(all, a)
	}
	return all, nil
}

// Activations returns all that was sold, newest first.
func (p *Provider) Activations(ctx context.Context) (all []Activation, err error) {
	err = p.visit(ctx, func(v *visit) error {
		all, err = v.sold(ctx)
		return err
	})
	return all, err
}

// ErrNotRented means that an SMS was sent to a number that nobody holds now.
var ErrNotRented = errors.New("the number is not rented")

// Deliver has an SMS arrive. An activation keeps its first, since nothing asks it for another.
func (p *Provider) Deliver(ctx context.Context, phone, code, text string) error {
	return p.visit(ctx, func(v *visit) error {
		i := slices.IndexFunc(v.live, func(a Activation) bool { return a.Phone == phone })
		if i < 0 {
			return ErrNotRented
		}
		a := &v.live[i]
		if a.State == Received {
			return nil
		}
		a.State, a.Code, a.Text, a.SMSAt = Received, code, text, v.at
		return v.books.Commit(ctx, table.Put(a))
	})
}

// Funds returns the account's balance, in ten-thousandths of a dollar.
func (p *Provider) Funds(ctx context.Context) (funds int64, err error) {
	err = p.visit(ctx, func(v *visit) error {
		funds = v.account.Funds
		return nil
	})
	return funds, err
}

// SetFunds replaces the account's balance.
func (p *Provider) SetFunds(ctx context.Context, funds int64) error {
	return p.visit(ctx, func(v *visit) error {
		v.account.Funds = funds
		return v.books.Commit(ctx, table.Put(&v.account))
	})
}

// SetPrice changes what a service costs in a country, in ten-thousandths of a dollar.
func (p *Provider) SetPrice(ctx context.Context, country, service string, cost int64) error {
	return p.visit(ctx, func(v *visit) error {
		v.account.Prices[country+"/"+service] = cost
		return v.books.Commit(ctx, table.Put(&v.account))
	})
}
