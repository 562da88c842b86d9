package main

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"

	"lunas/shared/app"
	"lunas/shared/app/local"
	"lunas/shared/app/parts/bookspart"
	"lunas/shared/books"
	"lunas/shared/platform/table"
	"lunas/shared/wallet"
)

// defaultURL is where dev and serve listen unless told otherwise.
const defaultURL = "http://127.0.0.1:8080"

type verifyCommand struct {
	output
	URL         string `name:"url" xor:"where" placeholder:"URL" help:"Ask the Lunas at this address (LUNAS_URL, or http://127.0.0.1:8080)."`
	Key         string `env:"LUNAS_KEY,LUNAS_ADMIN_KEY" placeholder:"KEY" help:"An admin key. By default, the first one of the data directory."`
	Data        string `placeholder:"DIR" help:"The data directory. It is read directly unless a server is using it."`
	AWSEndpoint string `name:"aws-endpoint" xor:"where" placeholder:"URL" help:"Read the table in this LocalStack or moto."`
}

func (verifyCommand) Help() string {
	return `Examples:

	lunas verify
	lunas verify --url https://pay.example --json`
}

func (c verifyCommand) Run(ctx context.Context) error {
	config, err := app.FromEnvironment()
	if err != nil {
		return err
	}
	if c.Data == "" { // a directory that was named counts for more than the environment
		c.URL = cmp.Or(c.URL, os.Getenv("LUNAS_URL"))
	}
	v := verification{verifyCommand: c, nearby: defaultURL, secret: config.Secret, out: os.Stdout}
	v.found.Differences = []wallet.AccountDifference{}
	err = v.run(ctx)
	if err != nil && !errors.Is(err, exitFailed) {
		return c.failed(err)
	}
	return err
}

// verification is one run of the command.
type verification struct {
	verifyCommand
	nearby string // where a server is looked for if no address is given
	secret string // replaces a data directory's
	out    io.Writer

	found wallet.WalletFindings
	books books.Findings
}

// run finds the Lunas that is meant, and verifies it.
func (v *verification) run(ctx context.Context) error {
	switch {
	case v.AWSEndpoint != "":
		return v.read(ctx, local.Location{AWSEndpoint: v.AWSEndpoint})
	case v.URL != "":
		return v.ask(ctx, v.URL)
	}
	if err := v.findData(); err != nil {
		return err
	}
	unread := errors.New("there is no data here")
	if v.Data != "" {
		unread = v.read(ctx, local.Location{Dir: v.Data})
		if !errors.Is(unread, local.ErrInUse) && !errors.Is(unread, fs.ErrNotExist) {
			return unread
		}
	}
	if !lunasAnswers(ctx, v.nearby) {
		return fmt.Errorf("%w, and no Lunas answers at %s; give --url or --data", unread, v.nearby)
	}
	return v.ask(ctx, v.nearby)
}

// findData checks the directory that was named, or else takes dev's or serve's own, if one is here.
func (v *verification) findData() error {
	const dev, serve = "lunas-sandbox", "lunas-data"
	switch {
	case v.Data != "" && !present(v.Data):
		return fmt.Errorf("there is no directory %s", v.Data)
	case v.Data != "":
	case present(dev) && present(serve):
		return fmt.Errorf("both %s and %s are here; choose one with --data", dev, serve)
	case present(dev):
		v.Data = dev
	case present(serve):
		v.Data = serve
	}
	return nil
}

func present(dir string) bool {
	info, err := os.Stat(dir)
	return err == nil && info.IsDir()
}

// read verifies data without a server.
func (v *verification) read(ctx context.Context, at local.Location) error {
	return local.Inspect(at, func(items *table.Table) error {
		for next := new(wallet.Checkpoint); next != nil; {
			found, following, err := wallet.Verify(ctx, items, *next)
			if err != nil {
				return err
			}
			v.add(found)
			next = following
		}
		var err error
		v.books, err = books.Verify(func(cursor string) (books.AuditPage, error) {
			return books.Audit(ctx, items, bookspart.Subledgers, cursor)
		})
		if err != nil {
			return err
		}
		return v.conclude(cmp.Or(at.AWSEndpoint, at.Dir))
	})
}

func (v *verification) add(found wallet.WalletFindings) {
	v.found.Accounts, v.found.Entries = v.found.Accounts+found.Accounts, v.found.Entries+found.Entries
	v.found.Differences = append(v.found.Differences, found.Differences...)
	if !v.JSON {
		for _, difference := range found.Differences {
			fmt.Fprintf(v.out, "Account %q differs: %s.\n", difference.AccountID, difference.Problem)
		}
	}
}

func (v *verification) conclude(where string) (err error) {
	verdict := "All agree."
	if differing := len(v.found.Differences); differing > 0 {
		verdict, err = fmt.Sprintf("Accounts that differ: %d.", differing), exitFailed
	}
	if err == nil && len(v.books.Differences) > 0 {
		verdict, err = "The books differ.", exitFailed
	}
	if v.JSON {
		return errors.Join(json.NewEncoder(v.out).Encode(struct {
			wallet.WalletFindings
			Books books.Findings `json:"books"`
		}{v.found, v.books}), err)
	}
	v.printBooks()
	fmt.Fprintf(v.out, "Checked %s. Accounts: %d. Ledger entries: %d. %s\n", where, v.found.Accounts, v.found.Entries, verdict)
	return err
}

func (v *verification) printBooks() {
	for _, difference := range v.books.Differences {
		fmt.Fprintf(v.out, "The books differ: %s.\n", difference)
	}
	switch {
	case !v.books.Opened:
		fmt.Fprintln(v.out, "The books were not checked: Lunas writes them up when it next runs.")
	case len(v.books.Differences) > 0:
	case v.books.Moved.IsZero():
		fmt.Fprintf(v.out, "The books tie out. Journal entries: %d.\n", v.books.Entries)
	default:
		fmt.Fprintf(v.out, "The books tie out, to within the Rp%s that moved during the check. Journal entries: %d.\n", v.books.Moved, v.books.Entries)
	}
}
