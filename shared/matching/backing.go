package matching

import (
	"context"
	"fmt"
	"slices"
	"time"

	"lunas/shared/payments"
	"lunas/shared/platform/actor"
	"lunas/shared/platform/audit"
	"lunas/shared/platform/clock"
	"lunas/shared/platform/problems"
	"lunas/shared/platform/table"
	"lunas/shared/writer"
)

// A confirmation rests on a person's word until a source backs it, or a person replaces or reverses it.

// personList is the amount index's list of confirmations that no source has reported.
const personList = "#" + PersonSource

// backingTime is how long the sources have to report a confirmation's money before a person is told.
const backingTime = day

var unbackedConfirmation = problems.Kind{
	Name: "confirmation_unbacked", Severity: problems.Fault, Page: "transactions/{subject}",
	English: "{person} confirmed a payment of Rp{amount} by hand, and a day later no source has shown its money. " +
		"Import a statement of that day, match the right row of the inbox to the payment, or reverse the confirmation.",
	Indonesian: "{person} mengonfirmasi pembayaran Rp{amount} secara manual, tetapi sehari kemudian dananya belum muncul di sumber mana pun. " +
		"Impor laporan transaksi hari itu, cocokkan baris yang tepat dari kotak masuk, atau batalkan konfirmasinya.",
}

// unbacked reports whether the money counts on a person's word alone.
func (t *Transaction) unbacked() bool {
	return t.reportedBy(PersonSource) && t.SameAs == "" && t.Outcome != Reversed
}

// replaceableBy reports whether a row of the inbox may take a confirmation's place. Refunds would lose their parent.
func (t *Transaction) replaceableBy(row Transaction) bool {
	return (t.unbacked() && len(t.Refunds) == 0) || t.SameAs == row.ID // the latter while that commit is half visible
}

// gatherConfirmation looks for a confirmed payment whose money the observation tells of. A person gives no time for
// the money, so it is known by whose total it was. Money that is timed after both the window and the confirmation is other money.
func (r *recording) gatherConfirmation(ctx context.Context, e *evidence, p pairing) error {
	if e.unreported.Exists() || p.Row.Doubtful || p.Row.Fractional || !slices.Contains(e.counters.Lists, personList) {
		return nil
	}
	holder, err := r.totals.HolderAt(ctx, r.slots[p.Row.Amount], p.at)
	if err != nil || !isConfirmed(holder) {
		return err
	}
	confirmation := confirmationOf(holder.ID)
	if err := r.Table.Load(ctx, &confirmation); err != nil {
		return err
	}
	if !confirmation.Exists() {
		return table.ErrTorn // another writer's commit is half visible
	}
	if !confirmation.unbacked() {
		return nil
	}
	latest := clock.Later(holder.ClosesAt, confirmation.Resolution.At.Add(p.near))
	if p.fromPhone() || p.Row.Time.IsZero() { // the time is then of the report
		latest = latest.Add(day)
	}
	if !p.at.After(latest) {
		e.unreported = confirmation
	}
	return nil
}

// backWith puts a source's word in place of the person's, so that further sources pair with the transaction as with any other.
func (t *Transaction) backWith(o Observation) {
	t.Sources, t.Status, t.Text, t.Time = nil, o.Row.Status, o.Row.Text, o.time()
	if o.fromPhone() || o.Row.Time.IsZero() {
		t.Time = clock.Earlier(t.Time, t.Resolution.At)
	}
}

// replace makes the decision's row the money of a confirmed payment, and the confirmation a second name for it.
// The payment was paid once, so nothing is announced or credited again.
func (d *decision) replace(confirmation Transaction, p payments.Payment, now time.Time) {
	d.settle(p, now)
	t, alias := d.after, revision{confirmation, confirmation}
	alias.after.SameAs, alias.after.Outcome, alias.after.PaymentID = t.ID, "", ""
	p.TransactionID, p.PaidAmount, p.PaidAt = t.ID, t.applied(), t.Time
	d.alias, d.repaid = &alias, &p
}

// confirmedAround returns the payments of the unbacked confirmations that money of such a time may replace.
func (s *Service) confirmedAround(ctx context.Context, scopeID string, money span) ([]payments.Payment, error) {
	confirmations, err := s.undecided(ctx, scopeID, span{money.from.Add(-day), money.to.Add(day)}, (*Transaction).unbacked)
	if err != nil {
		return nil, err
	}
	confirmed, records := make([]payments.Payment, len(confirmations)), make([]table.Record, len(confirmations))
	for i, t := range confirmations {
		confirmed[i].ID, records[i] = t.PaymentID, &confirmed[i]
	}
	return confirmed, s.Table.Load(ctx, records...)
}

// checkBacking is the writer's part, a day after a confirmation.
func (s *Service) checkBacking(ctx context.Context, cmd writer.Command, id string) error {
	t := Transaction{ID: id}
	if err := s.Table.Load(ctx, &t); err != nil {
		return err
	}
	if !t.unbacked() {
		return s.Table.Commit(ctx, cmd.Done()...)
	}
	if clock.IsRecent(t.FirstSeenAt, s.Now(), backingTime) {
		return nil // its job ran early, and will send it again
	}
	raise := unbackedConfirmation.Raise(t.ID, s.Now(), problems.Values{"amount": fmt.Sprint(t.Amount), "person": t.Resolution.KeyName, "scopeId": t.ScopeID})
	return s.Table.Commit(ctx, append(cmd.Done(), raise, table.Put(&t))...) // as it was read, so nothing has backed it meanwhile
}

// clearUnbacked returns the write that ends a confirmation's problem, if the revision does.
func clearUnbacked(r revision) []table.Write {
	if r.before.unbacked() && !r.after.unbacked() {
		return []table.Write{unbackedConfirmation.Clear(r.after.ID)}
	}
	return nil
}

// ReverseRequest takes a confirmation back.
type ReverseRequest struct {
	Note string `json:"note,omitempty" maxLength:"500" doc:"Why the money is thought not to have come."`
}

// reversing is such a request on its way to the writer.
type reversing struct {
	TransactionID string      `json:"transactionId"`
	Resolution    Resolution  `json:"resolution"`
	Act           audit.Entry `json:"act,omitzero"`
}

// Reverse says that a confirmation's money never came, and waits a moment for that. It is not done if the wait ran out.
func (s *Service) Reverse(ctx context.Context, by actor.Actor, id string, request ReverseRequest) (t Transaction, done bool, err error) {
	t, err = s.Transaction(ctx, by, id)
	if err != nil {
		return t, false, err
	}
	if t.unbacked() {
		act := audit.New(by, s.Now(), "transaction.reverse", t.ID, audit.Rupiah(t.Amount, request.Note))
		if err := s.writer.Submit(ctx, reverseCommand.For(t.ScopeID, reversing{t.ID, s.resolutionBy(by, request.Note), act})); err != nil {
			return t, false, err
		}
		s.writer.Await(ctx, func() bool { return !t.unbacked() }, &t)
	}
	if !t.reportedBy(PersonSource) || t.SameAs != "" {
		return t, false, ErrAlreadyUsed.Because("not_reversible", "a source has reported this money; only a confirmation that none has backed can be reversed")
	}
	return t, t.Outcome == Reversed, nil
}

// reverse is the writer's part.
func (s *Service) reverse(ctx context.Context, cmd writer.Command, asked reversing) error {
	t := Transaction{ID: asked.TransactionID}
	st, err := s.Scopes.Load(ctx, cmd.ScopeID, &t)
	if err != nil {
		return err
	}
	if !t.unbacked() {
		return s.Table.Commit(ctx, cmd.Done()...)
	}
	d := decision{revision: revision{t, t}, about: payments.Payment{ID: t.PaymentID}, act: asked.Act}
	if err := s.Table.Load(ctx, &d.about); err != nil {
		return err
	}
	d.after.Outcome, d.after.State, d.after.Retracted, d.after.ReportedAt = Reversed, RowFailed, true, s.Now()
	d.after.Reversal = &asked.Resolution
	return s.commit(ctx, st, []decision{d}, cmd.Done()...)
}
