package webhooks

import (
	"strings"

	"github.com/danielgtaylor/huma/v2"
)

// testEvent is sent only when an admin asks for it.
const testEvent = "webhook.test"

// EventType names what happened.
type EventType string

// Schema implements huma.SchemaProvider, so that a request which names any other type is INVALID.
func (EventType) Schema(huma.Registry) *huma.Schema {
	return &huma.Schema{Type: huma.TypeString, Enum: []any{
		"invoice.paid", "invoice.expired", "invoice.cancelled",
		"payment.paid", "payment.expired", "payment.cancelled", "payment.failed",
		"transaction.late", "transaction.duplicate", "transaction.unmatched", "transaction.refunded", "transaction.reversed",
		"feed.failing", "feed.recovered",
		"points.deducted", "points.returned", "points.voided", "points.discrepancy",
		"refund.done", "refund.failed",
		"wallet.credited", "wallet.debited",
		"order.active", "order.code_received", "order.completed", "order.cancelled", "order.expired", "order.failed",
		"provider.failing",
		testEvent,
	}}
}

// scoped reports whether events of the type belong to a store.
func (t EventType) scoped() bool {
	family, _, _ := strings.Cut(string(t), ".")
	return family == "invoice" || family == "payment" || family == "transaction" || family == "feed" || family == "wallet" || family == "refund"
}
