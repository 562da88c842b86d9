package matching

import (
	"cmp"
	"context"
	"slices"
	"strings"
	"time"

	"lunas/shared/matching/transaction"
	"lunas/shared/platform/clock"
	"lunas/shared/scopes"
)

// pairing is the search for the transaction that is the same money as an observation.
type pairing struct {
	transaction.Observation
	at time.Time
	// near is how far two sources' times for one sale may differ, unless one of them is a phone.
	near time.Duration
	// named is what is stored under the observation's own name. It may be absent.
	named transaction.Transaction
	// claimed holds the ids of transactions to pass over.
	claimed map[string]bool
}

func pairingOf(o transaction.Observation, named transaction.Transaction, at time.Time, settings scopes.Settings) pairing {
	if named.SameAs != "" && named.Certain() { // another source is sure of the sale, whatever this one says
		o.Row.Doubtful = false
	}
	return pairing{Observation: o, at: at, near: 2 * settings.Skew(), named: named}
}

func sourcesOf(list string) []string { return strings.Split(list, "#")[1:] }

// reach returns the time in which a list's transactions can be the same money. None can if the source has reported them already.
func (p pairing) reach(list string) (within span, possible bool) {
	sources := sourcesOf(list)
	has := func(name string) bool { return slices.Contains(sources, name) }
	if list == personList { // a row with a time of its own finds a confirmation through its payment
		return span{p.at.Add(-day), p.at}, p.FromPhone() && !p.Row.Doubtful
	}
	// A source's doubtful words may have been of something else, such as a failed attempt.
	if has(p.Source) || has(p.Source+transaction.HadIDMark) || (p.Row.Doubtful && has(p.Source+transaction.DoubtfulMark)) {
		return span{}, false
	}
	// If both sides have the provider's id for their sale, they would have met by it.
	knownByID := has(transaction.FeedSource) || has(transaction.StatementSource) || has(transaction.PhoneSource+transaction.HadIDMark)
	otherID := knownByID && p.Row.ProviderID != "" && p.Source != transaction.PushSource

	within = around(p.at, p.near)
	switch {
	case p.Row.Doubtful || otherID:
	case p.FromPhone():
		within.from = p.earliestSale()
	case len(sources) == 1 && strings.HasPrefix(sources[0], transaction.PhoneSource):
		within.to = p.at.Add(day)
	}
	return within, true
}

// sameSale reports whether the transaction can be the observation's money, as other sources have reported it.
func (p pairing) sameSale(t *transaction.Transaction) bool {
	within, possible := p.reach(t.List())
	if !possible || p.claimed[t.ID] || !p.mayJoin(t) || t.Amount != p.Row.Amount || !within.holds(t.Time) || t.ToldApartFrom(p.named, p.Observation) {
		return false
	}
	if t.FirstFromPhone() && !p.FromPhone() && !p.Row.Time.IsZero() && p.at.Sub(t.FirstSeenAt) > p.near/2 {
		return false // a phone never shows money before it comes
	}
	switch t.Outcome {
	case transaction.Dismissed:
		return !p.Row.Doubtful
	case transaction.Ignored:
		// The sale was sure, and then failed. A notification may be a late one of it, and so must wait for a person.
		// Any other source gives the present status, so its sure row is another sale.
		return p.FromPhone() && !p.Row.Doubtful
	default: // a later notification that has settled a payment is that payment's money, and not a sale from before its window
		return t.Time.Sub(p.at) <= p.near || !p.at.Before(t.SettledFrom)
	}
}

// mayJoin reports whether the transaction is open to pairing. Two rows that have each paid a payment stay two.
func (p pairing) mayJoin(t *transaction.Transaction) bool {
	bothPaid := p.named.Outcome == transaction.Settled && t.Outcome == transaction.Settled
	return t.Pairable() && !bothPaid
}

// earliestSale is how far back a notification's sale can be. One that has settled a payment is not of a sale from before its window.
func (p pairing) earliestSale() time.Time {
	dayBefore := p.at.Add(-day)
	if p.named.Outcome != transaction.Settled {
		return dayBefore
	}
	return clock.Later(dayBefore, clock.Earlier(p.named.SettledFrom, p.at.Add(-p.near)))
}

// repeats reports whether the source has already reported the transaction in these words.
func (p pairing) repeats(t *transaction.Transaction) bool {
	seen := p.Memory()
	earlier, _ := t.SourceNamed(p.Source)
	return t.Outcome != transaction.Ignored && earlier.Content == seen.Content && earlier.Doubtful == seen.Doubtful &&
		around(p.at, p.near).holds(cmp.Or(earlier.At, t.Time))
}

// saleSearches are the searches for a transaction that the observation's source has yet to report.
func (p pairing) saleSearches(counters scopes.Counters) (searches []search) {
	for _, list := range counters.Lists {
		if within, possible := p.reach(list); possible {
			searches = append(searches, search{list: list, within: within, accept: p.sameSale})
		}
	}
	if within := around(p.at, day); formerListReaches(counters, within.from) {
		own := func(e indexEntry) bool { return e.First.Source == p.Source && !e.First.Doubtful }
		searches = append(searches, search{list: transaction.FormerList, within: within, skip: own, accept: p.sameSale})
	}
	return searches
}

// unreportedSale returns the earliest sale that the observation's source has yet to report. A row with the sale's own time
// passes over one that is more than a skew before it, if another is within a skew.
func (s *Service) unreportedSale(ctx context.Context, counters scopes.Counters, p pairing) (transaction.Transaction, error) {
	searches, nearest := p.saleSearches(counters), around(p.at, p.near/2)
	first, err := s.earliestOf(ctx, counters, p.Row.Amount, searches)
	if err != nil || !first.Exists() || p.FromPhone() || !first.Time.Before(nearest.from) {
		return first, err
	}
	for i := range searches {
		searches[i].within = nearest
	}
	nearer, err := s.earliestOf(ctx, counters, p.Row.Amount, searches)
	if err != nil || nearer.Exists() {
		return nearer, err
	}
	return first, nil
}

// repeatSearches are the searches for a transaction that the observation repeats. Only a row with neither id nor time needs them.
func (p pairing) repeatSearches(counters scopes.Counters) (searches []search) {
	seen, within := p.Memory(), around(p.at, p.near)
	if seen.Content == "" {
		return nil
	}
	searches = append(searches, search{list: transaction.RepeatsList(seen), within: within, accept: p.repeats})
	if formerListReaches(counters, within.from) {
		searches = append(searches, search{list: transaction.FormerList, within: within, accept: p.repeats})
	}
	return searches
}

// earliestOf returns the earliest transaction that any of the searches finds. It does not exist if there is none.
func (s *Service) earliestOf(ctx context.Context, counters scopes.Counters, amount int64, searches []search) (first transaction.Transaction, err error) {
	for _, q := range searches {
		found, err := s.earliest(ctx, counters, amount, q)
		if err != nil {
			return first, err
		}
		if found.Exists() && (!first.Exists() || found.Time.Before(first.Time)) {
			first = found
		}
	}
	return first, nil
}
