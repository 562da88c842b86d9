package matching

import (
	"cmp"
	"slices"
	"strings"
	"time"

	"lunas/shared/platform/httpapi"
	"lunas/shared/platform/table"
)

// Outcome is what became of a transaction.
type Outcome string

// The outcomes.
const (
	Settled   Outcome = "settled"
	Late      Outcome = "late"
	Duplicate Outcome = "duplicate"
	Unmatched Outcome = "unmatched"
	Ignored   Outcome = "ignored"
	Refunded  Outcome = "refunded"
	Dismissed Outcome = "dismissed"
)

var outcomes = []Outcome{Settled, Late, Duplicate, Unmatched, Ignored, Refunded, Dismissed}

// Transaction is money that Lunas has seen. It is kept for good, which is what lets it settle only once (Q5).
type Transaction struct {
	table.Stored
	ID      string `json:"id"`
	ScopeID string `json:"scopeId"`
	Row            // as last reported, but always with a time
	// IssuedBefore counts the scope's payments when the row was first stored. It can settle no later one (Q4).
	IssuedBefore int64       `json:"issuedBefore"`
	FirstSeenAt  time.Time   `json:"firstSeenAt"`
	ReportedAt   time.Time   `json:"reportedAt"` // when Row was read
	Outcome      Outcome     `json:"outcome"`
	PaymentID    string      `json:"paymentId,omitempty"`
	Suffix       int64       `json:"suffix,omitzero"` // what it brought above the price of the payment that it settled
	Sources      []source    `json:"witnesses"`
	Resolution   *Resolution `json:"resolution,omitempty"`
	// SameAs makes this a second source's name for another transaction, and nothing in itself (Q5).
	SameAs string `json:"sameAs,omitempty"`
}

// Place implements table.Record.
func (t *Transaction) Place() table.Place {
	place := table.Place{Key: table.Key{PK: "transaction#" + t.ID, SK: "transaction"}}
	if t.SameAs == "" {
		listed := table.TimeKey(t.Time) + t.ID
		place.IndexA = table.Key{PK: transactionsPartition("", t.Outcome), SK: listed}
		place.IndexB = table.Key{PK: transactionsPartition(t.ScopeID, t.Outcome), SK: listed}
		place.IndexC = table.Key{PK: amountPartition(t.Amount), SK: listed}
	}
	return place
}

// counts reports whether it is stored, and is not another transaction's second name.
func (t *Transaction) counts() bool { return t.Exists() && t.SameAs == "" }

func amountPartition(amount int64) string { return "transactions-of#" + table.NumberKey(amount) }

// InInbox reports whether a row with this outcome waits for a person.
func (o Outcome) InInbox() bool { return o == Late || o == Duplicate || o == Unmatched }

func transactionsPartition(scopeID string, outcome Outcome) string {
	return "transactions#" + scopeID + "#" + string(outcome)
}

// TransactionView is a transaction as the API shows it.
type TransactionView struct {
	ID          string      `json:"id"`
	ScopeID     string      `json:"scopeId"`
	ProviderID  *string     `json:"providerId"`
	Amount      int64       `json:"amount"`
	Currency    string      `json:"currency"`
	Time        time.Time   `json:"time"`
	FirstSeenAt time.Time   `json:"firstSeenAt"`
	Status      string      `json:"status" doc:"In the provider's own spelling."`
	Issuer      *string     `json:"issuer"`
	PaymentID   *string     `json:"paymentId" doc:"The payment that it settled or, for a late or duplicate row, that it was meant for."`
	Outcome     Outcome     `json:"outcome" enum:"settled,late,duplicate,unmatched,ignored,refunded,dismissed"`
	Suffix      int64       `json:"suffix" doc:"What it brought above the price of the payment that it settled."`
	Sources     []string    `json:"sources" doc:"Those that reported it: feed, push, notification or statement."`
	Text        *string     `json:"text" doc:"The notification that reported it, or why it is in doubt."`
	Resolution  *Resolution `json:"resolution,omitempty" doc:"If a person settled or dismissed it."`
}

// View returns the transaction as the API shows it.
func (t *Transaction) View() TransactionView {
	sources := make([]string, len(t.Sources))
	for i, w := range t.Sources {
		sources[i], _, _ = strings.Cut(w.Source, "/")
	}
	return TransactionView{
		ID: t.ID, ScopeID: t.ScopeID, ProviderID: httpapi.OrNull(t.ProviderID), Amount: t.Amount, Currency: cmp.Or(t.Currency, "IDR"),
		Time: t.Time, FirstSeenAt: t.FirstSeenAt, Status: t.Status, Issuer: httpapi.OrNull(t.Issuer),
		PaymentID: httpapi.OrNull(t.PaymentID), Outcome: t.Outcome,
		Suffix: t.Suffix, Sources: slices.Compact(sources), Text: httpapi.OrNull(t.Text), Resolution: t.Resolution,
	}
}
