package matching

import (
	"cmp"
	"context"

	"lunas/shared/payments"
	"lunas/shared/platform/actor"
	"lunas/shared/platform/audit"
	"lunas/shared/scopes"
	"lunas/shared/uniqueamount"
	"lunas/shared/writer"
)

// reopening is a request to reopen on its way to the writer.
type reopening struct {
	TransactionID string `json:"transactionId"`
	// Reopened is the transaction's count when the person saw it, so that a repeated command cannot undo a later resolution.
	Reopened int         `json:"reopened,omitzero"`
	Act      audit.Entry `json:"act,omitzero"`
}

func (t *Transaction) mayReopen() bool {
	return t.Outcome == Dismissed || t.Outcome == Sale || t.awaitsMove()
}

// Reopen puts a dismissed row or a counter sale back in the inbox, and a misplaced row in the inbox of its own store.
// It waits a moment for that, and is not done if the wait ran out.
func (s *Service) Reopen(ctx context.Context, by actor.Actor, id string) (t Transaction, done bool, err error) {
	t, err = s.Transaction(ctx, by, id)
	if err != nil {
		return t, false, err
	}
	if t.mayReopen() {
		if err := scopes.MayUse(by, t.ownScopeID()); err != nil {
			return t, false, err
		}
		asked := reopening{t.ID, t.Reopened, audit.New(by, s.Now(), "transaction.reopen", t.ID, audit.Rupiah(t.Amount))}
		if err := s.writer.Submit(ctx, reopenCommand.For(t.ownScopeID(), asked)); err != nil {
			return t, false, err
		}
		s.writer.Await(ctx, func() bool { return t.Reopened != asked.Reopened || !t.mayReopen() }, &t)
		if t.Reopened != asked.Reopened {
			err := s.followNames(ctx, &t)
			return t, true, err
		}
	}
	if !t.mayReopen() && !t.Outcome.InInbox() {
		return t, false, ErrAlreadyUsed.Because("not_reopenable", "the transaction is {outcome}; only a dismissed one or a sale can be reopened", t.Outcome)
	}
	return t, !t.mayReopen(), nil
}

// ownScopeID is the scope whose money it is.
func (t *Transaction) ownScopeID() string { return cmp.Or(t.BelongsTo, t.ScopeID) }

// reopen is the writer's part.
func (s *Service) reopen(ctx context.Context, cmd writer.Command, asked reopening) error {
	t := Transaction{ID: asked.TransactionID}
	st, err := s.Scopes.Load(ctx, cmd.ScopeID, &t)
	if err != nil {
		return err
	}
	if !t.mayReopen() || t.Reopened != asked.Reopened || t.ownScopeID() != cmd.ScopeID {
		return s.Table.Commit(ctx, cmd.Done()...)
	}

	slot, named := &uniqueamount.Slot{ScopeID: cmd.ScopeID, Total: t.Amount}, payments.Payment{ID: t.PaymentID}
	if err := s.Table.Load(ctx, slot, &named); err != nil {
		return err
	}
	if t.awaitsMove() {
		ownID, err := s.reportAtHome(ctx, st, t)
		if err != nil {
			return err
		}
		if ownID != "" {
			d := comeHome(t, ownID, st.Counters)
			d.unsettled, d.act = named, asked.Act
			d.after.Reopened++
			return s.commit(ctx, st, []decision{d}, cmd.Done()...)
		}
	}
	holder, err := s.totals.HolderAt(ctx, slot, t.Time)
	if err != nil {
		return err
	}
	return s.commit(ctx, st, []decision{reopened(t, named, holder, st.Counters)}, append(cmd.Done(), asked.Act.Writes()...)...)
}

// reopened is pure. named is the payment that the row names, and holder the one that held its total in its own store.
func reopened(t Transaction, named, holder payments.Payment, counters scopes.Counters) decision {
	d := decision{revision: revision{t, t}, about: holder, unsettled: named}
	if t.awaitsMove() {
		d.after.moveTo(counters)
	}
	outcome := match(d.after, holder)
	if outcome == Settled {
		outcome = Late // a person asked for the inbox, and decides
	}
	d.after.file(outcome, holder)
	d.after.Resolution = nil
	d.after.Reopened++
	return d
}
