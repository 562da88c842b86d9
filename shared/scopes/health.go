package scopes

import (
	"cmp"
	"time"

	"lunas/shared/platform/httpapi"
)

// FeedState tells how the last read of a feed ended.
type FeedState string

// The states. A feed is idle until it is first read.
const (
	FeedIdle         FeedState = "idle"
	FeedOK           FeedState = "ok"
	FeedFailing      FeedState = "failing"
	FeedUnauthorized FeedState = "unauthorized"
)

// blindAfter is how long a store keeps selling while it cannot see its money (Q12).
const blindAfter = 5 * time.Minute

// FeedHealth is what the API shows of a feed.
type FeedHealth struct {
	State    FeedState  `json:"state" enum:"idle,ok,failing,unauthorized"`
	LastOKAt *time.Time `json:"lastOkAt"`
	Error    *string    `json:"error"`
}

// Health tells how the store's source is doing.
func (st *Store) Health(now time.Time) FeedHealth {
	switch w := st.Poll; {
	case st.Silent(now):
		return FeedHealth{State: FeedFailing, LastOKAt: &w.HeartbeatAt, Error: new("no heartbeat has come for 5 minutes")}
	case st.UsesHeartbeats():
		return FeedHealth{State: FeedOK, LastOKAt: &w.HeartbeatAt}
	case st.Scope.OnPush():
		return FeedHealth{State: FeedIdle}
	case st.Scope.Credentials == nil:
		return FeedHealth{State: FeedUnauthorized, Error: new("the scope has no credentials")}
	default:
		return FeedHealth{State: cmp.Or(w.State, FeedIdle), LastOKAt: httpapi.OrNull(w.LastOKAt), Error: httpapi.OrNull(w.Error)}
	}
}

// Blind reports whether the store must not sell (Q12).
func (st *Store) Blind(now time.Time) bool {
	state := st.Health(now).State
	return st.Silent(now) || state == FeedUnauthorized || (state == FeedFailing && now.Sub(st.Poll.FailingSince) >= blindAfter)
}
