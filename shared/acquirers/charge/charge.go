// Package charge is a payment's counterpart at an acquirer, and the part of the method that
// requests need. It calls no upstream: it leaves that to a job, which package acquirers does.
package charge

import (
	"time"

	"lunas/shared/platform/jobs"
	"lunas/shared/platform/table"
	"lunas/shared/writer"
)

// Job follows a charge until the acquirer can say nothing more of it. Its subject is the payment.
var Job = jobs.Kind{Name: "acquirer-charge", Queue: writer.JobQueue}

// Charge is what Lunas has asked an acquirer for, on behalf of one payment.
type Charge struct {
	table.Stored
	PaymentID string `json:"paymentId"`
	// SentAt, Reference and ValidUntil are stored before the first call, so that every repeat is the same request (A1).
	SentAt     time.Time `json:"sentAt,omitzero"`
	Reference  string    `json:"reference,omitempty"`
	ValidUntil time.Time `json:"validUntil,omitzero"`
	// AcquirerReference is stored with the code.
	AcquirerReference string    `json:"acquirerReference,omitempty"`
	CancelAskedAt     time.Time `json:"cancelAskedAt,omitzero"`
	// DoubtSince is set while a person is told that the acquirer gives no clear answer.
	DoubtSince time.Time `json:"doubtSince,omitzero"`
}

// Place implements table.Record.
func (c *Charge) Place() table.Place {
	return table.Place{Key: table.Key{PK: "charge#" + c.PaymentID, SK: "charge"}}
}
