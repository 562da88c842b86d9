package matching

import (
	"cmp"
	"context"
	"slices"
	"time"

	"lunas/shared/matching/transaction"
	"lunas/shared/payments"
	"lunas/shared/uniqueamount"
)

const maxSuggestions = 5

// Suggestion is an unpaid payment that a row in the inbox may have been meant for. It is a hint for a person.
type Suggestion struct {
	Reason  Likeness             `json:"reason" enum:"total,price,swapped,near" doc:"total: the amount is its total. price: the buyer left off the suffix. swapped: the amount is its total with two digits swapped. near: the amount is within Rp999 of its price."`
	Payment payments.PaymentView `json:"payment" doc:"The payment that the money may be for."`
}

// Likeness is how a row's amount resembles a payment's.
type Likeness string

// likenesses has the likeliest first.
var likenesses = []Likeness{"total", "price", "swapped", "near"}

// likeness is an index into likenesses, or -1.
func likeness(amount int64, p payments.Payment) int {
	near := max(amount-p.Amount, p.Amount-amount) <= uniqueamount.MaxSuffix
	return slices.Index([]bool{amount == p.Total, amount == p.Amount, digitsSwapped(amount, p.Total), near}, true)
}

// digitsSwapped reports whether two amounts differ by two digits having changed places, as 57,001 and 75,001 do.
func digitsSwapped(a, b int64) bool {
	var differing [][2]int64
	for ; a > 0 && b > 0; a, b = a/10, b/10 {
		if a%10 != b%10 {
			differing = append(differing, [2]int64{a % 10, b % 10})
		}
	}
	return a == b && len(differing) == 2 && differing[0] == [2]int64{differing[1][1], differing[1][0]}
}

// unpaidPayments are a scope's unpaid payments of some time, newest first, and then those that are paid on a person's word alone.
type unpaidPayments struct {
	listed   []payments.Payment
	complete bool
}

// createdBefore is when the payments were made that money of this time may be meant for.
func createdBefore(money span) span {
	return span{money.from.Add(-uniqueamount.LateMoneyWindow), money.to.Add(time.Minute)}
}

// unpaidAround reads the lists of payments. They lag by a moment, which is less than a buyer takes to pay.
func (s *Service) unpaidAround(ctx context.Context, scopeID string, money span) (unpaid unpaidPayments, err error) {
	created := createdBefore(money)
	unpaid.listed, unpaid.complete, err = s.payments.Unpaid(ctx, scopeID, created.from, created.to)
	if err != nil {
		return unpaid, err
	}
	confirmed, err := s.confirmedAround(ctx, scopeID, money)
	unpaid.listed = append(unpaid.listed, confirmed...)
	return unpaid, err
}

// resembling returns the payments that the transaction may be meant for, the likeliest first.
func (u unpaidPayments) resembling(t transaction.Transaction) (alike []payments.Payment) {
	created := createdBefore(span{t.Time, t.Time})
	for _, p := range u.listed {
		if created.holds(p.CreatedAt) && likeness(t.Amount, p) >= 0 {
			alike = append(alike, p)
		}
	}
	slices.SortStableFunc(alike, func(a, b payments.Payment) int { return cmp.Compare(likeness(t.Amount, a), likeness(t.Amount, b)) })
	return alike
}

// Suggest returns the payments that a row in the inbox may have been meant for, the likeliest first.
func (s *Service) Suggest(ctx context.Context, t transaction.Transaction) ([]Suggestion, error) {
	suggestions := []Suggestion{}
	if !t.Outcome.InInbox() {
		return suggestions, nil
	}
	unpaid, err := s.unpaidAround(ctx, t.ScopeID, span{t.Time, t.Time})
	alike := unpaid.resembling(t)
	for _, p := range alike[:min(len(alike), maxSuggestions)] {
		suggestions = append(suggestions, Suggestion{likenesses[likeness(t.Amount, p)], s.payments.View(ctx, p)})
	}
	return suggestions, err
}
