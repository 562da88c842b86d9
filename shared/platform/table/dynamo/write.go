package dynamo

import (
	"context"

	"github.com/aws/aws-sdk-go-v2/service/dynamodb"
	"github.com/aws/aws-sdk-go-v2/service/dynamodb/types"

	"lunas/shared/platform/table"
)

const returnHeld = types.ReturnValuesOnConditionCheckFailureAllOld

// write makes one request. A lone put or delete costs half of what it would in a transaction.
func (e *Engine) write(ctx context.Context, changes []table.Change, token string) (err error) {
	switch first := changes[0]; {
	case len(changes) == 1 && first.Action == table.ActionPut:
		expression, values := condition(first)
		_, err = e.client.PutItem(ctx, &dynamodb.PutItemInput{
			TableName: e.name, Item: encodeItem(first.Item),
			ConditionExpression: expression, ExpressionAttributeValues: values, ReturnValuesOnConditionCheckFailure: returnHeld,
		})
	case len(changes) == 1 && first.Action == table.ActionDelete:
		expression, values := condition(first)
		_, err = e.client.DeleteItem(ctx, &dynamodb.DeleteItemInput{
			TableName: e.name, Key: encodeKey(first.Item.Key),
			ConditionExpression: expression, ExpressionAttributeValues: values, ReturnValuesOnConditionCheckFailure: returnHeld,
		})
	default:
		parts := make([]types.TransactWriteItem, len(changes))
		for i, change := range changes {
			parts[i] = e.transactionPart(change)
		}
		_, err = e.client.TransactWriteItems(ctx, &dynamodb.TransactWriteItemsInput{TransactItems: parts, ClientRequestToken: &token})
	}
	return err
}

func (e *Engine) transactionPart(change table.Change) types.TransactWriteItem {
	expression, values := condition(change)
	switch change.Action {
	case table.ActionPut:
		return types.TransactWriteItem{Put: &types.Put{
			TableName: e.name, Item: encodeItem(change.Item),
			ConditionExpression: expression, ExpressionAttributeValues: values, ReturnValuesOnConditionCheckFailure: returnHeld,
		}}
	case table.ActionDelete:
		return types.TransactWriteItem{Delete: &types.Delete{
			TableName: e.name, Key: encodeKey(change.Item.Key),
			ConditionExpression: expression, ExpressionAttributeValues: values, ReturnValuesOnConditionCheckFailure: returnHeld,
		}}
	default:
		return types.TransactWriteItem{ConditionCheck: &types.ConditionCheck{
			TableName: e.name, Key: encodeKey(change.Item.Key),
			ConditionExpression: expression, ExpressionAttributeValues: values, ReturnValuesOnConditionCheckFailure: returnHeld,
		}}
	}
}

// condition names attributes directly, as none of these is a word that DynamoDB reserves.
func condition(change table.Change) (expression *string, values attributes) {
	absent := "attribute_not_exists(" + indexes[table.Main].pk + ")"
	switch change.Condition {
	case table.Absent:
		return &absent, nil
	case table.AtVersion:
		return new(versionAttribute + " = :version"), attributes{":version": text(change.Version)}
	case table.AbsentOrLapsed:
		lapsed := absent + " OR " + lapsesAtAttribute + " <= :now"
		values = attributes{":now": number(change.Now.UnixMilli())}
		if !change.LatestEnd.IsZero() {
			lapsed += " OR " + lapsesAtAttribute + " > :latestEnd"
			values[":latestEnd"] = number(change.LatestEnd.UnixMilli())
		}
		return &lapsed, values
	default:
		return nil, nil
	}
}
