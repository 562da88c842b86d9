package wallet

import (
	"context"
	"fmt"
	"slices"
	"time"

	"lunas/shared/platform/panics"
	"lunas/shared/platform/table"
)

// A page of work is counted in items read, and is sized to take a small Lambda a few seconds.
const (
	pageBudget = 10_000
	chunkItems = 1000
	callCost   = 25
	pauseCost  = 500
	headStart  = 500 // for each account that is begun beside others
)

const (
	accountsAtOnce = 8
	rosterPage     = 200
)

// visibilityPause is how long a commit is given to become visible in all its items, which takes DynamoDB milliseconds.
const visibilityPause = 250 * time.Millisecond

// AccountDifference is an account that does not agree with its ledger or its holds.
type AccountDifference struct {
	AccountID string `json:"accountId" doc:"The wallet account's id."`
	Problem   string `json:"problem" doc:"The first thing that was found wrong."`
}

// WalletFindings are what was found of the accounts whose check ended in one page of work.
type WalletFindings struct {
	Accounts    int64               `json:"accounts" doc:"How many accounts were checked."`
	Entries     int64               `json:"entries" doc:"How many ledger entries were checked."`
	Differences []AccountDifference `json:"differences" doc:"The accounts whose ledger does not add up."`
}

// Checkpoint is where a verification stands, which may be in the middle of an account. The zero value is the start.
type Checkpoint struct {
	Line       string // the account's sort key in the roster
	AccountID  string // empty until that account has been begun
	Audit      recount
	InHolds    bool   // the ledger has been read
	From       string // the sort key at which reading goes on
	SecondLook bool
}

// Verify does one page of the work of recomputing every account, and returns
// where to go on, or nil at the end. It only reads, and money may move meanwhile.
func Verify(ctx context.Context, t *table.Table, from Checkpoint) (WalletFindings, *Checkpoint, error) {
	found, spent := WalletFindings{Differences: []AccountDifference{}}, 0
	roster, err := table.Query[rosterLine](ctx, t, table.Range{PK: rosterPartition, From: from.Line, Limit: rosterPage + 1})
	if err != nil {
		return found, nil, err
	}
	var next *Checkpoint
	if len(roster) > rosterPage {
		roster, next = roster[:rosterPage], &Checkpoint{Line: roster[rosterPage].Place().SK}
	}
	for lines := range slices.Chunk(roster, accountsAtOnce) {
		if spent >= pageBudget {
			return found, &Checkpoint{Line: lines[0].Place().SK}, nil
		}
		verifiers, err := beginSideBySide(ctx, t, lines, from)
		if err != nil {
			return found, nil, err
		}
		for _, v := range verifiers {
			if err := v.work(ctx, pageBudget-spent); err != nil {
				return found, nil, err
			}
			if !v.done {
				return found, &v.Checkpoint, nil
			}
			spent += v.spent
			found.Accounts, found.Entries = found.Accounts+1, found.Entries+v.Audit.Entries
			if v.problem != "" {
				found.Differences = append(found.Differences, AccountDifference{v.AccountID, v.problem})
			}
		}
	}
	return found, next, nil
}

// verifier recomputes one account.
type verifier struct {
	Checkpoint
	table   *table.Table
	spent   int
	done    bool
	problem string
}

// beginSideBySide gives each account a head start, in which most are done.
func beginSideBySide(ctx context.Context, t *table.Table, lines []rosterLine, from Checkpoint) ([]*verifier, error) {
	verifiers := make([]*verifier, len(lines))
	working, ctx := panics.WithContext(ctx)
	for i, line := range lines {
		v := &verifier{table: t, Checkpoint: from}
		verifiers[i] = v
		working.Go(func() error {
			if line.AccountID != from.AccountID {
				account, err := v.load(ctx, line.AccountID)
				if err != nil {
					return err
				}
				v.Checkpoint = Checkpoint{Line: line.Place().SK, AccountID: line.AccountID, Audit: recountOf(account)}
			}
			return v.work(ctx, headStart)
		})
	}
	return verifiers, working.Wait()
}

// work goes on until the account is done, or has cost the budget.
func (v *verifier) work(ctx context.Context, budget int) (err error) {
	for err == nil && !v.done && v.spent < budget {
		v.done, v.problem, err = v.advance(ctx)
	}
	return err
}

func (v *verifier) load(ctx context.Context, id string) (Account, error) {
	account := AccountOf(id)
	v.spent += callCost
	err := v.table.Load(ctx, &account)
	return account, err
}

// advance reads one chunk. A read can see half of a commit, so a problem counts
// only if a second look at the same moment, after a pause, finds one too.
func (v *verifier) advance(ctx context.Context) (done bool, problem string, err error) {
	if v.InHolds {
		done, problem, err = v.readHolds(ctx)
	} else {
		problem, err = v.readLedger(ctx)
	}
	if err != nil || problem == "" || v.SecondLook {
		return done || problem != "", problem, err
	}
	v.Checkpoint = Checkpoint{Line: v.Line, AccountID: v.AccountID, Audit: v.Audit.restarted(), SecondLook: true}
	v.spent += pauseCost
	time.Sleep(visibilityPause)
	return false, "", nil
}

func (v *verifier) readLedger(ctx context.Context) (problem string, err error) {
	entries, ended, err := readChunk[Entry](ctx, v, ledgerPartition(AccountKey(v.AccountID)))
	for _, entry := range entries {
		if entry.Seq > v.Audit.Seq {
			v.Audit.SawLater, ended = true, true
			break
		}
		problem := v.Audit.addEntry(entry)
		if problem != "" {
			return problem, nil
		}
	}
	if ended {
		v.InHolds, v.From = true, ""
	}
	return "", err
}

func (v *verifier) readHolds(ctx context.Context) (done bool, problem string, err error) {
	holds, ended, err := readChunk[Hold](ctx, v, holdsPartition(AccountKey(v.AccountID)))
	for _, hold := range holds {
		v.Audit.addHold(hold)
	}
	if err != nil || !ended {
		return false, "", err
	}
	if problem := v.Audit.compare(); problem != "" || !v.Audit.SawLater {
		return true, problem, nil
	}
	// What is later than the account must be the work of a later commit, and not of an account that was set back.
	account, err := v.load(ctx, v.AccountID)
	if err == nil && account.Seq <= v.Audit.Seq {
		problem = fmt.Sprintf("the account stops at entry %d, but its ledger or its holds go further", account.Seq)
	}
	return true, problem, err
}

// readChunk reads the partition's next records, and reports whether they are its last.
func readChunk[T any, P table.RecordOf[T]](ctx context.Context, v *verifier, partition string) (_ []T, ended bool, _ error) {
	records, err := table.Query[T, P](ctx, v.table, table.Range{PK: partition, From: v.From, Limit: chunkItems})
	v.spent += callCost + len(records)
	if len(records) > 0 {
		v.From = P(&records[len(records)-1]).Place().SK + " " // no key holds a space or anything below it
	}
	return records, len(records) < chunkItems, err
}
