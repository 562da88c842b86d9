package table

import "context"

// Refusal is the former name of FailedCondition.
type Refusal = FailedCondition

// Patience is the former name of RetryPolicy.
type Patience = RetryPolicy

// RefuseIfUnchanged is the former name of Confirm.
func (t *Table) RefuseIfUnchanged(ctx context.Context, record Record, rejection error) error {
	return t.Confirm(ctx, rejection, record)
}
