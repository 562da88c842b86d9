package books

import (
	"maps"
	"slices"
	"strings"
)

// Account is one of the journal's accounts.
type Account string

// The accounts, besides each store's Clearing.
const (
	Bank        Account = "bank"        // payouts, less refunds by transfer
	Cash        Account = "cash"        // refunds from the till
	Unapplied   Account = "unapplied"   // money that paid for nothing, and is owed to whoever sent it
	Wallets     Account = "wallets"     // customers' balances, less their debts
	Points      Account = "points"      // the value of points that paid for a sale
	Sales       Account = "sales"       // prices, before fees
	Suffixes    Account = "suffixes"    // what made totals unique
	Other       Account = "other"       // money that a person dismissed
	Refunds     Account = "refunds"     // sales that went back
	Fees        Account = "fees"        // what providers charged for payments
	Withheld    Account = "withheld"    // what else they kept out of payouts
	Adjustments Account = "adjustments" // what the merchant put into wallets, or took out
)

// anyClearing stands for every store's clearing account in the chart.
const anyClearing Account = "clearing"

// chart lists the accounts in the order of a trial balance.
var chart = []Account{anyClearing, Bank, Cash, Unapplied, Wallets, Points, Sales, Suffixes, Other, Refunds, Fees, Withheld, Adjustments}

// Clearing is the account of what a store's provider has taken in and not yet paid out.
func Clearing(scopeID string) Account { return anyClearing + ":" + Account(scopeID) }

// ScopeID returns the store whose clearing account this is, or "".
func (a Account) ScopeID() string {
	_, scopeID, _ := strings.Cut(string(a), ":")
	return scopeID
}

// inChart returns the account under which the chart lists this one.
func (a Account) inChart() Account {
	name, _, _ := strings.Cut(string(a), ":")
	return Account(name)
}

// Lines is what each account gains, debits being positive. An account at zero is left out.
type Lines map[Account]Amount

// Add adds an amount to one account.
func (l *Lines) Add(account Account, amount Amount) {
	if *l == nil {
		*l = Lines{}
	}
	sum := (*l)[account].Plus(amount)
	if sum.IsZero() {
		delete(*l, account)
	} else {
		(*l)[account] = sum
	}
}

func (l *Lines) addAll(others Lines) {
	for account, amount := range others {
		l.Add(account, amount)
	}
}

// sides returns the sum of the debits and that of the credits, neither of them negative.
func (l Lines) sides() (debits, credits Amount) {
	for _, amount := range l {
		if amount.Sign() > 0 {
			debits = debits.Plus(amount)
		} else {
			credits = credits.Minus(amount)
		}
	}
	return debits, credits
}

// accounts returns the accounts in the chart's order.
func (l Lines) accounts() []Account { return slices.SortedFunc(maps.Keys(l), chartOrder) }

func chartOrder(a, b Account) int {
	if apart := slices.Index(chart, a.inChart()) - slices.Index(chart, b.inChart()); apart != 0 {
		return apart
	}
	return strings.Compare(string(a), string(b))
}
