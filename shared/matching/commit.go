package matching

import (
	"context"
	"slices"

	"lunas/shared/books"
	"lunas/shared/matching/transaction"
	"lunas/shared/payments"
	"lunas/shared/platform/table"
	"lunas/shared/scopes"
	"lunas/shared/writer"
)

// Commit is the one place that stores transactions. Each decision commits whole, with all that follows from it. They are about
// different transactions, so they share commits as far as there is room. The caller's writes go in the last.
func (s *Service) Commit(ctx context.Context, st *scopes.Store, decisions []transaction.Decision, writes ...table.Write) error {
	var pending batch
	flush := func() error {
		full := pending
		pending = batch{}
		return s.commitBatch(ctx, st, full)
	}
	for i, d := range decisions {
		if err := s.setAsideUnwanted(ctx, &d); err != nil {
			return err
		}
		entries, givenBack, err := s.book(ctx, &d)
		if err != nil {
			return err
		}
		if len(givenBack) > 0 { // these may be many writes, and may change an account that the next decision reads
			if err := flush(); err != nil {
				return err
			}
		}
		sequels, err := s.sequels(d)
		if err != nil {
			return err
		}
		pending.add(st.Scope.ID, d, slices.Concat(entries, givenBack, sequels, d.Consequences(s.Now())))
		last := i == len(decisions)-1
		if !last && (d.Payment.Moved() || len(givenBack) > 0 || len(pending.writes) > fullBatch) {
			if err := flush(); err != nil {
				return err
			}
		}
	}
	pending.writes = append(pending.writes, writes...)
	return s.commitBatch(ctx, st, pending)
}

// sequels returns the writes that have the writer look at the other transactions that a decision bears on.
func (s *Service) sequels(d transaction.Decision) (writes []table.Write, err error) {
	var commands []writer.Command
	if d.Unsettles() {
		commands = append(commands, refileCommand.For(d.Before.ScopeID, d.Before.PaymentID))
	}
	if d.LookAgain {
		commands = append(commands, lookAgainCommand.For(d.After.ScopeID, secondLook{ID: d.After.ID}))
	}
	for _, r := range d.Revisions() {
		commands = append(commands, farewell(r)...)
	}
	for _, cmd := range commands {
		write, err := s.writer.Later(cmd, s.Now())
		if err != nil {
			return nil, err
		}
		writes = append(writes, write)
	}
	return writes, nil
}

// fullBatch leaves room for one more decision, with all that its payment commits.
const fullBatch = table.MaxCommitItems - 30

// batch is the decisions of one commit.
type batch struct {
	writes  []table.Write
	payment payments.Change
	// added and removed are its changes to the amount index.
	added   []scopes.AddedRow
	removed []scopes.IndexedRow
	// creates is set if it stores a new transaction.
	creates bool
}

func (b *batch) add(scopeID string, d transaction.Decision, consequences []table.Write) {
	b.writes, b.payment = append(b.writes, consequences...), d.Payment
	for _, r := range d.Revisions() {
		b.writes = append(b.writes, table.Put(&r.After)) // as it was read, so it settles one payment only (Q5)
		b.creates = b.creates || !r.Before.Exists()
		added, removed := transaction.Reindex(scopeID, r)
		for _, row := range added {
			b.writes = append(b.writes, table.Put(&indexEntry{ScopeID: scopeID, IndexedRow: row}).Regardless())
			b.added = append(b.added, scopes.AddedRow{IndexedRow: row, Replaced: r.Before.Version()})
		}
		for _, row := range removed {
			b.writes = append(b.writes, table.Delete(&indexEntry{ScopeID: scopeID, IndexedRow: row}).Regardless())
		}
		b.removed = append(b.removed, removed...)
	}
}

func (s *Service) commitBatch(ctx context.Context, st *scopes.Store, b batch) error {
	reindexes := len(b.added)+len(b.removed) > 0
	if reindexes {
		noteIndexed(&st.Counters, append(promisedRows(ctx, st.Counters, b.removed), b.added...), s.Now())
	}
	// The counters are as they were read, so that of two writers who each found no twin, the second looks again (Q5).
	if (reindexes || b.creates) && !b.payment.Moved() { // or else they go with the payment
		b.writes = append(b.writes, table.Put(&st.Counters))
	}
	return s.payments.Commit(ctx, st, b.payment, books.Join(b.writes)...)
}
