package local

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"

	"lunas/shared/platform/clock"
	"lunas/shared/platform/secret"
	"lunas/shared/platform/table"
	bolttable "lunas/shared/platform/table/bolt"
)

// installation marks a table as holding the sandbox's money or real money, and as going with a secret.
type installation struct {
	table.Stored
	Sandbox bool `json:"sandbox"`
	// Proof opens only with the secret that the data goes with. Data from 0.1.0 gets it when it is first opened.
	Proof secret.Sealed[bool] `json:"proof,omitempty"`
}

const proofOwner = "installation"

func (*installation) Place() table.Place {
	return table.Place{Key: table.Key{PK: "installation", SK: "kind"}}
}

const secretAdvice = "Put the right one back: a backup holds it, and `unzip -p FILE secret` prints it. If it is lost for good, see `lunas accept-secret --help`"

func (s *Storage) checkInstallation(ctx context.Context, secretText string) error {
	items := table.New(s.Table)
	return table.Retry(ctx, func() error {
		mark := installation{Sandbox: s.at.Sandbox}
		err := items.Load(ctx, &mark)
		switch {
		case err != nil:
			return err
		case mark.Sandbox && !s.at.Sandbox:
			return errors.New("this data is the sandbox's, and its payments are not real; give lunas serve a place of its own")
		case !mark.Sandbox && s.at.Sandbox:
			return errors.New("this data holds real money; give lunas dev a place of its own")
		}
		s.Fresh = !mark.Exists()
		if s.Fresh {
			if err := ensureSecret(s.at.Dir, secretText); err != nil {
				return err
			}
		}
		s.Secret, err = mark.openSecret(ctx, s.at.Dir, secretText, s.now)
		if err != nil {
			return err
		}
		if mark.Proof != nil {
			return s.renewProof(ctx)
		}
		return mark.prove(ctx, items, s.Secret)
	})
}

// openSecret returns the secret, if it is the one that the data goes with.
func (mark *installation) openSecret(ctx context.Context, dir, secretText string, now clock.Clock) (secret.Secret, error) {
	s, err := secret.Open(ctx, secretIn(dir, secretText), now)
	if errors.Is(err, fs.ErrNotExist) {
		return s, fmt.Errorf("%s is missing and LUNAS_SECRET is not set, so stored credentials cannot be read and no webhook can be signed. %s",
			filepath.Join(dir, SecretFile), secretAdvice)
	}
	if err == nil && mark.Proof != nil {
		_, err = mark.Proof.Open(s, proofOwner)
	}
	if err != nil && mark.Exists() && !errors.Is(err, fs.ErrPermission) {
		return s, fmt.Errorf("the secret is not the one that this data goes with (%w). %s", err, secretAdvice)
	}
	return s, err
}

func (mark *installation) prove(ctx context.Context, items *table.Table, s secret.Secret) (err error) {
	mark.Proof, err = secret.Seal(s, proofOwner, true)
	if err != nil {
		return err
	}
	return items.Commit(ctx, table.Put(mark))
}

// renewProof follows a rotation, after which the secret's earlier text no longer reads the data.
func (s *Storage) renewProof(ctx context.Context) error {
	if s.Secret.Generation() == 0 {
		return nil
	}
	items := table.New(s.Table)
	var mark installation
	if err := items.Load(ctx, &mark); err != nil || !mark.Proof.Renew(s.Secret, proofOwner) {
		return err
	}
	return items.Commit(ctx, table.Put(&mark))
}

func secretIn(dir, secretText string) secret.Fetch {
	return func(context.Context) (string, error) {
		if secretText != "" {
			return secretText, nil
		}
		text, err := os.ReadFile(filepath.Join(dir, SecretFile))
		return string(text), err
	}
}

// ensureSecret makes a secret, unless there is one.
func ensureSecret(dir, secretText string) error {
	if secretText != "" || exists(dir, SecretFile) {
		return nil
	}
	return WriteSecret(dir, secret.Random()+"\n")
}

// WriteSecret gives a directory its secret. It replaces none.
func WriteSecret(dir, text string) error {
	if err := os.MkdirAll(dir, 0o700); err != nil {
		return err
	}
	return createText(filepath.Join(dir, SecretFile), text)
}

// ReadSecret returns the secret that Open would use, but never makes one.
func ReadSecret(ctx context.Context, dir, secretText string) (secret.Secret, error) {
	return secret.Open(ctx, secretIn(dir, secretText), clock.System)
}

// AcceptSecret makes the data go with the secret that is there now, or with a new one if none is.
func AcceptSecret(ctx context.Context, dir, secretText string) error {
	if !exists(dir, dataFile) {
		return fmt.Errorf("there is no data in %s", dir)
	}
	file, err := OpenFile(dir, dataFile)
	if err != nil {
		return err
	}
	defer file.Close()
	engine, err := bolttable.New(file)
	if err != nil {
		return err
	}
	items := table.New(engine)
	var mark installation
	if err := errors.Join(items.Load(ctx, &mark), ensureSecret(dir, secretText)); err != nil {
		return err
	}
	s, err := ReadSecret(ctx, dir, secretText)
	if err != nil {
		return err
	}
	return mark.prove(ctx, items, s)
}
