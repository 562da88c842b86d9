package proof

import (
	"container/heap"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"testing"
	"time"

	"lunas/shared/app"
	"lunas/shared/app/parts/paymentspart"
	"lunas/shared/inbox"
	"lunas/shared/matching"
	"lunas/shared/matching/transaction"
	"lunas/shared/payments"
	"lunas/shared/platform"
	keyholder "lunas/shared/platform/actor"
	trail "lunas/shared/platform/audit"
	"lunas/shared/platform/jobs"
	"lunas/shared/platform/queue"
	"lunas/shared/platform/reject"
	"lunas/shared/platform/secret"
	"lunas/shared/platform/table"
	"lunas/shared/sandbox/feedsim"
	"lunas/shared/scopes"
	"lunas/shared/writer"
)

// direct is access to the domains' own functions, one step at a time, with no faults. The writer carries out each command
// as it is sent, and no job runs. A feed's row is read as it appears, and a payment expires as its window closes.
type direct struct {
	queue.Engine // only Send is used
	b            testing.TB
	app          *app.App
	*memory
	writing bool
	later   [][]byte // commands that the writer has left to a job
	write   func(context.Context, []byte) error

	at      time.Time
	agenda  agenda
	scopes  map[string]scopes.Scope
	expired map[string]bool
}

func newDirect(b testing.TB) *direct {
	x := &direct{b: b, memory: newMemory(), at: friday, scopes: map[string]scopes.Scope{}, expired: map[string]bool{}}
	x.app = app.New(platform.New(x, x, x.now, secret.Placeholder()), configuration())
	x.app.Writer.Wait = 0
	for _, consumer := range x.app.Consumers() {
		if consumer.Queue == writer.Queue {
			x.write = consumer.Handle
		}
	}
	return x
}

func (x *direct) must(err error) {
	// With no time to wait, a caller does not look again to see that the writer has done.
	if err != nil && !errors.Is(err, matching.ErrWriterSlow) {
		x.b.Fatal(err)
	}
}

func (x *direct) Send(ctx context.Context, to queue.Name, messages []queue.Message) error {
	for _, m := range messages {
		if to == writer.Queue {
			x.carryOut(ctx, m.Body)
		}
	}
	return nil
}

func (x *direct) carryOut(ctx context.Context, command []byte) {
	x.writing = true
	x.must(x.write(ctx, command))
	x.writing = false
}

func (x *direct) open(provider string, settings scopes.SettingsChange) *shop {
	merchantID := fmt.Sprint(1001 + len(x.scopes))
	request := scopes.ScopeRequest{Provider: provider, MerchantID: merchantID, StaticQRIS: feedsim.Sticker("gopay", merchantID, "TOKO", "JAKARTA"), Settings: settings}
	if provider != scopes.Push {
		request.Credentials = &scopes.Credentials{Token: "simulation"}
	}
	view, err := x.app.Scopes.Register(x.b.Context(), keyholder.Lunas, "scp_"+merchantID, request)
	x.must(err)
	scope, err := x.app.Scopes.Scope(x.b.Context(), view.ID)
	x.must(err)
	x.scopes[scope.ID] = scope
	return &shop{
		store:  &store{id: scope.ID, provider: provider, rests: scope.Settings.ReuseAfterSeconds > 0},
		expiry: time.Duration(scope.Settings.ExpirySeconds) * time.Second, skew: scope.Settings.Skew(),
	}
}

func (x *direct) now() time.Time  { return x.at }
func (x *direct) stored() *memory { return x.memory }

func (x *direct) order(d dice, at *shop, price int64, reference string) payments.PaymentView {
	ctx := x.b.Context()
	p, _, err := x.app.Payments.Create(ctx, keyholder.Lunas, payments.PaymentRequest{ScopeID: at.id, Amount: price, Reference: reference})
	x.must(err)
	x.must(x.app.Table.Load(ctx, &p))
	if p.Status != payments.Pending {
		return payments.PaymentView{}
	}
	x.after(d, p.ClosesAt.Sub(x.at)+3*time.Second, func(dice) {
		if open := decoded[struct{ Status payments.Status }](x.items[p.Place().Key]); open.Status == payments.Pending {
			x.must(paymentspart.UniqueAmount(x.app.Wiring).Expire(ctx, at.id, []string{p.ID}))
			x.expired[p.ID] = true
		}
	})
	return payments.PaymentView{ID: p.ID, TotalAmount: &p.Total}
}

func rowOf(m *money, r *telling) transaction.Row {
	row := transaction.Row{ProviderID: m.id, Amount: m.amount, Time: r.shownAt, Status: r.status}
	switch {
	case !r.byID():
		_, text := m.notification(r.status)
		row = transaction.Row{Amount: m.amount, Time: r.shownAt, Text: text, Doubtful: !r.sure()}
	case r.status == mislabeled:
		row.Doubtful = !r.sure()
	default:
		row.State = stateOf[r.status]
	}
	return row
}

func (x *direct) report(_ dice, m *money, r *telling) {
	_, err := x.app.Matching.Deliver(x.b.Context(), m.shop.id, []transaction.Observation{matching.Observe(x.scopes[m.shop.id], r.source, rowOf(m, r), x.at)})
	x.must(err)
}

func (x *direct) importStatement(_ dice, at *shop, lines []statementLine, named bool) {
	for len(lines) > 0 {
		var rows []transaction.Row
		for ; len(lines) > 0 && len(rows) < 100; lines = lines[1:] { // as many as are sent before a wait
			row := rowOf(lines[0].money, &telling{source: transaction.StatementSource, status: lines[0].status, shownAt: lines[0].at})
			row.NamesStore = named
			rows = append(rows, row)
		}
		x.importRows(at, rows)
	}
}

// importRows tries again while it is told to, as any client does. An import stops at each row that it has to send to another store.
func (x *direct) importRows(at *shop, rows []transaction.Row) {
	for range len(rows) + 3 {
		_, err := x.app.Matching.NewImporting(keyholder.Lunas, trail.Entry{}).Import(x.b.Context(), x.scopes[at.id], transaction.StatementSource, rows)
		if !errors.Is(err, matching.ErrWriterSlow) {
			x.must(err)
			return
		}
	}
	x.b.Fatalf("an import at %s never ends", at.id)
}

func (x *direct) resolve(_ dice, transactionID string, request inbox.ResolveRequest) {
	_, _, err := x.app.Inbox.Resolve(x.b.Context(), keyholder.Lunas, transactionID, request)
	if _, rejected := errors.AsType[*reject.Error](err); !rejected { // the payment may have been paid since
		x.must(err)
	}
}

func (x *direct) reopen(_ dice, transactionID string) {
	_, _, err := x.app.Inbox.Reopen(x.b.Context(), keyholder.Lunas, transactionID)
	x.must(err)
	x.resendCommands()
}

func (x *direct) after(d dice, span time.Duration, do func(dice)) {
	heap.Push(&x.agenda, appointment{x.at.Add(max(span, 0)), d.fork(), do})
}

func (x *direct) run() {
	for len(x.agenda) > 0 {
		next := heap.Pop(&x.agenda).(appointment)
		x.at = next.at.Truncate(time.Millisecond)
		next.do(next.dice)
		x.resendCommands()
	}
}

// resendCommands does the one kind of job that bears on matching.
func (x *direct) resendCommands() {
	for ; len(x.later) > 0; x.later = x.later[1:] { // a command may leave more
		x.carryOut(x.b.Context(), x.later[0])
	}
}

// Commit notes the commands that are left to their jobs, and drops what only other jobs would read, to spare memory.
func (x *direct) Commit(ctx context.Context, changes []table.Change) error {
	kept := slices.DeleteFunc(slices.Clone(changes), func(c table.Change) bool {
		return slices.ContainsFunc([]string{"event#", "job#fan-out-event#", "books-unposted#"}, func(prefix string) bool { return strings.HasPrefix(c.Item.PK, prefix) })
	})
	if err := x.memory.Commit(ctx, kept); err != nil {
		return err
	}
	for _, c := range kept {
		if x.writing && c.Action == table.ActionPut && strings.HasPrefix(c.Item.PK, "job#resend-command#") {
			x.later = append(x.later, decoded[jobs.Job](&c.Item).Payload)
		}
	}
	return nil
}

type appointment struct {
	at   time.Time
	dice dice
	do   func(dice)
}

// agenda implements heap.Interface, soonest first.
type agenda []appointment

func (a agenda) Len() int           { return len(a) }
func (a agenda) Less(i, j int) bool { return a[i].at.Before(a[j].at) }
func (a agenda) Swap(i, j int)      { a[i], a[j] = a[j], a[i] }
func (a *agenda) Push(next any)     { *a = append(*a, next.(appointment)) }

func (a *agenda) Pop() any {
	last := (*a)[len(*a)-1]
	*a = (*a)[:len(*a)-1]
	return last
}
