package matching

import (
	"context"
	"slices"

	"lunas/shared/platform/table"
	"lunas/shared/scopes"
)

// twinOf looks, within two skews of a new row, for the transaction that is the same money: the
// one that the row repeats, or else the earliest of that amount that the row's source has yet to
// report, and a doubtful one last. The twin does not exist if there is none.
func (s *Service) twinOf(ctx context.Context, st *scopes.Store, row Transaction, seen source) (twin Transaction, err error) {
	reach := 2 * st.Scope.Settings.Skew()
	from, to := row.Time.Add(-reach), row.Time.Add(reach)
	awaited := slices.DeleteFunc(slices.Clone(st.Counters.Newest), func(name scopes.IndexedRow) bool {
		return name.Amount != row.Amount || name.At < table.TimeKey(from) || name.At > table.TimeKey(to)
	})
	nearby, err := s.indexed(ctx, st.Scope.ID, row.Amount, from, to, func(other indexEntry) bool {
		awaited = slices.DeleteFunc(awaited, func(name scopes.IndexedRow) bool { return name == other.IndexedRow })
		return other.TransactionID != row.ID && (other.First.Source != seen.Source || other.First.Doubtful || seen.repeats(other.First))
	})
	if err != nil {
		return twin, err
	}
	if len(awaited) > 0 || slices.ContainsFunc(nearby, func(t *Transaction) bool { return !t.Exists() }) {
		return twin, table.ErrBusy // another writer's commit is half visible
	}
	for _, candidate := range nearby {
		switch {
		case candidate.SameAs != "" || candidate.Outcome == Ignored:
		case slices.ContainsFunc(candidate.Sources, seen.repeats):
			return *candidate, nil
		case candidate.awaits(seen) && (!twin.Exists() || (twin.Doubtful && !candidate.Doubtful)):
			twin = *candidate
		}
	}
	return twin, nil
}

func (w source) repeats(other source) bool { return w.Content != "" && w == other }

// awaits reports whether a source has yet to report the transaction. If another is sure of
// the money, this one's doubtful words may have been of something else, such as a failed attempt.
func (t *Transaction) awaits(seen source) bool {
	at := t.sourceIndex(seen.Source)
	return at < 0 || (t.Sources[at].Doubtful && !t.Doubtful && !seen.Doubtful)
}

// mayPair reports whether the observation is of a row that has not counted as money before: a new one, or one that was pending or had failed.
func (t *Transaction) mayPair(o Observation) bool {
	return !t.Exists() || (t.Outcome == Ignored && t.revisedBy(o))
}
