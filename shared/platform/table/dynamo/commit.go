package dynamo

import (
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"slices"

	"github.com/aws/aws-sdk-go-v2/aws"
	"github.com/aws/aws-sdk-go-v2/service/dynamodb/types"
	"github.com/cenkalti/backoff/v5"

	"lunas/shared/platform/table"
)

const conditionFailed = "ConditionalCheckFailed"

var errThrottled = errors.New("DynamoDB throttled the transaction")

// Commit implements table.Engine. Once a try has gone unanswered, only success
// decides the outcome: a later failed condition may be the work of that very try.
func (e *Engine) Commit(ctx context.Context, changes []table.Change) error {
	changes = slices.DeleteFunc(slices.Clone(changes), func(c table.Change) bool {
		return c.Action == table.ActionCheck && c.Condition == table.Unconditional // which DynamoDB cannot express
	})
	if len(changes) == 0 {
		return nil
	}
	var (
		token      string
		unanswered error
	)
	_, err := persist(ctx, func(ctx context.Context) (struct{}, error) {
		if unanswered == nil { // otherwise the old token lets DynamoDB recognise the resend
			token = rand.Text()
		}
		err := e.write(ctx, changes, token)
		if rejected(err) {
			return struct{}{}, e.explain(ctx, changes, err)
		}
		unanswered = err
		return struct{}{}, err
	})
	if unanswered != nil && table.Lost(err) {
		return fmt.Errorf("the outcome is unknown: a resend was not applied (%s), but this try may have been: %w", err.Error(), unanswered)
	}
	return err
}

// explain turns DynamoDB's rejection into the table's terms. It returns nil if
// the condition failed only because the write had been applied already.
func (e *Engine) explain(ctx context.Context, changes []table.Change, rejection error) error {
	reasons := reasonsFor(rejection)
	if len(reasons) != len(changes) {
		return rejection
	}
	failed := map[table.Key]attributes{}
	var again error
	for i, reason := range reasons {
		switch aws.ToString(reason.Code) {
		case "None", "":
		case conditionFailed:
			failed[changes[i].Item.Key] = reason.Item
		case "TransactionConflict":
			again = table.ErrBusy
		case "ThrottlingError", "ProvisionedThroughputExceeded":
			again = errThrottled
		default:
			return rejection
		}
	}
	switch {
	case again != nil: // that item's condition was not tested, and a FailedCondition must name every one that fails
		return again
	case len(failed) == 0:
		return rejection
	}
	held, err := e.held(ctx, failed)
	if err != nil {
		return err
	}
	return judge(changes, held)
}

// reasonsFor gives a lone write's rejection the form of a transaction's.
func reasonsFor(rejection error) []types.CancellationReason {
	if cancelled, ok := errors.AsType[*types.TransactionCanceledException](rejection); ok {
		return cancelled.CancellationReasons
	}
	if failure, ok := errors.AsType[*types.ConditionalCheckFailedException](rejection); ok {
		return []types.CancellationReason{{Code: new(conditionFailed), Item: failure.Item}}
	}
	if _, ok := errors.AsType[*types.TransactionConflictException](rejection); ok {
		return []types.CancellationReason{{Code: new("TransactionConflict")}}
	}
	return nil
}

// held decodes the items that came with a rejection, and reads those that did
// not: DynamoDB leaves out only what is absent, but an emulator may leave out all.
func (e *Engine) held(ctx context.Context, failed map[table.Key]attributes) (map[table.Key]*table.Item, error) {
	held := make(map[table.Key]*table.Item, len(failed))
	var missing []table.Key
	for key, attributes := range failed {
		if len(attributes) == 0 {
			held[key], missing = nil, append(missing, key)
			continue
		}
		item, err := decodeItem(attributes)
		if err != nil {
			return nil, err
		}
		held[key] = &item
	}
	found, err := e.Get(ctx, missing)
	for key, item := range found {
		held[key] = &item
	}
	return held, err
}

func judge(changes []table.Change, held map[table.Key]*table.Item) error {
	verdict := backoff.Permanent(&table.FailedCondition{Held: held})
	for _, change := range changes {
		item, failed := held[change.Item.Key]
		switch {
		case item != nil && change.Action == table.ActionPut && item.Version == change.Item.Version:
			return nil
		case failed && item == nil && change.Condition != table.AtVersion:
			verdict = table.ErrBusy // what stood in the way has gone since, so try again
		}
	}
	return verdict
}
