package matching

import (
	"cmp"
	"context"
	"slices"
	"time"

	"lunas/shared/platform/ids"
	"lunas/shared/platform/table"
	"lunas/shared/scopes"
)

// Observe gives a row its names (Q5).
func Observe(scope scopes.Scope, from string, row Row, seenAt time.Time) Observation {
	row.Time = row.Time.UTC().Truncate(time.Millisecond)
	o := Observation{ScopeID: scope.ID, Source: from, Row: row, SeenAt: seenAt}
	o.TransactionID = o.nameIn(scope)
	if row.ProviderID != "" {
		o.SharedID = "txn_" + ids.Derived("provider", row.ProviderID)
	}
	return o
}

// nameIn is the row's name within a store. A polled store's names are its merchant's, so they outlive its being archived.
func (o Observation) nameIn(scope scopes.Scope) string {
	name := []string{scope.Claims[0], o.Row.ProviderID}
	if scope.BeganOnPush() {
		name[0] = scope.ID
	}
	if o.Row.ProviderID == "" {
		name = append(name, o.Source, o.Row.content(), cmp.Or(o.Row.Tag, table.TimeKey(o.time())))
	}
	return "txn_" + ids.Derived(name...)
}

// named chooses, from what is stored under an observation's two names, the transaction that it tells of. That may be absent.
// An id from the provider counts once in the whole installation, and any other once in its store.
func (o Observation) named(local, shared Transaction) Transaction {
	switch {
	case shared.misplaced(o) && o.fits(shared):
		return shared
	case o.SharedID == "" || local.reportedByProvider():
		return local
	case shared.Exists() && shared.ScopeID == o.ScopeID:
		return shared
	case !fromProvider(o.Source):
		return local
	case shared.Exists() && o.fits(shared):
		return shared
	case shared.Exists() || local.Exists():
		return local
	default:
		return shared
	}
}

// fits reports whether another store's transaction with the row's id is the same money. If not, two providers have one id by chance.
func (o Observation) fits(t Transaction) bool {
	apart := o.time().Sub(t.Time)
	if o.Row.State == RowRefunded || o.Row.tellsOfPart() { // which may be of a part, and have a time of its own
		return o.Row.Amount <= t.Amount && apart > -day
	}
	return o.Row.Amount == t.Amount && apart.Abs() < day
}

// idReusedAfter is how far apart the times of one pushed id may be. Beyond it, they are two sales.
const idReusedAfter = time.Hour

// apartFrom returns the observation as a row of its own, for a person to judge, if it is other money than its id's transaction.
func (o Observation) apartFrom(t Transaction) (apart Observation, isOther bool) {
	var difference, why string
	switch row := o.Row; {
	case t.certain() && row.Amount != t.Amount && row.Amount != 0 && (row.State == RowReceived || row.State == RowFailed):
		difference, why = table.NumberKey(row.Amount), "Its id was first reported with another amount."
	case o.reusesID(t):
		difference, why = table.TimeKey(row.Time), "Its id was first reported with another time."
	default:
		return o, false
	}
	o.TransactionID, o.SharedID = "txn_"+ids.Derived(o.TransactionID, difference), ""
	o.Row.Doubtful, o.Row.Text = true, why
	return o, true
}

// reusesID reports whether a pushed id has come again with a time that cannot be its transaction's.
func (o Observation) reusesID(t Transaction) bool {
	pushedAt := o.source().At
	earlier, pushed := t.sourceNamed(PushSource)
	switch {
	case o.Row.ProviderID == "" || o.Row.tellsOfPart() || pushedAt.IsZero() || !pushed || !(t.isMoney() || t.Retracted):
		return false
	case earlier.At.IsZero(): // money is never reported before it comes
		return pushedAt.Sub(t.Time) > idReusedAfter
	default:
		return pushedAt.Sub(earlier.At).Abs() > idReusedAfter
	}
}

// distinct keeps one observation of each transaction, and puts the oldest row first.
func distinct(observed []Observation) (kept []Observation) {
	places := map[string]int{}
	var keep func(Observation)
	keep = func(o Observation) {
		at, repeated := places[o.TransactionID]
		if !repeated {
			places[o.TransactionID], kept = len(kept), append(kept, o)
			return
		}
		apart, isOther := o.apartFrom(kept[at].transaction())
		if isOther {
			keep(apart)
			return
		}
		standing, other := kept[at], o
		standing.Row, other.Row = standing.Row.against(o.Row), other.Row.against(standing.Row)
		if other.Row.State.Compare(standing.Row.State) >= 0 {
			standing, other = other, standing
		}
		standing.Row = standing.Row.withRefundsOf(other.Row)
		kept[at] = standing
	}
	for _, o := range observed {
		keep(o)
	}
	slices.SortStableFunc(kept, func(a, b Observation) int { return a.Row.Time.Compare(b.Row.Time) })
	return kept
}

// delivery is an observation with what is stored of its transaction.
type delivery struct {
	Observation
	stored Transaction
	// own is what the store has under the row's id, if the stored one is misplaced in another.
	own Transaction
	// counted is set if the transaction was one of this store's when it was looked up.
	counted bool
}

// lookUp reads each observation's transaction, and any other records, usually in one call.
func (s *Service) lookUp(ctx context.Context, observed []Observation, others ...table.Record) ([]*delivery, error) {
	observed = distinct(observed)
	local, shared := make([]Transaction, len(observed)), make([]Transaction, len(observed))
	for i, o := range observed {
		local[i].ID, shared[i].ID, others = o.TransactionID, o.SharedID, append(others, &local[i])
		if o.SharedID != "" {
			others = append(others, &shared[i])
		}
	}
	if err := s.Table.Load(ctx, others...); err != nil {
		return nil, err
	}

	deliveries, anyApart := make([]*delivery, len(observed)), false
	for i, o := range observed {
		d := &delivery{Observation: o, stored: o.named(local[i], shared[i])}
		if d.stored.misplaced(o) && local[i].Amount == d.stored.Amount && local[i].ID != d.stored.ID {
			d.own = local[i]
		}
		d.counted, deliveries[i] = d.counts(), d
		if apart, isOther := o.apartFrom(d.stored); isOther && d.stored.Exists() {
			observed[i], anyApart = apart, true
		}
		d.Row = o.Row.against(d.stored.Row)
	}
	if anyApart {
		return s.lookUp(ctx, observed) // at most twice: for its amount, and then for its time
	}
	return deliveries, nil
}

func (d *delivery) counts() bool { return d.stored.counts() && d.stored.ScopeID == d.ScopeID }
