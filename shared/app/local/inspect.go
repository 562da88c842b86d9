package local

import (
	"cmp"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"time"

	"github.com/aws/aws-sdk-go-v2/aws"
	"github.com/aws/aws-sdk-go-v2/credentials"
	"go.etcd.io/bbolt"
	bbolterrors "go.etcd.io/bbolt/errors"

	"lunas/shared/platform/secret"
	"lunas/shared/platform/table"
	bolttable "lunas/shared/platform/table/bolt"
	"lunas/shared/platform/table/dynamo"
)

// ErrInUse means that a running Lunas holds the data file.
var ErrInUse = errors.New("a running lunas is using it")

// Inspect lets read see the table, whichever kind of money it holds. It creates and changes nothing.
func Inspect(at Location, read func(*table.Table) error) error {
	if at.AWSEndpoint != "" {
		return read(table.New(dynamo.New(at.emulator())))
	}
	// A server keeps its lock for as long as it runs, so there is no point in waiting for it.
	file, err := bbolt.Open(filepath.Join(at.Dir, "lunas.db"), 0, &bbolt.Options{ReadOnly: true, Timeout: time.Millisecond})
	if errors.Is(err, bbolterrors.ErrTimeout) {
		err = ErrInUse
	}
	if err != nil {
		return fmt.Errorf("read the data in %s: %w", at.Dir, err)
	}
	defer file.Close()
	items, err := bolttable.New(file)
	if err != nil {
		return err
	}
	return read(table.New(items))
}

// ReadSecret returns the secret that Open would use, but never makes one.
func ReadSecret(dir, secretText string) (secret.Secret, error) {
	if secretText != "" {
		return secret.New(secretText)
	}
	text, err := os.ReadFile(filepath.Join(dir, "secret"))
	if err != nil {
		return secret.Secret{}, err
	}
	return secret.New(string(text))
}

// emulator returns how to reach the emulator, and the table's name there.
func (at Location) emulator() (aws.Config, string) {
	return aws.Config{
		Region:       cmp.Or(os.Getenv("AWS_REGION"), "us-east-1"),
		BaseEndpoint: &at.AWSEndpoint,
		Credentials:  credentials.NewStaticCredentialsProvider("test", "test", ""), // emulators take any
	}, cmp.Or(at.AWSName, "lunas")
}
