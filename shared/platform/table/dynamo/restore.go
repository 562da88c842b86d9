package dynamo

import (
	"context"
	"errors"
	"fmt"

	"github.com/aws/aws-sdk-go-v2/aws"
	"github.com/aws/aws-sdk-go-v2/aws/retry"
	"github.com/aws/aws-sdk-go-v2/service/dynamodb"
	"github.com/aws/aws-sdk-go-v2/service/dynamodb/types"
)

// Empty reports whether the table holds no item.
func (e *Engine) Empty(ctx context.Context) (bool, error) {
	page, err := e.client.Scan(ctx, &dynamodb.ScanInput{TableName: e.name, Limit: aws.Int32(1), ConsistentRead: aws.Bool(true)})
	if err != nil {
		return false, fmt.Errorf("read table %s: %w", *e.name, err)
	}
	return len(page.Items) == 0 && page.LastEvaluatedKey == nil, nil
}

// Protect gives a table that Create made the TTL and the point-in-time recovery of the template's own.
func (e *Engine) Protect(ctx context.Context) error {
	// A new table's backups take some seconds to become available.
	patient := func(o *dynamodb.Options) {
		o.Retryer = retry.AddWithMaxAttempts(retry.AddWithErrorCodes(retry.NewStandard(), "ContinuousBackupsUnavailableException"), 10)
	}
	_, err := e.client.UpdateContinuousBackups(ctx, &dynamodb.UpdateContinuousBackupsInput{
		TableName: e.name, PointInTimeRecoverySpecification: &types.PointInTimeRecoverySpecification{PointInTimeRecoveryEnabled: aws.Bool(true)},
	}, patient)
	if err := errors.Join(err, e.enableTTL(ctx)); err != nil {
		return fmt.Errorf("turn on recovery and TTL for table %s: %w", *e.name, err)
	}
	return nil
}

// enableTTL looks first, because DynamoDB refuses to enable it twice.
func (e *Engine) enableTTL(ctx context.Context) error {
	ttl, err := e.client.DescribeTimeToLive(ctx, &dynamodb.DescribeTimeToLiveInput{TableName: e.name})
	if err != nil || (ttl.TimeToLiveDescription != nil && ttl.TimeToLiveDescription.TimeToLiveStatus != types.TimeToLiveStatusDisabled) {
		return err
	}
	_, err = e.client.UpdateTimeToLive(ctx, &dynamodb.UpdateTimeToLiveInput{
		TableName: e.name, TimeToLiveSpecification: &types.TimeToLiveSpecification{AttributeName: aws.String("deleteAt"), Enabled: aws.Bool(true)},
	})
	return err
}
