package function

import (
	"context"
	"fmt"
	"log/slog"
	"strings"
	"sync"
	"time"

	"github.com/aws/aws-lambda-go/lambda"
	"github.com/aws/aws-sdk-go-v2/aws"
	"github.com/aws/aws-sdk-go-v2/service/secretsmanager"
	"golang.org/x/sync/errgroup"

	"lunas/shared/platform/clock"
	"lunas/shared/platform/secret"
)

// secrets are those that the template has given the function, each as a variable LUNAS_X_ARN. It keeps
// their values out of the environment, which anyone who may list functions can read.
type secrets struct {
	main, tokens secret.Secret     // zero if it was given none
	settings     map[string]string // the others, as the values of LUNAS_X
}

// fetchSecrets fetches them side by side.
func fetchSecrets(ctx context.Context, client *secretsmanager.Client, variables map[string]string) (*secrets, error) {
	if text := variables["LUNAS_SECRET"]; text != "" { // under sam local, which has no Secrets Manager
		only, err := secret.New(text)
		return &secrets{main: only, tokens: only}, err
	}
	var (
		held     = &secrets{settings: map[string]string{}}
		fetching errgroup.Group
		setting  sync.Mutex
	)
	for variable, arn := range variables {
		name, isARN := strings.CutSuffix(variable, "_ARN")
		if !isARN || !strings.HasPrefix(name, "LUNAS_") || arn == "" {
			continue
		}
		fetch := fromSecretsManager(client, arn)
		fetching.Go(func() (err error) {
			switch name {
			case "LUNAS_SECRET":
				held.main, err = secret.Open(ctx, fetch, clock.System)
			case "LUNAS_TOKEN_SECRET":
				held.tokens, err = secret.Open(ctx, fetch, clock.System)
			default:
				var text string
				text, err = fetch(ctx)
				setting.Lock()
				defer setting.Unlock()
				held.settings[name] = text
			}
			return err
		})
	}
	return held, fetching.Wait()
}

func fromSecretsManager(client *secretsmanager.Client, arn string) secret.Fetch {
	return func(ctx context.Context) (string, error) {
		stored, err := client.GetSecretValue(ctx, &secretsmanager.GetSecretValueInput{SecretId: &arn})
		if err != nil {
			return "", fmt.Errorf("fetch the secret %s: %w", arn, err)
		}
		return aws.ToString(stored.SecretString), nil
	}
}

// refreshing lets a function that stays warm learn that a secret has been rotated.
type refreshing struct {
	lambda.Handler
	held *secrets
}

func (r refreshing) Invoke(ctx context.Context, event []byte) ([]byte, error) {
	// A function's deadline allows for little more than its own work.
	brief, cancel := context.WithTimeout(ctx, time.Second)
	defer cancel()
	for _, s := range []secret.Secret{r.held.main, r.held.tokens} {
		if err := s.Refresh(brief); err != nil {
			slog.WarnContext(ctx, "a secret could not be read again", "error", err)
		}
	}
	return r.Handler.Invoke(ctx, event)
}
