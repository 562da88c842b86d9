package matching

import (
	"cmp"
	"slices"
	"time"

	"lunas/shared/platform/ids"
	"lunas/shared/platform/table"
	"lunas/shared/scopes"
)

// FeedSource is the poller. Other sources name themselves. What follows a slash
// in a name sets a source apart for pairing, and is not shown.
const FeedSource = "feed"

// Observation is a row as one source reported it at one moment.
type Observation struct {
	TransactionID string    `json:"transactionId"`
	Source        string    `json:"source"`
	Row           Row       `json:"row"`
	SeenAt        time.Time `json:"seenAt"`
}

// source is one of those that have reported a transaction.
type source struct {
	Source   string `json:"source"`
	Content  string `json:"content,omitempty"` // of a row that had neither id nor time
	Doubtful bool   `json:"doubtful,omitzero"`
}

// Observe names the row's transaction (Q5). A provider's ids belong to the merchant,
// so a store that is archived and registered again knows its old rows. Pushed ids are only the scope's.
func Observe(scope scopes.Scope, from string, row Row, seenAt time.Time) Observation {
	row.Time = row.Time.UTC().Truncate(time.Millisecond)
	name := []string{scope.Claims[0], row.ProviderID}
	if scope.Registered.Provider == scopes.Push {
		name[0] = scope.ID
	}
	if row.ProviderID == "" {
		name = append(name, from, row.content(), cmp.Or(row.Tag, table.TimeKey(cmp.Or(row.Time, seenAt))))
	}
	return Observation{TransactionID: "txn_" + ids.Derived(name...), Source: from, Row: row, SeenAt: seenAt}
}

func (o Observation) source() source {
	w := source{Source: o.Source, Doubtful: o.Row.Doubtful}
	if o.Row.ProviderID == "" && o.Row.Tag == "" && o.Row.Time.IsZero() {
		w.Content = o.Row.content()
	}
	return w
}

// distinct keeps one observation of each transaction, and puts the oldest row first.
func distinct(observed []Observation) (kept []Observation) {
	places := map[string]int{}
	for _, o := range observed {
		if at, repeated := places[o.TransactionID]; repeated && o.Row.contradicts(kept[at].Row) {
			o = o.setApart()
		}
		at, repeated := places[o.TransactionID]
		if !repeated {
			places[o.TransactionID], kept = len(kept), append(kept, o)
		} else if o.Row.State.Compare(kept[at].Row.State) >= 0 {
			kept[at] = o
		}
	}
	slices.SortStableFunc(kept, func(a, b Observation) int { return a.Row.Time.Compare(b.Row.Time) })
	return kept
}

// setApart makes an observation that contradicts its transaction a row of its own, for a person to judge.
func (o Observation) setApart() Observation {
	o.TransactionID = "txn_" + ids.Derived(o.TransactionID, table.NumberKey(o.Row.Amount))
	o.Row.Doubtful, o.Row.Text = true, "Its id was first reported with another amount."
	return o
}
