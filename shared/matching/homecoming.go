package matching

import (
	"context"
	"slices"

	"lunas/shared/scopes"
)

// When a row that was imported at the wrong store moves, its own store may have that money already, under another name (Q5).

// comeHome makes a misplaced row a second name for its own store's transaction, which has taken the row's report.
func comeHome(t Transaction, ownID string, counters scopes.Counters) decision {
	d := decision{revision: revision{t, t}}
	d.after.moveTo(counters)
	d.after.SameAs, d.after.Outcome = ownID, ""
	return d
}

// bringHome deals with misplaced rows whose ids the store has under names of its own. Those names have taken the reports by now.
func (r *recording) bringHome(ctx context.Context, strays []*delivery) error {
	for _, stray := range strays {
		d := decision{revision: revision{stray.stored, stray.stored}}
		if stray.stored.moves(stray.Observation) {
			d = comeHome(stray.stored, stray.own.ID, r.store.Counters)
			d.after.noteSource(stray.Observation, false)
		} else {
			d.after.BelongsTo = stray.ScopeID
		}
		if err := r.commit(ctx, r.store, []decision{d}); err != nil {
			return err
		}
	}
	return nil
}

// reportAtHome has a misplaced row's own store take its report, if that store has the same money. It returns
// the name under which it did, or nothing if the money is new there.
func (s *Service) reportAtHome(ctx context.Context, st *scopes.Store, t Transaction) (ownID string, err error) {
	at := slices.IndexFunc(t.Sources, func(s source) bool { return !s.staysBehind() })
	if at < 0 || len(t.Refunds) > 0 { // which would lose their parent
		return "", nil
	}
	o := Observe(st.Scope, t.Sources[at].Source, t.Row, t.ReportedAt)
	o.SharedID, o.Row.NamesStore = "", true
	r := s.newRecording(st)
	deliveries, err := r.load(ctx, []Observation{o})
	if err != nil {
		return "", err
	}
	own := deliveries[0]
	if own.stored.ID == t.ID {
		return "", nil
	}
	e, err := r.gather(ctx, own)
	if err != nil || (!own.stored.Exists() && !e.unreported.Exists()) {
		return "", err
	}
	return own.stored.ID, r.recordAll(ctx, deliveries, nil)
}

// forward gives a statement's news of another store's rows to that store's writer, which alone can pair and match them.
// It returns the other deliveries.
func (s *Service) forward(ctx context.Context, deliveries []*delivery) (rest []*delivery, err error) {
	for _, d := range deliveries {
		t := d.stored
		if !t.inOtherStore(d.Observation) || t.misplaced(d.Observation) || t.BelongsTo != "" || kindOf(d.Source) != StatementSource {
			rest = append(rest, d)
			continue
		}
		d.ScopeID, d.TransactionID, d.SharedID, d.Row.NamesStore = t.ScopeID, t.ID, "", false
		if err := s.sendAndAwait(ctx, t.ScopeID, []*delivery{d}); err != nil {
			return nil, err
		}
	}
	return rest, nil
}
