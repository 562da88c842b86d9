package inbox

import (
	"context"
	"errors"
	"maps"
	"slices"

	"lunas/shared/matching/transaction"
	"lunas/shared/payments"
	"lunas/shared/platform/actor"
	"lunas/shared/platform/reject"
	"lunas/shared/platform/table"
	"lunas/shared/writer"
)

// rowsPerCommand keeps a command, with a note for each row, within a queue's limit.
const rowsPerCommand = 25

// ResolveManyRequest calls rows counter sales, or dismisses them.
type ResolveManyRequest struct {
	IDs     []string `json:"ids" minItems:"1" maxItems:"200" doc:"The transactions."`
	Sale    bool     `json:"sale,omitempty" doc:"Sales at the counter, which count as takings."`
	Dismiss bool     `json:"dismiss,omitempty" doc:"Close them without a payment or a sale."`
	Note    string   `json:"note,omitempty" maxLength:"500" doc:"Kept with each transaction."`
}

// ResolvedMany says what became of each row. One that is rejected does not hold back the others.
type ResolvedMany struct {
	Items    []transaction.TransactionView `json:"items" doc:"The rows that are resolved as asked."`
	Rejected []RejectedRow                 `json:"rejected" doc:"The transactions that were left as they were, and why."`
	Waiting  []string                      `json:"waiting" doc:"The ids of rows that will be resolved in a moment."`
}

// RejectedRow is a row that cannot be resolved as asked.
type RejectedRow struct {
	ID      string            `json:"id" doc:"The transaction's id."`
	Code    string            `json:"code" example:"ALREADY_USED" doc:"The kind of error."`
	Message string            `json:"message" doc:"Names the cause, in English."`
	Reason  string            `json:"reason" doc:"Tells apart the causes that share a code."`
	Values  map[string]string `json:"values,omitempty" doc:"The figures and names that the message holds."`
}

// ResolveMany is Resolve for many rows, of any scopes, that pay no payment.
func (s *Service) ResolveMany(ctx context.Context, by actor.Actor, many ResolveManyRequest) (ResolvedMany, error) {
	if !exactlyOne(many.Sale, many.Dismiss) {
		return ResolvedMany{}, reject.Field("sale", "sale_or_dismiss", "give either sale: true or dismiss: true")
	}
	request := ResolveRequest{Sale: many.Sale, Dismiss: many.Dismiss, Note: many.Note}
	rows, records := transactionsNamed(many.IDs)
	if err := s.Table.Load(ctx, records...); err != nil {
		return ResolvedMany{}, err
	}
	open := func(t *transaction.Transaction) bool {
		return t.VisibleTo(by) && request.rejection(*t, payments.Payment{}, transaction.Transaction{}) == nil
	}

	asked := map[string][]resolving{} // by scope
	for _, t := range rows {
		if open(t) {
			asked[t.ScopeID] = append(asked[t.ScopeID], s.resolving(by, *t, request))
		}
	}
	for _, scopeID := range slices.Sorted(maps.Keys(asked)) {
		for some := range slices.Chunk(asked[scopeID], rowsPerCommand) {
			if err := s.writer.Submit(ctx, resolveManyCommand.For(scopeID, some)); err != nil {
				return ResolvedMany{}, err
			}
		}
	}
	s.writer.Await(ctx, func() bool { return !slices.ContainsFunc(rows, open) }, records...)

	result := ResolvedMany{Items: []transaction.TransactionView{}, Rejected: []RejectedRow{}, Waiting: []string{}}
	for _, t := range rows {
		why, rejected := errors.AsType[*reject.Error](request.rejection(*t, payments.Payment{}, transaction.Transaction{}))
		switch {
		case !t.VisibleTo(by):
			result.reject(t.ID, reject.Missing("transaction", t.ID))
		case request.doneIn(*t):
			result.Items = append(result.Items, t.View())
		case rejected:
			result.reject(t.ID, why)
		default:
			result.Waiting = append(result.Waiting, t.ID)
		}
	}
	return result, nil
}

func (r *ResolvedMany) reject(id string, why *reject.Error) {
	r.Rejected = append(r.Rejected, RejectedRow{id, string(why.Code), why.Message, why.Reason, why.Values})
}

// transactionsNamed returns a transaction for each distinct id, ready to be loaded.
func transactionsNamed(ids []string) (rows []*transaction.Transaction, records []table.Record) {
	for i, id := range ids {
		if !slices.Contains(ids[:i], id) {
			t := &transaction.Transaction{ID: id}
			rows, records = append(rows, t), append(records, t)
		}
	}
	return rows, records
}

// resolveMany is the writer's part.
func (s *Service) resolveMany(ctx context.Context, cmd writer.Command, asked []resolving) error {
	rows, records := make([]transaction.Transaction, len(asked)), make([]table.Record, len(asked))
	for i, r := range asked {
		rows[i].ID, records[i] = r.TransactionID, &rows[i]
	}
	st, err := s.scopes.Load(ctx, cmd.ScopeID, records...)
	if err != nil {
		return err
	}
	var decisions []transaction.Decision
	for i, r := range asked {
		if rows[i].ScopeID == cmd.ScopeID { // unless it has been moved
			decisions = append(decisions, r.decide(rows[i], payments.Payment{}, transaction.Transaction{}, s.Now())...)
		}
	}
	return s.matching.Commit(ctx, st, decisions, cmd.Done()...)
}
