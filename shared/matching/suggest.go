package matching

import (
	"cmp"
	"context"
	"slices"
	"time"

	"lunas/shared/payments"
	"lunas/shared/platform/table"
	"lunas/shared/uniqueamount"
)

const maxSuggestions = 5

// Suggestion is an unpaid payment that a row in the inbox may have been meant for. It is a hint for a person.
type Suggestion struct {
	Reason  Likeness             `json:"reason" enum:"total,price,near" doc:"total: the amount is its total. price: the buyer left off the suffix. near: the amount is within Rp999 of its price."`
	Payment payments.PaymentView `json:"payment"`
}

// Likeness is how a row's amount resembles a payment's.
type Likeness string

var likenesses = []Likeness{"total", "price", "near"}

// likeness is an index into likenesses, or -1.
func likeness(amount int64, p payments.Payment) int {
	return slices.Index([]bool{amount == p.Total, amount == p.Amount, amount >= p.Amount-uniqueamount.MaxSuffix && amount <= p.Amount+uniqueamount.MaxSuffix}, true)
}

// suggest looks through the scope's latest unpaid payments of the day before the row.
func (s *Service) suggest(ctx context.Context, t Transaction) ([]Suggestion, error) {
	suggestions := []Suggestion{}
	if !t.Outcome.InInbox() {
		return suggestions, nil
	}
	listing := payments.Sales(t.ScopeID, payments.Pending, payments.Expired, payments.Cancelled)
	listing.From, listing.To = table.TimeKey(t.Time.Add(-uniqueamount.LateMoneyWindow)), table.TimeKey(t.Time.Add(time.Minute))
	listing.Limit, listing.Keep = 200, func(p payments.Payment) bool { return likeness(t.Amount, p) >= 0 }
	alike, _, err := table.List[payments.Payment](ctx, s.Table, listing)

	slices.SortStableFunc(alike, func(a, b payments.Payment) int { return cmp.Compare(likeness(t.Amount, a), likeness(t.Amount, b)) })
	for _, p := range alike[:min(len(alike), maxSuggestions)] {
		suggestions = append(suggestions, Suggestion{likenesses[likeness(t.Amount, p)], s.payments.View(ctx, p)})
	}
	return suggestions, err
}
