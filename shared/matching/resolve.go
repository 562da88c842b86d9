package matching

import (
	"context"
	"time"

	"lunas/shared/payments"
	"lunas/shared/platform/actor"
	"lunas/shared/platform/reject"
	"lunas/shared/platform/table"
	"lunas/shared/writer"
)

// The rejections of a resolution.
const (
	ErrAlreadyUsed reject.Code = "ALREADY_USED"
	ErrUnderpaid   reject.Code = "UNDERPAID"
)

// ResolveRequest either names a payment or dismisses the row.
type ResolveRequest struct {
	PaymentID   string `json:"paymentId,omitempty" maxLength:"64" doc:"A PENDING, EXPIRED or CANCELLED payment of the row's scope."`
	AcceptShort bool   `json:"acceptShort,omitempty" doc:"Accept less than the payment's requestedAmount."`
	Dismiss     bool   `json:"dismiss,omitempty"`
	Note        string `json:"note,omitempty" maxLength:"500"`
}

// Resolution says who settled or dismissed a row by hand, and why.
type Resolution struct {
	KeyID   string    `json:"keyId"`
	KeyName string    `json:"keyName"`
	Note    string    `json:"note"`
	At      time.Time `json:"at"`
}

// resolving is a resolution on its way to the writer.
type resolving struct {
	TransactionID string         `json:"transactionId"`
	Request       ResolveRequest `json:"request"`
	Resolution    Resolution     `json:"resolution"`
}

// doneIn reports whether the row has been resolved as asked.
func (r ResolveRequest) doneIn(t Transaction) bool {
	if r.Dismiss {
		return t.Outcome == Dismissed
	}
	return t.Outcome == Settled && t.Resolution != nil && t.PaymentID == r.PaymentID
}

// rejection is why the row cannot be resolved as asked, or nil. The route and the writer both go by it.
func (r ResolveRequest) rejection(t Transaction, p payments.Payment) error {
	switch {
	case !t.Outcome.InInbox():
		return ErrAlreadyUsed.Because("not_in_inbox", "the transaction is {outcome}; only a late, duplicate or unmatched one can be resolved", t.Outcome)
	case r.Dismiss:
		return nil
	case !p.Exists():
		return reject.Missing("payment", r.PaymentID)
	case p.ScopeID != t.ScopeID:
		return reject.Field("paymentId", "payment_of_other_scope", "the payment belongs to scope {paymentScopeId}, and the money came to {scopeId}", p.ScopeID, t.ScopeID)
	case p.Status == payments.Paid && p.TransactionID != t.ID: // if it is this row's, the commit is only half visible yet
		return payments.ErrAlreadyPaid.Because("paid_by_other", "payment {paymentId} has been paid by {transactionId}", p.ID, p.TransactionID)
	case p.Status == payments.Creating || p.Status == payments.Failed:
		return reject.Field("paymentId", "no_total", "the payment is {status}, and has no total to pay", p.Status)
	case t.Amount < p.Amount && !r.AcceptShort:
		return ErrUnderpaid.Because("underpaid", "{amount} is less than the {price} requested; send acceptShort to accept it", t.Amount, p.Amount)
	case t.Amount == 0:
		return ErrUnderpaid.Because("no_amount", "the transaction has no amount")
	default:
		return nil
	}
}

// Resolve does with a row of the inbox what a person asks, and waits a moment for that. It is not done if the wait ran out.
func (s *Service) Resolve(ctx context.Context, by actor.Actor, id string, request ResolveRequest) (t Transaction, done bool, err error) {
	if request.Dismiss == (request.PaymentID != "") {
		return t, false, reject.Field("paymentId", "one_resolution", "give either a paymentId or dismiss: true")
	}
	t, err = s.Transaction(ctx, by, id)
	if err != nil {
		return t, false, err
	}
	p := payments.Payment{ID: request.PaymentID}
	if err := s.Table.Load(ctx, &p); err != nil {
		return t, false, err
	}

	decided := func() bool { return request.rejection(t, p) != nil }
	if !decided() {
		resolution := Resolution{KeyID: by.KeyID, KeyName: by.Name, Note: request.Note, At: s.Now()}
		if err := s.writer.Submit(ctx, resolveCommand.For(t.ScopeID, resolving{t.ID, request, resolution})); err != nil {
			return t, false, err
		}
		s.writer.Await(ctx, decided, &t, &p)
	}
	if request.doneIn(t) {
		return t, true, nil
	}
	return t, false, request.rejection(t, p)
}

// resolve is the writer's part.
func (s *Service) resolve(ctx context.Context, cmd writer.Command, asked resolving) error {
	t, p := Transaction{ID: asked.TransactionID}, payments.Payment{ID: asked.Request.PaymentID}
	st, err := s.Scopes.Load(ctx, cmd.ScopeID, &t, &p)
	if err != nil {
		return err
	}
	if asked.Request.rejection(t, p) != nil {
		return s.Table.Commit(ctx, cmd.Done()...)
	}
	d := decision{revision: revision{t, t}}
	d.after.Resolution = &asked.Resolution
	if asked.Request.Dismiss {
		d.after.Outcome = Dismissed
	} else {
		d.settle(p, s.Now())
		if !d.payment.Moved() {
			return table.ErrBusy // this row has paid it, in a commit that is half visible
		}
	}
	return s.commit(ctx, st, []decision{d}, cmd.Done()...)
}
