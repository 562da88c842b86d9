package dynamo

import (
	"context"
	"errors"
	"math"
	"slices"

	"github.com/aws/aws-sdk-go-v2/service/dynamodb"
	"github.com/aws/aws-sdk-go-v2/service/dynamodb/types"

	"lunas/shared/platform/table"
)

const maxBatchKeys = 100

var errUnprocessed = errors.New("DynamoDB left some keys unread")

// Get implements table.Engine.
func (e *Engine) Get(ctx context.Context, keys []table.Key) (map[table.Key]table.Item, error) {
	found := make(map[table.Key]table.Item, len(keys))
	for batch := range slices.Chunk(keys, maxBatchKeys) {
		encoded, err := e.getBatch(ctx, batch)
		if err != nil {
			return nil, err
		}
		for _, attributes := range encoded {
			item, err := decodeItem(attributes)
			if err != nil {
				return nil, err
			}
			found[item.Key] = item
		}
	}
	return found, nil
}

func (e *Engine) getOne(ctx context.Context, key table.Key) ([]attributes, error) {
	return persist(ctx, func(ctx context.Context) ([]attributes, error) {
		out, err := e.client.GetItem(ctx, &dynamodb.GetItemInput{TableName: e.name, Key: encodeKey(key), ConsistentRead: new(true)})
		if err != nil || len(out.Item) == 0 {
			return nil, err
		}
		return []attributes{out.Item}, nil
	})
}

func (e *Engine) getBatch(ctx context.Context, keys []table.Key) (found []attributes, err error) {
	if len(keys) == 1 {
		return e.getOne(ctx, keys[0])
	}
	unread := make([]attributes, len(keys))
	for i, key := range keys {
		unread[i] = encodeKey(key)
	}
	return persist(ctx, func(ctx context.Context) ([]attributes, error) {
		out, err := e.client.BatchGetItem(ctx, &dynamodb.BatchGetItemInput{
			RequestItems: map[string]types.KeysAndAttributes{*e.name: {Keys: unread, ConsistentRead: new(true)}},
		})
		if err != nil {
			return nil, err
		}
		found = append(found, out.Responses[*e.name]...)
		unread = out.UnprocessedKeys[*e.name].Keys
		if len(unread) > 0 {
			return nil, errUnprocessed
		}
		return found, nil
	})
}

// Query implements table.Engine.
func (e *Engine) Query(ctx context.Context, r table.Range) (items []table.Item, err error) {
	input := e.queryInput(r)
	for {
		input.Limit = new(int32(min(r.Limit-len(items), math.MaxInt32)))
		page, err := persist(ctx, func(ctx context.Context) (*dynamodb.QueryOutput, error) {
			return e.client.Query(ctx, input)
		})
		if err != nil {
			return nil, err
		}
		for _, attributes := range page.Items {
			item, err := decodeItem(attributes)
			if err != nil {
				return nil, err
			}
			items = append(items, item)
		}
		// A page that is short, or even empty, does not end the range.
		if len(items) >= r.Limit || len(page.LastEvaluatedKey) == 0 {
			return items, nil
		}
		input.ExclusiveStartKey = page.LastEvaluatedKey
	}
}

func (e *Engine) queryInput(r table.Range) *dynamodb.QueryInput {
	index := indexes[r.Index]
	condition, values := index.pk+" = :pk", attributes{":pk": text(r.PK)}
	switch {
	case r.From != "" && r.To != "":
		condition += " AND " + index.sk + " BETWEEN :from AND :to"
		values[":from"], values[":to"] = text(r.From), text(r.To)
	case r.From != "":
		condition += " AND " + index.sk + " >= :from"
		values[":from"] = text(r.From)
	case r.To != "":
		condition += " AND " + index.sk + " <= :to"
		values[":to"] = text(r.To)
	}
	input := &dynamodb.QueryInput{
		TableName:                 e.name,
		KeyConditionExpression:    &condition,
		ExpressionAttributeValues: values,
		ScanIndexForward:          new(!r.Descending),
	}
	if r.Index == table.Main {
		input.ConsistentRead = new(true)
	} else {
		input.IndexName = &index.name
	}
	return input
}
