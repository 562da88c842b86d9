package matching

import (
	"context"
	"fmt"
	"slices"
	"time"

	"lunas/shared/platform/panics"
	"lunas/shared/platform/problems"
	"lunas/shared/platform/table"
	"lunas/shared/scopes"
)

// misplacedRow is raised for a row that cannot be moved to its store without a person.
var misplacedRow = problems.Kind{
	Name: "misplaced_transaction", Severity: problems.Fault, Page: "transactions/{subject}",
	English: "Rp{amount} was imported at the store {store} and has been used there, but the provider shows that it came to {owner}. " +
		"Check what it paid for, then reopen the transaction to move it.",
	Indonesian: "Rp{amount} diimpor di toko {store} dan sudah dipakai di sana, tetapi menurut penyedia uangnya masuk ke {owner}. " +
		"Periksa apa yang dibayarnya, lalu buka kembali mutasi ini untuk memindahkannya.",
}

func (t *Transaction) inOtherStore(o Observation) bool { return t.Exists() && t.ScopeID != o.ScopeID }

// misplaced reports whether the observation shows that a statement's row was imported at the wrong store (Q5).
// A feed always names its store.
func (t *Transaction) misplaced(o Observation) bool {
	named := o.Source == FeedSource || o.Row.NamesStore
	feed, listed := t.sourceNamed(FeedSource)
	takenAtItsWord := t.reportedByProvider() && !t.NamesStore && (!listed || feed.Under != "") // a feed vouches only for its own ids
	return t.inOtherStore(o) && named && takenAtItsWord && t.BelongsTo == ""
}

// moves reports whether the observation takes a misplaced row to its own store. A row that has
// paid a payment stays for a person, as does one that the other store's own source has seen too.
// A second name always moves, since it counts for nothing where it is.
func (t *Transaction) moves(o Observation) bool {
	hasPaid := t.PaymentID != "" && !t.Outcome.InInbox() && t.Outcome != Dismissed
	return t.misplaced(o) && (t.SameAs != "" || (!hasPaid && len(t.Refunds) == 0 && t.reportedOnlyBy(StatementSource)))
}

// moveTo makes the transaction a new row of another store.
func (t *Transaction) moveTo(counters scopes.Counters) {
	t.ScopeID, t.IssuedBefore, t.NamesStore, t.BelongsTo = counters.ScopeID, counters.Issued, true, ""
	t.SameAs, t.Outcome, t.PaymentID, t.AbovePrice, t.Resolution = "", Unmatched, "", 0, nil
	t.Sources = slices.DeleteFunc(slices.Clone(t.Sources), source.staysBehind)
}

// staysBehind reports whether the source spoke of the wrong store's own money, if the row moves.
func (s source) staysBehind() bool { return s.Under != "" || !fromProvider(s.Source) }

// awaitsMove reports whether a person has yet to move money that counts at the wrong store.
func (t *Transaction) awaitsMove() bool {
	return t.BelongsTo != "" && t.SameAs == "" && t.State == RowReceived
}

// flagMisplaced returns the write that tells a person of a misplaced row, or that ends the problem.
func flagMisplaced(r revision, now time.Time) []table.Write {
	switch t := r.after; {
	case t.awaitsMove() == r.before.awaitsMove():
		return nil
	case t.awaitsMove():
		return []table.Write{misplacedRow.Raise(t.ID, now, problems.Values{"amount": fmt.Sprint(t.Amount), "store": t.ScopeID, "owner": t.BelongsTo})}
	default:
		return []table.Write{misplacedRow.Clear(t.ID)}
	}
}

// lookUpEverywhere is lookUp for a statement. It also finds the rows that another store has under a name of its own:
// those without an id, those that a push or a phone reported first, and all that 0.1.0 stored.
func (s *Service) lookUpEverywhere(ctx context.Context, observed []Observation) ([]*delivery, error) {
	deliveries, err := s.lookUp(ctx, observed)
	if err != nil {
		return nil, err
	}
	group := panics.NewGroup()
	group.SetLimit(16)
	for _, d := range deliveries {
		if !d.stored.Exists() || (d.stored.Doubtful && d.Row.ProviderID == "") {
			group.Go(func() error { return s.seekElsewhere(ctx, d) })
		}
	}
	return deliveries, group.Wait()
}

// seekElsewhere uses the list by amount, which lags, only to learn which stores to look in.
func (s *Service) seekElsewhere(ctx context.Context, d *delivery) error {
	o := d.Observation
	const reach = 2 * time.Minute // another source's time for one sale
	nearby, err := table.Query[Transaction](ctx, s.Table, table.Range{
		Index: table.IndexC, PK: amountPartition(o.Row.Amount),
		From: table.TimeKey(o.time().Add(-reach)), To: table.TimeKeyEnd(o.time().Add(reach)), Limit: 10,
	})
	if err != nil {
		return err
	}
	lookedIn := []string{o.ScopeID}
	for _, near := range nearby {
		if slices.Contains(lookedIn, near.ScopeID) {
			continue
		}
		lookedIn = append(lookedIn, near.ScopeID)
		other := scopes.Scope{ID: near.ScopeID}
		if err := s.Table.Load(ctx, &other); err != nil {
			return err
		}
		there := Transaction{ID: o.nameIn(other)}
		if err := s.Table.Load(ctx, &there); err != nil {
			return err
		}
		switch {
		case !there.Exists() || there.Doubtful || !o.fits(there):
		case o.Row.ProviderID != "" || other.Archived:
			d.SharedID, d.stored = there.ID, there
			return nil
		default: // two stores can have equal sales in one minute
			d.Row.Doubtful, d.Row.Text = true, "A statement imported at "+other.ID+" has a row of this amount and time."
			return nil
		}
	}
	return nil
}
