package matching

import (
	"context"
	"slices"

	"lunas/shared/matching/transaction"
	"lunas/shared/scopes"
	"lunas/shared/writer"
)

// While two sales are paired by mistake, a report of either may be stored as money of its own, or be given to a third sale.
// When the pair parts, or a sale shows that a notification was stranded, such reports are sought again, so that no money counts twice (Q5).

// secondLook names a transaction whose money may be stored twice, and any second names that it has lost.
type secondLook struct {
	ID     string   `json:"id"`
	Parted []string `json:"parted,omitempty"`
}

// lookAgain is the writer's part. The transaction seeks its own reports first, or else a name that it has lost could pair with it again.
func (s *Service) lookAgain(ctx context.Context, cmd writer.Command, look secondLook) error {
	if err := s.reuniteStored(ctx, cmd.ScopeID, look.ID); err != nil {
		return err
	}
	for _, name := range look.Parted {
		if err := s.restore(ctx, cmd.ScopeID, name); err != nil {
			return err
		}
	}
	return s.Table.Commit(ctx, cmd.Done()...)
}

// restore records a second name afresh if it has lost its transaction, since it is then money of its own.
func (s *Service) restore(ctx context.Context, scopeID, name string) error {
	t := transaction.Transaction{ID: name}
	st, err := s.Scopes.Load(ctx, scopeID, &t)
	if err != nil || t.SameAs == "" || t.ScopeID != scopeID {
		return err
	}
	pairedWith := transaction.Transaction{ID: t.SameAs}
	if err := s.Table.Load(ctx, &pairedWith); err != nil || slices.Contains(pairedWith.SecondNames(), name) {
		return err
	}
	e, err := s.twinsOf(ctx, st, t)
	if err != nil {
		return err
	}
	return s.matchAfresh(ctx, st, e)
}

// reuniteStored is reunite, with the transaction and its store as they stand now.
func (s *Service) reuniteStored(ctx context.Context, scopeID, id string) error {
	t := transaction.Transaction{ID: id}
	st, err := s.Scopes.Load(ctx, scopeID, &t)
	if err != nil {
		return err
	}
	return s.reunite(ctx, st, t)
}

// reunite joins a transaction with the store's other row of its money, if there is one.
func (s *Service) reunite(ctx context.Context, st *scopes.Store, t transaction.Transaction) error {
	if !t.Counts() || t.ScopeID != st.Scope.ID { // it has been paired or moved since
		return nil
	}
	e, err := s.twinsOf(ctx, st, t)
	switch {
	case err != nil:
		return err
	case e.Unreported.Exists():
		second, kept, possible := transaction.Reunion(t, e.Unreported)
		if !possible {
			return nil
		}
		return s.matchAfresh(ctx, st, transaction.Evidence{Counters: st.Counters, Named: second, Unreported: kept})
	case e.Stranded.Exists():
		return s.reunite(ctx, st, e.Stranded)
	case !e.Overtaken.Exists() || !t.IsLoneReport():
		return nil
	case t.MayGiveWay():
		return s.matchAfresh(ctx, st, e) // which puts it in doubt
	case t.InUse() && e.Overtaken.MayGiveWay():
		return s.reclaim(ctx, st, t, e.Overtaken)
	default:
		return nil
	}
}

// reclaim is for a notification that has paid a payment or has a refund, and so cannot be put in doubt. Its sale gives up
// the notification that it was given instead, which a later command restores. The right two are joined
// at once, or the second look at another sale would find this notification again, and miss the next.
func (s *Service) reclaim(ctx context.Context, st *scopes.Store, notification, sale transaction.Transaction) error {
	given, _ := sale.SourceNamed(notification.Sources[0].Source)
	freed, changed := sale.Without(transaction.Leaving{Name: given.Under})
	if !changed {
		return nil
	}
	if err := s.commitForgetting(ctx, st, transaction.Revision{Before: sale, After: freed}); err != nil {
		return err
	}
	return s.reuniteStored(ctx, st.Scope.ID, sale.ID)
}

// twinsOf finds the store's other transaction that is the same money as a stored one, or that may be.
// A notification is treated as if it were forwarded only now, since its sale may have been given another meanwhile.
func (s *Service) twinsOf(ctx context.Context, st *scopes.Store, t transaction.Transaction) (e transaction.Evidence, err error) {
	e = transaction.Evidence{Counters: st.Counters, Named: t}
	if !t.Certain() {
		return e, nil
	}
	p := pairingOf(t.TimedReport(), t, t.Time, st.Scope.Settings)
	if e.Unreported, err = s.unreportedSale(ctx, st.Counters, p); err != nil || e.Unreported.Exists() {
		return e, err
	}
	if !p.FromPhone() {
		e.Stranded, err = s.strandedNotification(ctx, st, p)
		return e, err
	}
	if e.Overtaken, err = s.overtakenSale(ctx, st.Counters, p); err != nil || e.Overtaken.Exists() {
		return e, err
	}
	e.Overtaken, err = s.displacedSale(ctx, st.Counters, p)
	return e, err
}

// matchAfresh makes a stored transaction a second name for its twin or, without a twin, matches it on its own.
func (s *Service) matchAfresh(ctx context.Context, st *scopes.Store, e transaction.Evidence) error {
	r, o := s.newRecording(st), e.Named.FirstReport()
	if _, err := r.load(ctx, []transaction.Observation{o}); err != nil {
		return err
	}
	if err := r.gatherJudgement(ctx, &e, o); err != nil {
		return err
	}
	if o.FromPhone() { // another notification may have been taken for its sale meanwhile, so a person judges it
		e.WalkIn = false
	}
	return s.Commit(ctx, st, []transaction.Decision{r.decide(e, o)})
}
