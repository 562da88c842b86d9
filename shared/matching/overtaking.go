package matching

import (
	"context"
	"slices"
	"time"

	"lunas/shared/matching/transaction"
	"lunas/shared/platform/clock"
	"lunas/shared/scopes"
)

// A notification takes the earliest sale that has none. Say that a phone forwards the notification of an 11:00 sale first: it takes
// an equal sale of 10:00, which is then overtaken. The notification of 10:00 finds no sale, and looks like new money. What gives
// that away is that the 11:00 sale has no notification. These searches find it, so that the money does not count twice (Q5).

// overtakenSale is for a notification that was forwarded late, and finds every sale before it reported. If a later sale has no
// notification, that one's may have come first and been taken for the earlier. It returns such an earlier sale, if there is one.
func (s *Service) overtakenSale(ctx context.Context, counters scopes.Counters, p pairing) (none transaction.Transaction, err error) {
	if !p.Row.Certain() || s.Now().Sub(p.at) <= p.near {
		return none, nil
	}
	later := span{p.at.Add(p.near), clock.Later(p.at.Add(day), s.Now())}
	unnotified, err := s.earliestOf(ctx, counters, p.Row.Amount, p.unnotifiedSearches(counters, later))
	if err != nil || !unnotified.Exists() {
		return none, err
	}
	sale, err := s.notifiedSale(ctx, counters, p, p.at.Add(-p.near)) // most phones show a sale at once, however late they forward it
	if err != nil || sale.Exists() {
		return sale, err
	}
	return s.notifiedSale(ctx, counters, p, p.earliestSale())
}

// displacedSale is for a notification that finds every sale of the day before it reported. One of those may have been given
// the notification of an older sale, which was not yet known and is now out of reach. It returns such a sale, if there is one.
func (s *Service) displacedSale(ctx context.Context, counters scopes.Counters, p pairing) (none transaction.Transaction, err error) {
	sale, outOfReach, err := s.lateNotifiedSale(ctx, counters, p)
	if err != nil || !sale.Exists() {
		return none, err
	}
	older, err := s.earliestOf(ctx, counters, p.Row.Amount, p.unnotifiedSearches(counters, outOfReach))
	if err != nil || !older.Exists() {
		return none, err
	}
	return sale, nil
}

// lateNotifiedSale returns the earliest sale that p's notification could be of, if that sale is paired with an earlier
// notification that came late. The earlier one may really be of a sale in outOfReach, which is too old for p's.
func (s *Service) lateNotifiedSale(ctx context.Context, counters scopes.Counters, p pairing) (none transaction.Transaction, outOfReach span, err error) {
	sale, err := s.notifiedSale(ctx, counters, p, p.earliestSale())
	phone, _ := sale.SourceNamed(p.Source)
	if err != nil || phone.Under == "" {
		return none, span{}, err
	}
	notification := transaction.Transaction{ID: phone.Under}
	if err := s.Table.Load(ctx, &notification); err != nil {
		return none, span{}, err
	}
	if notification.Time.Sub(sale.Time) <= p.near || !notification.Time.Before(p.at) { // it came on time, or after this one
		return none, span{}, nil
	}
	return sale, span{notification.Time.Add(-day), p.at.Add(-day)}, nil
}

// notifiedSale returns the earliest sale, from a time on, that a notification could be of but that has another notification.
func (s *Service) notifiedSale(ctx context.Context, counters scopes.Counters, p pairing, from time.Time) (transaction.Transaction, error) {
	var searches []search
	for _, list := range counters.Lists {
		if sources := sourcesOf(list); len(sources) > 1 && slices.Contains(sources, p.Source) {
			searches = append(searches, search{list: list, within: span{from, p.at.Add(p.near)}, accept: p.mayJoin})
		}
	}
	return s.earliestOf(ctx, counters, p.Row.Amount, searches)
}

// unnotifiedSearches are the searches for a sale that the phone has not reported.
func (p pairing) unnotifiedSearches(counters scopes.Counters, within span) (searches []search) {
	for _, list := range counters.Lists {
		if !slices.Contains(sourcesOf(list), p.Source) {
			searches = append(searches, search{list: list, within: within, accept: (*transaction.Transaction).Pairable})
		}
	}
	return searches
}
