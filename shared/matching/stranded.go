package matching

import (
	"context"

	"lunas/shared/matching/transaction"
	"lunas/shared/scopes"
)

// strandedNotification is overtakenSale and displacedSale from the other side, for a sale that is reported last and finds no
// notification. It returns the notification that was taken for new money, if there is one.
func (s *Service) strandedNotification(ctx context.Context, st *scopes.Store, p pairing) (none transaction.Transaction, err error) {
	if !p.Row.Certain() {
		return none, nil
	}
	notification, err := s.strandedByOvertaking(ctx, st, p)
	if err != nil || notification.Exists() {
		return notification, err
	}
	return s.strandedByDisplacing(ctx, st, p)
}

// strandedByOvertaking is for a sale whose notification may have been taken for an earlier sale's.
func (s *Service) strandedByOvertaking(ctx context.Context, st *scopes.Store, p pairing) (none transaction.Transaction, err error) {
	notification, ofNotification, err := s.loneNotification(ctx, st, p, span{p.at.Add(-day), p.at.Add(-p.near)})
	if err != nil || !notification.Exists() {
		return none, err
	}
	sale, err := s.notifiedSale(ctx, st.Counters, ofNotification, ofNotification.earliestSale())
	if err != nil || !sale.Exists() {
		return none, err
	}
	return notification, nil
}

// strandedByDisplacing is for a sale whose notification may have been taken for a later sale's.
func (s *Service) strandedByDisplacing(ctx context.Context, st *scopes.Store, p pairing) (none transaction.Transaction, err error) {
	nextDay := span{p.at.Add(day), p.at.Add(2 * day)}
	if s.Now().Add(p.near).Before(nextDay.from) { // no notification is that new, so a fresh sale is spared the search
		return none, nil
	}
	notification, ofNotification, err := s.loneNotification(ctx, st, p, nextDay)
	if err != nil || !notification.Exists() {
		return none, err
	}
	sale, outOfReach, err := s.lateNotifiedSale(ctx, st.Counters, ofNotification)
	if err != nil || !sale.Exists() || !outOfReach.holds(p.at) {
		return none, err
	}
	return notification, nil
}

// loneNotification returns the earliest notification that counts as money of its own, with its pairing. Only one that
// Lunas saw after the sale's time will do, since it can have been stranded only by the sale's own notification.
func (s *Service) loneNotification(ctx context.Context, st *scopes.Store, sale pairing, within span) (transaction.Transaction, pairing, error) {
	const mostLooks = 4 // such a notification is rare, and a row must cost the same however many have its amount
	stranded := func(t *transaction.Transaction) bool {
		return t.Pairable() && t.Certain() && t.FirstSeenAt.After(sale.at)
	}
	var searches []search
	for _, list := range st.Counters.Lists {
		sources := sourcesOf(list)
		onlyPhone := len(sources) == 1 && transaction.KindOf(sources[0]) == transaction.PhoneSource
		if onlyPhone && !sale.named.ReportedBy(sources[0]) {
			searches = append(searches, search{list: list, within: within, most: mostLooks, accept: stranded})
		}
	}
	found, err := s.earliestOf(ctx, st.Counters, sale.Row.Amount, searches)
	if err != nil || !found.Exists() {
		return found, pairing{}, err
	}
	return found, pairingOf(found.FirstReport(), found, found.Time, st.Scope.Settings), nil
}
