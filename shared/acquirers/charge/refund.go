package charge

import (
	"time"

	"lunas/shared/platform/jobs"
	"lunas/shared/platform/table"
	"lunas/shared/writer"
)

// RefundJob asks the acquirer for a refund until it has answered. Its subject is the refund.
var RefundJob = jobs.Kind{Name: "acquirer-refund", Queue: writer.JobQueue}

// RefundCall exists for as long as a refund waits for the acquirer's answer.
type RefundCall struct {
	table.Stored
	ScopeID  string `json:"scopeId"`
	RefundID string `json:"refundId"`
	// PaymentID has the charge that the money came by, whatever a person has since applied it to.
	PaymentID string `json:"paymentId"`
	// SentAt is stored before the first call (A1).
	SentAt time.Time `json:"sentAt,omitzero"`
}

// Place implements table.Record.
func (r *RefundCall) Place() table.Place {
	return table.Place{Key: table.Key{PK: refundCalls(r.ScopeID), SK: r.RefundID}}
}

func refundCalls(scopeID string) string { return "acquirer-refunds#" + scopeID }
