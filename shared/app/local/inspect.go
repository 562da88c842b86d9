package local

import (
	"fmt"
	"path/filepath"
	"time"

	"lunas/shared/platform/table"
	bolttable "lunas/shared/platform/table/bolt"
	"lunas/shared/platform/table/dynamo"
)

// noWait is for a file's lock: a server keeps it for as long as it runs, so there is no point in waiting.
const noWait = time.Millisecond

// Inspect lets read see the table, whichever kind of money it holds. It creates and changes nothing.
func Inspect(at Location, read func(*table.Table) error) error {
	if at.AWSEndpoint != "" {
		return read(table.New(dynamo.New(at.Emulator())))
	}
	return inspectFile(at.Dir, func(items *bolttable.Engine) error { return read(table.New(items)) })
}

func inspectFile(dir string, read func(*bolttable.Engine) error) error {
	file, err := readFile(filepath.Join(dir, dataFile), noWait)
	if err != nil {
		return fmt.Errorf("read the data in %s: %w", dir, err)
	}
	defer file.Close()
	items, err := bolttable.New(file)
	if err != nil {
		return err
	}
	return read(items)
}
