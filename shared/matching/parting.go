package matching

import (
	"cmp"
	"context"
	"slices"

	"lunas/shared/matching/transaction"
	"lunas/shared/scopes"
	"lunas/shared/writer"
)

// farewell returns the commands that tell a store of the pairs that the revision breaks. A second name can have second names of its own.
func farewell(r transaction.Revision) (commands []writer.Command) {
	t := r.Before
	moved := t.ScopeID != r.After.ScopeID
	if t.SameAs != "" && (moved || r.After.SameAs != t.SameAs) {
		left := transaction.Leaving{Name: t.ID, PairedWith: t.SameAs, ProviderID: t.ProviderID, Time: t.Time, Moved: moved}
		commands = append(commands, forgetCommand.For(t.ScopeID, left))
	}
	parted := slices.DeleteFunc(t.SecondNames(), func(name string) bool { return slices.Contains(r.After.SecondNames(), name) })
	if len(parted) > 0 {
		commands = append(commands, lookAgainCommand.For(t.ScopeID, secondLook{ID: t.ID, Parted: parted}))
	}
	if moved && t.AwaitsMove() && r.After.Counts() { // its own store has gone without it meanwhile
		commands = append(commands, lookAgainCommand.For(r.After.ScopeID, secondLook{ID: t.ID}))
	}
	return commands
}

// forget is the writer's part. The transaction loses the sources of the row that has left it, and so may pair with another of theirs.
func (s *Service) forget(ctx context.Context, cmd writer.Command, left transaction.Leaving) error {
	t := transaction.Transaction{ID: left.PairedWith}
	st, err := s.Scopes.Load(ctx, cmd.ScopeID, &t)
	if err != nil {
		return err
	}
	if t.ScopeID != cmd.ScopeID {
		return s.Table.Commit(ctx, cmd.Done()...)
	}
	forgotten, changed := t.Without(left)
	if changed {
		if err := s.commitForgetting(ctx, st, transaction.Revision{Before: t, After: forgotten}); err != nil {
			return err
		}
		return s.forget(ctx, cmd, left) // with the store as that left it
	}
	if err := s.reunite(ctx, st, t); err != nil {
		return err
	}
	return s.Table.Commit(ctx, cmd.Done()...)
}

// commitForgetting stores a transaction that has lost a second name. If the failure was that name's, the money is judged afresh.
func (s *Service) commitForgetting(ctx context.Context, st *scopes.Store, forgetting transaction.Revision) error {
	d := transaction.Decision{Revision: forgetting, Judged: forgetting.FailureChanged() && forgetting.After.Counts()}
	if err := s.recallID(ctx, &d.After); err != nil {
		return err
	}
	if d.Unsettles() {
		d.Unsettled.ID = d.Before.PaymentID
		if err := s.Table.Load(ctx, &d.Unsettled); err != nil {
			return err
		}
	}
	r, e := s.newRecording(st), transaction.Evidence{}
	if d.Judged {
		if _, err := r.load(ctx, []transaction.Observation{d.After.FirstReport()}); err != nil {
			return err
		}
		if err := r.gatherPayments(ctx, &e, d.After); err != nil {
			return err
		}
	}
	return s.Commit(ctx, st, []transaction.Decision{r.withTotal(transaction.Judge(d, e, s.Now()))})
}

// recallID gives a transaction without a provider's id that of one of its second names.
func (s *Service) recallID(ctx context.Context, t *transaction.Transaction) error {
	for _, name := range t.SecondNames() {
		second := transaction.Transaction{ID: name}
		if err := s.Table.Load(ctx, &second); err != nil {
			return err
		}
		t.ProviderID = cmp.Or(t.ProviderID, second.ProviderID)
	}
	return nil
}
