package main

import (
	"context"
	"errors"
	"fmt"
	"os"
	"time"

	"github.com/aws/aws-sdk-go-v2/aws"
	"github.com/aws/aws-sdk-go-v2/config"
	"github.com/aws/aws-sdk-go-v2/service/secretsmanager"
	"github.com/aws/aws-sdk-go-v2/service/secretsmanager/types"

	"lunas/shared/app/backup"
	"lunas/shared/app/local"
	"lunas/shared/platform/clock"
	"lunas/shared/platform/table/dynamo"
)

// awsFlags say which AWS a command acts on. Credentials are found as the AWS CLI finds them.
type awsFlags struct {
	Region      string `default:"ap-southeast-3" env:"AWS_REGION" help:"The region on AWS (${default})."`
	AWSEndpoint string `name:"aws-endpoint" placeholder:"URL" help:"Act on this LocalStack or moto instead."`
}

func (f awsFlags) config(ctx context.Context) (aws.Config, error) {
	if f.AWSEndpoint != "" {
		emulator, _ := local.Location{AWSEndpoint: f.AWSEndpoint}.Emulator()
		return emulator, nil
	}
	return config.LoadDefaultConfig(ctx, config.WithRegion(f.Region))
}

type restoreCommand struct {
	File  string `arg:"" help:"A file that lunas backup wrote, or a daily backup."`
	Data  string `placeholder:"DIR" help:"The empty directory to fill. With --table it gets only the secret."`
	Table string `placeholder:"NAME" help:"The empty DynamoDB table to fill. It is created if need be."`
	awsFlags
}

func (restoreCommand) Help() string {
	return `The whole backup is checked first, and nothing is ever replaced. With --table and no --data, the secret
goes into Secrets Manager, as NAME-secret.

Examples:

	lunas restore lunas-2026-03-13.zip --data /var/lib/lunas
	lunas restore lunas-2026-03-13.zip --table lunas-prod-moved`
}

func (c restoreCommand) Validate() error {
	if c.Data == "" && c.Table == "" {
		return errors.New("say where to restore to, with --data or --table")
	}
	if c.AWSEndpoint != "" && c.Table == "" {
		return errors.New("--aws-endpoint needs --table")
	}
	return nil
}

func (c restoreCommand) Run(ctx context.Context) error {
	from, err := backup.Open(c.File)
	if err != nil {
		return err
	}
	defer from.Close()
	if c.Table == "" {
		err = local.RestoreDirectory(ctx, from, c.Data)
	} else {
		err = c.intoTable(ctx, from)
	}
	if err != nil {
		return err
	}
	fmt.Printf("Restored the backup of %s WIB. Items: %d.\n", from.TakenAt.In(clock.Jakarta).Format(time.DateTime), from.Items)
	fmt.Println(`If Lunas has run since then, follow "After a restore" in docs/backups.md before tills and shops come back.`)
	return nil
}

func (c restoreCommand) intoTable(ctx context.Context, from *backup.Backup) error {
	account, err := c.config(ctx)
	if err != nil {
		return err
	}
	if from.Sandbox && account.BaseEndpoint == nil {
		return errors.New("this backup is a sandbox's, and its payments are not real; a table on AWS takes only real money")
	}
	if c.Data != "" {
		if err := local.CheckEmpty(c.Data); err != nil {
			return err
		}
		if err := c.fill(ctx, from, account); err != nil {
			return err
		}
		return local.WriteSecret(c.Data, from.Secret)
	}
	// The secret goes first, since that step can be repeated and a finished table cannot be filled again.
	arn, err := storeSecret(ctx, secretsmanager.NewFromConfig(account), c.Table+"-secret", from.Secret)
	if err != nil {
		return err
	}
	if err := c.fill(ctx, from, account); err != nil {
		return err
	}
	fmt.Printf("Deploy with the parameters RestoredTable=%s RestoredSecret=%s\n", c.Table, arn)
	return nil
}

func (c restoreCommand) fill(ctx context.Context, from *backup.Backup, account aws.Config) error {
	engine := dynamo.New(account, c.Table)
	if err := local.RestoreTable(ctx, from, engine); err != nil {
		return err
	}
	// The data is whole by now, so this must not read as a failed restore.
	if err := engine.Protect(ctx); err != nil {
		fmt.Fprintf(os.Stderr, "Turn on the table's point-in-time recovery and its TTL (on deleteAt) yourself: %v\n", err)
	}
	return nil
}

// storeSecret creates a secret, or finds that an earlier run has.
func storeSecret(ctx context.Context, client *secretsmanager.Client, name, text string) (arn string, err error) {
	created, err := client.CreateSecret(ctx, &secretsmanager.CreateSecretInput{Name: &name, SecretString: &text})
	if err == nil {
		return aws.ToString(created.ARN), nil
	}
	if _, taken := errors.AsType[*types.ResourceExistsException](err); !taken {
		return "", fmt.Errorf("create the secret %s: %w", name, err)
	}
	stored, err := client.GetSecretValue(ctx, &secretsmanager.GetSecretValueInput{SecretId: &name})
	if err != nil {
		return "", fmt.Errorf("read the secret %s: %w", name, err)
	}
	if aws.ToString(stored.SecretString) != text {
		return "", fmt.Errorf("the secret %s holds another value, and a restore replaces nothing; name another table", name)
	}
	return aws.ToString(stored.ARN), nil
}
