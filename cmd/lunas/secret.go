package main

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"time"

	"github.com/aws/aws-sdk-go-v2/aws"
	"github.com/aws/aws-sdk-go-v2/service/secretsmanager"
	"golang.org/x/term"

	"lunas/shared/app/local"
	"lunas/shared/platform/auth"
	"lunas/shared/platform/clock"
	"lunas/shared/platform/secret"
)

// adminKeyLine shows the key only to a person: any other output may be a service's log.
func adminKeyLine(key, secretFile string) string {
	if term.IsTerminal(int(os.Stdout.Fd())) {
		return "Admin key: " + key
	}
	return fmt.Sprintf("`lunas admin-key %s` prints the first admin key.", secretFile)
}

type rotateSecretCommand struct {
	dataFlags
	SecretID string `name:"secret-id" placeholder:"ARN" help:"Rotate this secret of a stack on AWS instead."`
	awsFlags
}

func (rotateSecretCommand) Help() string {
	return `Lunas keeps running. In ten minutes it turns to the new value, and encrypts its stored credentials anew.
API keys and webhook secrets stay as they are. Only the first admin key changes, since it is derived from the secret.

Examples:

	lunas rotate-secret --data /var/lib/lunas
	lunas rotate-secret --secret-id SECRET_ARN`
}

func (c rotateSecretCommand) Run(ctx context.Context) error {
	line, from := secret.Rotation(clock.System())
	rotate, where := c.inFile, filepath.Join(c.Data, local.SecretFile)
	if c.SecretID != "" {
		rotate, where = c.onAWS, "FILE"
	}
	rotated, err := rotate(ctx, line)
	if err != nil {
		return err
	}
	at := func(t time.Time) string { return t.In(clock.Jakarta).Format("15.04 WIB") }
	fmt.Printf("The new secret takes effect at %s, and what the old one signed stops counting at %s.\n", at(from), at(from.Add(secret.Overlap)))
	if c.SecretID != "" {
		fmt.Println("What follows holds for a stack's SecretArn. Its TokenSecretArn gives no key.")
	}
	fmt.Println("The old first admin key ends then too. The new one works within six minutes.")
	fmt.Println(adminKeyLine(auth.FirstAdminKey(rotated), where))
	return nil
}

// inFile appends, so that the file keeps its owner and never lacks the values that are in use.
func (c rotateSecretCommand) inFile(_ context.Context, line string) (secret.Secret, error) {
	if secretVariable() != "" {
		return secret.Secret{}, errors.New("LUNAS_SECRET is set, and a running Lunas cannot read it again; " +
			"put its value in the data directory's file `secret`, restart without it, and then rotate")
	}
	path := filepath.Join(c.Data, local.SecretFile)
	text, err := os.ReadFile(path)
	if err != nil {
		return secret.Secret{}, err
	}
	rotated, err := secret.New(string(text) + line)
	if err != nil {
		return rotated, err
	}
	file, err := os.OpenFile(path, os.O_WRONLY|os.O_APPEND, 0)
	if err != nil {
		return rotated, err
	}
	defer file.Close()
	if _, err := file.WriteString(line); err != nil {
		return rotated, errors.Join(err, file.Truncate(int64(len(text))))
	}
	return rotated, file.Sync()
}

func (c rotateSecretCommand) onAWS(ctx context.Context, line string) (secret.Secret, error) {
	account, err := c.config(ctx)
	if err != nil {
		return secret.Secret{}, err
	}
	client := secretsmanager.NewFromConfig(account)
	stored, err := client.GetSecretValue(ctx, &secretsmanager.GetSecretValueInput{SecretId: &c.SecretID})
	if err != nil {
		return secret.Secret{}, fmt.Errorf("read the secret: %w", err)
	}
	text := aws.ToString(stored.SecretString) + line
	if json.Valid([]byte(aws.ToString(stored.SecretString))) {
		return secret.Secret{}, errors.New("that secret holds JSON, so it is not one that Lunas derives keys from; take the ARN from the stack's outputs")
	}
	rotated, err := secret.New(text)
	if err != nil {
		return rotated, err
	}
	if _, err := client.PutSecretValue(ctx, &secretsmanager.PutSecretValueInput{SecretId: &c.SecretID, SecretString: &text}); err != nil {
		return rotated, fmt.Errorf("store the secret: %w", err)
	}
	return rotated, nil
}

type acceptSecretCommand struct{ dataFlags }

func (acceptSecretCommand) Help() string {
	return `Use it only if the secret is lost and no backup has it. With the server stopped, it makes the data go with the
secret that is there now, or with a new one. Money, points and API keys are kept. What the lost secret encrypted is not:
give each store its credentials again, and add each webhook and alert again.`
}

func (c acceptSecretCommand) Run(ctx context.Context) error {
	if err := local.AcceptSecret(ctx, c.Data, secretVariable()); err != nil {
		return err
	}
	fmt.Println("Lunas will start again. Give each store its credentials again, and add each webhook and alert again.")
	return nil
}
