package stored_test

import (
	"cmp"
	"errors"
	"fmt"
	"net/url"
	"path/filepath"
	"slices"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"go.etcd.io/bbolt"

	"lunas/shared/app/local"
	"lunas/shared/books"
	"lunas/shared/platform/awstest"
	"lunas/shared/platform/table"
	"lunas/shared/platform/table/bolt"
	"lunas/shared/platform/table/dynamo"
	"lunas/shared/sandbox"
	"lunas/shared/sandbox/sandboxtest"
)

// earlyRow is a transaction of the demo store as 0.1.0 stored it. more is further JSON fields.
func earlyRow(id, outcome string, amount int, at time.Time, more string) table.Change {
	listed, stamp := table.TimeKey(at)+id, at.Format(time.RFC3339)
	return table.Change{Item: table.Item{
		Place: table.Place{
			Key:    table.Key{PK: "transaction#" + id, SK: "transaction"},
			IndexA: table.Key{PK: "transactions##" + outcome, SK: listed},
			IndexB: table.Key{PK: "transactions#scp_demo#" + outcome, SK: listed},
			IndexC: table.Key{PK: "transactions-of#" + table.NumberKey(int64(amount)), SK: listed},
		},
		Version: id, Format: 1,
		Data: fmt.Appendf(nil, `{"id":%q,"scopeId":"scp_demo","amount":%d,"time":%q,"firstSeenAt":%[3]q,"outcome":%q,"witnesses":[{"source":"feed"}]%s}`,
			id, amount, stamp, outcome, more),
	}}
}

const strays = 230

// earlierRows are of the kinds that the data set lacks, and enough for the migration to take several steps.
func earlierRows() []table.Change {
	january := time.Date(2026, 1, 20, 3, 0, 0, 0, time.UTC)
	rows := []table.Change{
		earlyRow("txn_refunded", "refunded", 7000, january, `,"state":"refunded","reportedAt":"2026-02-02T03:00:00Z"`),
		earlyRow("txn_dismissed", "dismissed", 300, january, ""),
		earlyRow("txn_doubtful", "unmatched", 50_000, january, `,"doubtful":true`),
		earlyRow("txn_failed", "ignored", 60_000, january, `,"state":"failed"`),
	}
	for i := range strays {
		rows = append(rows, earlyRow(fmt.Sprint("txn_stray", i), "unmatched", 10, january.Add(time.Duration(i)*time.Second), ""))
	}
	return rows
}

func commitAll(t *testing.T, engine table.Engine, changes []table.Change) {
	for some := range slices.Chunk(changes, table.MaxCommitItems) {
		must(t, engine.Commit(t.Context(), some))
	}
}

// inDynamoDB copies a directory's items, as they are, to a table in the emulator.
func inDynamoDB(t *testing.T, dir string) table.Engine {
	file, err := bbolt.Open(filepath.Join(dir, "lunas.db"), 0o600, &bbolt.Options{ReadOnly: true})
	must(t, err)
	defer file.Close()
	embedded, err := bolt.New(file)
	must(t, err)
	var items []table.Change
	must(t, embedded.Scan(func(item table.Item) error {
		items = append(items, table.Change{Item: item})
		return nil
	}))
	engine := dynamo.New(awstest.Config(t), awstest.Name(t))
	must(t, engine.Create(t.Context()))
	commitAll(t, engine, items)
	return engine
}

func isOfTheBooks(changes []table.Change) bool {
	return len(changes) > 20 || slices.ContainsFunc(changes, func(c table.Change) bool { return c.Item.PK == "books" })
}

func TestTheFirstReleasesDataGetsItsEntriesByItselfThoughInterruptedAndWhileMoneyMoves(t *testing.T) {
	for _, engine := range []string{"embedded", "DynamoDB"} {
		t.Run(engine, func(t *testing.T) {
			var (
				tamper sandboxtest.Tamper
				moved  table.Engine
			)
			dir, set := unpack(t, "testdata/0.1.0.zip")
			if engine == "DynamoDB" {
				moved = inDynamoDB(t, dir)
			}
			l := start(t, dir, func(storage *local.Storage) {
				storage.Table = cmp.Or(moved, storage.Table)
				commitAll(t, storage.Table, earlierRows())
				tamper.Wrap(storage)
			})

			// Each run of the job dies at its third commit, which lands every other time.
			var commits, deaths atomic.Int64
			tamper.OnCommit(func(changes []table.Change, apply func() error) error {
				if !isOfTheBooks(changes) || commits.Add(1)%3 != 0 {
					return apply()
				}
				if deaths.Add(1)%2 == 0 {
					_ = apply()
				}
				return errors.New("the process died")
			})
			sales := 0
			for ; !opened(l); sales++ {
				if sales == 40 {
					t.Fatal("the migration does not end")
				}
				payment := l.Post("/api/payments", J{"scopeId": sandbox.DemoScope, "amount": 1000 * (sales + 1), "reference": fmt.Sprint("during-", sales)}).Want(201)
				l.Post("/sandbox/pay", J{"paymentId": payment.Text("id")}).Want(200)
				l.Post(fmt.Sprint("/api/transactions/txn_stray", sales*5, "/resolve"), J{"sale": true}).Want(200)
				l.Post("/api/accounts/ani/adjustments", J{"amount": 1, "reference": fmt.Sprint("during-", sales), "reason": "test"}).Want(201)
				l.Tick()
				l.Advance(5 * time.Minute)
				l.RunSchedule()
			}
			tamper.OnCommit(nil)
			if deaths.Load() < 2 {
				t.Fatalf("it was interrupted only %d times", deaths.Load())
			}

			l.Get("/api/reports/daily?from=2026-01-20&to=2026-02-02").Has(J{
				"items.13.qris.takings.amount": 10 * sales, "items.13.qris.inbox.amount": 50_000 + 10*(strays-sales), "items.13.qris.dismissed.amount": 300,
				"items.13.qris.refunds.amount": 0, "items.0.qris.refunds.amount": 7000,
			})
			l.Get("/api/books/balances?date=2026-01-31").Has(J{"items.0.account": "clearing:scp_demo", "items.0.balance": 7300 + 10*strays})
			l.Get("/api/payments?by=paid&reference=paid").Has(J{"items.#": 1, "items.0.id": set.Names["paid"]})
			wantTiedOut(l)

			// The earlier release may store a last row while the new one is being deployed.
			commitAll(t, l.Storage.Table, []table.Change{earlyRow("txn_last", "unmatched", 77, l.Now(), "")})
			l.Advance(time.Hour)
			l.RunSchedule()
			wantTiedOut(l)
		})
	}
}

// opened asks without reading the books, which would help the migration along.
func opened(l *sandboxtest.Lunas) bool {
	page, err := books.Audit(l.T.Context(), l.App.Table, nil, "")
	if err != nil {
		l.T.Fatal(err)
	}
	return page.Opened
}

func wantTiedOut(l *sandboxtest.Lunas) {
	l.T.Helper()
	found, err := books.Verify(func(cursor string) (page books.AuditPage, _ error) {
		l.Get(books.AuditPath + "?cursor=" + url.QueryEscape(cursor)).Want(200).Into(&page)
		return page, nil
	})
	if err != nil || !found.Opened || !found.Moved.IsZero() || len(found.Differences) > 0 {
		l.T.Errorf("the books do not tie out: %v: %s", err, strings.Join(found.Differences, "; "))
	}
}
