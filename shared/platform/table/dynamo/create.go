package dynamo

import (
	"context"
	"errors"
	"fmt"
	"time"

	"github.com/aws/aws-sdk-go-v2/service/dynamodb"
	"github.com/aws/aws-sdk-go-v2/service/dynamodb/types"

	"lunas/shared/platform/table"
)

const createTimeout = time.Minute

// Create makes the table, unless it is there: in an emulator, or for a restore. A stack has its own from the template.
func (e *Engine) Create(ctx context.Context) error {
	ctx, cancel := context.WithTimeout(ctx, createTimeout)
	defer cancel()
	input := &dynamodb.CreateTableInput{
		TableName: e.name, BillingMode: types.BillingModePayPerRequest, KeySchema: indexes[table.Main].schema(),
	}
	for _, index := range indexes {
		input.AttributeDefinitions = append(input.AttributeDefinitions,
			types.AttributeDefinition{AttributeName: &index.pk, AttributeType: types.ScalarAttributeTypeS},
			types.AttributeDefinition{AttributeName: &index.sk, AttributeType: types.ScalarAttributeTypeS})
		if index.name != "" {
			input.GlobalSecondaryIndexes = append(input.GlobalSecondaryIndexes, types.GlobalSecondaryIndex{
				IndexName: &index.name, KeySchema: index.schema(), Projection: &types.Projection{ProjectionType: types.ProjectionTypeAll},
			})
		}
	}
	_, err := e.client.CreateTable(ctx, input)
	if _, exists := errors.AsType[*types.ResourceInUseException](err); err == nil || exists {
		err = dynamodb.NewTableExistsWaiter(e.client).Wait(ctx, &dynamodb.DescribeTableInput{TableName: e.name}, createTimeout,
			func(o *dynamodb.TableExistsWaiterOptions) { o.MinDelay, o.MaxDelay = maxPause, time.Second })
	}
	if err != nil {
		return fmt.Errorf("create table %s: %w", *e.name, err)
	}
	return nil
}

func (i index) schema() []types.KeySchemaElement {
	return []types.KeySchemaElement{
		{AttributeName: &i.pk, KeyType: types.KeyTypeHash},
		{AttributeName: &i.sk, KeyType: types.KeyTypeRange},
	}
}
