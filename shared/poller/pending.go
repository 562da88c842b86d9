package poller

import (
	"context"
	"slices"
	"time"

	"lunas/shared/matching/transaction"
	"lunas/shared/scopes"
)

// A feed with very many pending rows has only the newest followed. The lookback still finds how the others end.
const (
	maxFollowed       = 20
	maxFollowsPerPoll = 3
)

// followAgainAt spaces the reads of a pending row by a tenth of its age, from a minute to an hour.
func followAgainAt(rowTime, now time.Time) time.Time {
	return now.Add(min(max(now.Sub(rowTime)/10, time.Minute), time.Hour))
}

// notePending follows each pending row until it is final or a day old (Q7). The rows have been stored.
func (r *reading) notePending(rows []transaction.Row) {
	followed := r.Poll.Followed
	for _, row := range rows {
		followed = slices.DeleteFunc(followed, func(f scopes.FollowedRow) bool { return f.ProviderID == row.ProviderID })
		if row.State == transaction.RowPending && row.ProviderID != "" && r.began.Sub(row.Time).Abs() < lookback {
			followed = append(followed, scopes.FollowedRow{ProviderID: row.ProviderID, Time: row.Time, ReadAt: followAgainAt(row.Time, r.began)})
		}
		if len(followed) > maxFollowed {
			slices.SortStableFunc(followed, func(a, b scopes.FollowedRow) int { return b.Time.Compare(a.Time) })
			followed = followed[:maxFollowed]
		}
	}
	r.Poll.Followed = followed
}

// followPending reads the moment of each pending row that is due and that no other read has just shown.
func (r *reading) followPending(ctx context.Context) (finished bool, err error) {
	state := &r.Poll
	for reads := 0; reads < maxFollowsPerPoll && !r.outOfTime(readTime); reads++ {
		due := slices.IndexFunc(state.Followed, func(f scopes.FollowedRow) bool { return f.ReadAt.Sub(r.began) < overlap })
		if due < 0 {
			break
		}
		at := state.Followed[due].Time
		state.Followed[due].ReadAt = followAgainAt(at, r.began) // even if the feed no longer lists it
		if r.began.Sub(at).Abs() >= lookback {
			state.Followed = slices.Delete(state.Followed, due, due+1)
		}
		err := r.readSlice(ctx, &scopes.Bookmark{From: at, To: at})
		if err != nil && !isRefusal(err) {
			return false, err
		}
	}
	return true, nil
}
