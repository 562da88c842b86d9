package poller

import (
	"context"
	"time"

	"lunas/shared/matching/transaction"
	"lunas/shared/scopes"
)

// noteUnreadable has the minute's check look for unreadable rows from a time on. A store that has none is spared the query.
func noteUnreadable(state *scopes.PollState, at time.Time) {
	if state.UnreadableSince.IsZero() || at.Before(state.UnreadableSince) {
		state.UnreadableSince = at
	}
}

// unreadableRows returns, oldest first, the feed's rows that a person has yet to make sense of.
func (s *Service) unreadableRows(ctx context.Context, st *scopes.Store) ([]transaction.Transaction, error) {
	if st.Poll.UnreadableSince.IsZero() {
		return nil, nil
	}
	const anyFuture = 200 * 365 * 24 * time.Hour // a row's time may be as odd as the rest of it
	return s.matching.UnreadableRows(ctx, st.Scope.ID, st.Poll.UnreadableSince, s.Now().Add(anyFuture))
}

// forgetResolvedRows moves UnreadableSince to the oldest row that still waits, if any does.
func (r *reading) forgetResolvedRows(ctx context.Context) error {
	rows, err := r.unreadableRows(ctx, r.Store)
	if err != nil {
		return err
	}
	r.Poll.UnreadableSince = time.Time{}
	if len(rows) > 0 {
		r.Poll.UnreadableSince = rows[0].Time
	}
	return nil
}
