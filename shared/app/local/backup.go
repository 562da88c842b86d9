package local

import (
	"context"
	"errors"
	"io"
	"os"
	"path/filepath"

	"go.etcd.io/bbolt"

	"lunas/shared/app/backup"
	"lunas/shared/platform/clock"
	"lunas/shared/platform/table"
	bolttable "lunas/shared/platform/table/bolt"
)

// Backup writes a directory's data to a new file, whether or not a server is using the directory.
// secretText, if not empty, is used instead of the directory's secret.
func Backup(ctx context.Context, dir, secretText, path string) (backup.Manifest, error) {
	return saveBackup(path, func(w io.Writer) error {
		err := inspectFile(dir, func(items *bolttable.Engine) error { return writeStopped(ctx, w, dir, secretText, items) })
		if errors.Is(err, ErrInUse) {
			return askForBackup(ctx, dir, w)
		}
		return err
	})
}

// saveBackup gives the file its name only after it has been read back.
func saveBackup(path string, write func(io.Writer) error) (manifest backup.Manifest, err error) {
	err = createWhole(path, func(pending *os.File) error {
		if err := write(pending); err != nil {
			return err
		}
		written, err := backup.Open(pending.Name())
		if err != nil {
			return err
		}
		manifest = written.Manifest
		return written.Close()
	})
	return manifest, err
}

// writeStopped backs up a directory that no server is using.
func writeStopped(ctx context.Context, w io.Writer, dir, secretText string, items *bolttable.Engine) error {
	var mark installation
	if err := table.New(items).Load(ctx, &mark); err != nil {
		return err
	}
	s, err := mark.openSecret(ctx, dir, secretText, clock.System)
	if err != nil {
		return err
	}
	stopped := Storage{Secret: s, at: Location{Sandbox: mark.Sandbox}, now: clock.System, disk: &disk{Engine: items}}
	if mark.Sandbox && exists(dir, SimulatorsFile) {
		stopped.Simulators, err = readFile(filepath.Join(dir, SimulatorsFile), noWait)
		if err != nil {
			return err
		}
		defer stopped.Simulators.Close()
	}
	return stopped.writeBackup(ctx, w)
}

func (s *Storage) writeBackup(ctx context.Context, w io.Writer) error {
	from := backup.Source{At: s.now(), Sandbox: s.at.Sandbox, Secret: s.Secret.Text()}
	from.Items = func(visit func(table.Item) error) error {
		return s.disk.Scan(func(item table.Item) error {
			if err := ctx.Err(); err != nil {
				return err
			}
			return visit(item)
		})
	}
	if s.Simulators != nil {
		from.Simulators = func(w io.Writer) error {
			return s.Simulators.View(func(tx *bbolt.Tx) error {
				_, err := tx.WriteTo(w)
				return err
			})
		}
	}
	return backup.Write(w, from)
}
