package matching

import (
	"cmp"
	"context"
	"slices"
	"time"

	"lunas/shared/platform/table"
	"lunas/shared/scopes"
	"lunas/shared/writer"
)

// A pair turns out to be two sales if one of them moves to another store, or if a source has an id for each (Q5).
// The commit that learns it holds only one of the two, and leaves the other to a command.

// leaving is a statement's row that has gone to another store, as the store that it left needs to know.
type leaving struct {
	Name string `json:"name"`
	// PairedWith is the store's transaction that the row was a second name for.
	PairedWith string    `json:"pairedWith"`
	ProviderID string    `json:"providerId"`
	Time       time.Time `json:"time"`
}

// farewell returns the write that tells a store of a pair that the revision breaks, if it does.
func (s *Service) farewell(r revision) ([]table.Write, error) {
	t := r.before
	parted := slices.DeleteFunc(t.secondNames(), func(name string) bool { return slices.Contains(r.after.secondNames(), name) })
	var cmd writer.Command
	switch {
	case t.SameAs != "" && t.ScopeID != r.after.ScopeID:
		cmd = forgetCommand.For(t.ScopeID, leaving{t.ID, t.SameAs, t.ProviderID, t.Time})
	case len(parted) > 0:
		cmd = restoreCommand.For(t.ScopeID, parted)
	default:
		return nil, nil
	}
	write, err := s.writer.Later(cmd, s.Now())
	return []table.Write{write}, err
}

func (t *Transaction) secondNames() (names []string) {
	for _, seen := range t.Sources {
		if seen.Under != "" {
			names = append(names, seen.Under)
		}
	}
	return names
}

// disprovedBy reports whether the observation gives the transaction's own id, from a source that was paired with it under another.
// That other was then a sale of its own.
func (t *Transaction) disprovedBy(o Observation) bool {
	earlier, _ := t.sourceNamed(o.Source)
	return t.SameAs == "" && earlier.Under != "" && o.Row.ProviderID != "" && o.Row.ProviderID == t.ProviderID && !t.inOtherStore(o)
}

func (t *Transaction) forgetName(from string) {
	t.Sources = slices.Clone(t.Sources)
	for i := range t.Sources {
		if t.Sources[i].Source == from {
			t.Sources[i].Under, t.Sources[i].Parted = "", t.Sources[i].Under
		}
	}
}

// partedFrom reports whether another's second name no longer stands for the transaction, though it may have yet to be restored.
func (t *Transaction) partedFrom(second Transaction) bool {
	return t.ScopeID != second.ScopeID || slices.ContainsFunc(t.Sources, func(s source) bool { return s.Parted == second.ID })
}

// restore is the writer's part. A second name that has lost its transaction is money of its own, and is recorded afresh.
func (s *Service) restore(ctx context.Context, cmd writer.Command, names []string) error {
	for _, name := range names {
		t := Transaction{ID: name}
		st, err := s.Scopes.Load(ctx, cmd.ScopeID, &t)
		if err != nil {
			return err
		}
		pairedWith := Transaction{ID: t.SameAs}
		if err := s.Table.Load(ctx, &pairedWith); err != nil {
			return err
		}
		if t.SameAs == "" || t.ScopeID != cmd.ScopeID || slices.Contains(pairedWith.secondNames(), name) { // it has found its place
			continue
		}
		twin, err := s.twinOf(ctx, st, t)
		if err != nil {
			return err
		}
		if err := s.pair(ctx, st, t, twin); err != nil {
			return err
		}
	}
	return s.Table.Commit(ctx, cmd.Done()...)
}

// firstReport is what the transaction's first source would say of it.
func (t *Transaction) firstReport() Observation {
	return Observation{TransactionID: t.ID, ScopeID: t.ScopeID, Source: t.Sources[0].Source, Row: t.Row, SeenAt: t.ReportedAt}
}

// twinOf returns the store's other transaction that is the same money as a stored one, if there is one.
func (s *Service) twinOf(ctx context.Context, st *scopes.Store, t Transaction) (Transaction, error) {
	if !t.certain() {
		return Transaction{}, nil
	}
	return s.earliestOf(ctx, st.Counters, t.Amount, pairingOf(t.firstReport(), t.Time, st.Scope.Settings).saleSearches(st.Counters))
}

// pair makes a stored transaction a second name for its twin or, without a twin, matches it on its own.
func (s *Service) pair(ctx context.Context, st *scopes.Store, t, twin Transaction) error {
	r, o := s.newRecording(st), t.firstReport()
	if _, err := r.load(ctx, []Observation{o}); err != nil {
		return err
	}
	e := evidence{counters: st.Counters, named: t, unreported: twin}
	if err := r.gatherJudgement(ctx, &e, o); err != nil {
		return err
	}
	return s.commit(ctx, st, []decision{r.decide(e, o)})
}

// forget is the writer's part. The transaction is again one that no statement has shown, so it pairs with the store's own statement.
func (s *Service) forget(ctx context.Context, cmd writer.Command, left leaving) error {
	t := Transaction{ID: left.PairedWith}
	st, err := s.Scopes.Load(ctx, cmd.ScopeID, &t)
	if err != nil {
		return err
	}
	if t.ScopeID != cmd.ScopeID || !t.counts() {
		return s.Table.Commit(ctx, cmd.Done()...)
	}
	forgotten, changed := t.without(left)
	if changed {
		if err := s.recallID(ctx, &forgotten); err != nil {
			return err
		}
		if err := s.commit(ctx, st, []decision{{revision: revision{t, forgotten}}}); err != nil {
			return err
		}
		return s.forget(ctx, cmd, left) // with the store as that left it
	}

	twin, err := s.twinOf(ctx, st, t)
	switch {
	case err != nil || !twin.Exists() || t.reportedByProvider() || len(t.Sources) > 1:
	case t.Outcome.InInbox() && len(t.Refunds) == 0:
		err = s.pair(ctx, st, t, twin)
	case twin.Outcome != Settled && !twin.wentBack() && len(twin.Refunds) == 0 && t.Outcome.InTakings():
		err = s.pair(ctx, st, twin, t)
	case t.Outcome == Sale && len(t.Refunds) == 0:
		err = s.pair(ctx, st, t, twin)
	}
	if err != nil {
		return err
	}
	return s.Table.Commit(ctx, cmd.Done()...)
}

// recallID gives a transaction without a provider's id that of one of its second names.
func (s *Service) recallID(ctx context.Context, t *Transaction) error {
	for _, name := range t.secondNames() {
		second := Transaction{ID: name}
		if err := s.Table.Load(ctx, &second); err != nil {
			return err
		}
		t.ProviderID = cmp.Or(t.ProviderID, second.ProviderID)
	}
	return nil
}

// without returns the transaction less what it learned from a row that has left.
func (t Transaction) without(left leaving) (_ Transaction, changed bool) {
	at := slices.IndexFunc(t.Sources, func(s source) bool { return s.Under == left.Name })
	if at < 0 {
		return t, false
	}
	t.Sources = slices.Delete(slices.Clone(t.Sources), at, at+1)
	if t.ProviderID == left.ProviderID {
		t.ProviderID = ""
	}
	if t.reportedOnlyBy(PhoneSource) && t.Time.Equal(left.Time) {
		t.Time = t.FirstSeenAt // the phone's own time is gone, and was no later than this
	}
	return t, true
}
