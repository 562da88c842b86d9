package function

import (
	"context"
	"fmt"
	"os"
	"strings"

	"github.com/aws/aws-sdk-go-v2/aws"
	"github.com/aws/aws-sdk-go-v2/credentials"
	"github.com/aws/aws-sdk-go-v2/service/secretsmanager"
	"golang.org/x/sync/errgroup"
)

// stack is where template.yaml has put a function's storage.
type stack struct {
	Table          string `env:"TABLE,notEmpty"`
	QueueURLPrefix string `env:"QUEUE_URL_PREFIX,notEmpty"`
	Secret         string `env:"SECRET"`
}

// awsFromEnvironment is what the SDK's config package would find on Lambda, without
// the start-up of the four sign-in clients that it links.
func awsFromEnvironment() aws.Config {
	config := aws.Config{
		Region:      os.Getenv("AWS_REGION"),
		Credentials: credentials.NewStaticCredentialsProvider(os.Getenv("AWS_ACCESS_KEY_ID"), os.Getenv("AWS_SECRET_ACCESS_KEY"), os.Getenv("AWS_SESSION_TOKEN")),
	}
	if emulator := os.Getenv("AWS_ENDPOINT_URL"); emulator != "" {
		config.BaseEndpoint = &emulator
	}
	return config
}

// fetchSecrets sets each empty LUNAS_X to the secret that LUNAS_X_ARN names. The template keeps
// secrets out of the environment, which anyone who may list functions can read.
func fetchSecrets(ctx context.Context, client *secretsmanager.Client, variables map[string]string) error {
	var (
		fetching errgroup.Group
		fetched  = map[string]*string{}
	)
	for variable, arn := range variables {
		name, isARN := strings.CutSuffix(variable, "_ARN")
		if !isARN || !strings.HasPrefix(name, "LUNAS_") || arn == "" || variables[name] != "" {
			continue
		}
		text := new(string)
		fetched[name] = text
		fetching.Go(func() (err error) {
			*text, err = fetchSecret(ctx, client, arn)
			return err
		})
	}
	if err := fetching.Wait(); err != nil {
		return err
	}
	for name, text := range fetched {
		variables[name] = *text
	}
	return nil
}

func fetchSecret(ctx context.Context, client *secretsmanager.Client, arn string) (string, error) {
	stored, err := client.GetSecretValue(ctx, &secretsmanager.GetSecretValueInput{SecretId: &arn})
	if err != nil {
		return "", fmt.Errorf("fetch the secret %s: %w", arn, err)
	}
	return aws.ToString(stored.SecretString), nil
}
