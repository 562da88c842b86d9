package sandboxtest

import (
	"context"
	"slices"
	"strings"
	"sync/atomic"

	"lunas/shared/app/local"
	"lunas/shared/platform/queue"
	"lunas/shared/platform/table"
)

// Tamper stands between Lunas and its engines. Give its Wrap to Options.Storage.
type Tamper struct {
	stale  atomic.Pointer[table.Item]
	commit atomic.Pointer[CommitHook]
	send   atomic.Pointer[SendHook]
}

// CommitHook runs instead of a commit, and may apply it any number of times.
type CommitHook func(changes []table.Change, apply func() error) error

// SendHook returns the messages that are really sent.
type SendHook func(to queue.Name, messages []queue.Message) []queue.Message

// WatchItem sets the hook for commits, to follow the one item whose key starts with prefix. After tear is called,
// the next read of that item finds it as it was before its last commit, as if that were still landing.
func (t *Tamper) WatchItem(prefix string) (tear func()) {
	var previous, last atomic.Pointer[table.Item]
	t.OnCommit(func(changes []table.Change, apply func() error) error {
		for _, c := range changes {
			if c.Action == table.ActionPut && strings.HasPrefix(c.Item.PK, prefix) {
				previous.Store(last.Swap(&c.Item))
			}
		}
		return apply()
	})
	return func() { t.stale.Store(previous.Load()) }
}

// OnCommit sets the hook for commits; nil removes it.
func (t *Tamper) OnCommit(hook CommitHook) { t.commit.Store(&hook) }

// OnSend sets the hook for sends; nil removes it.
func (t *Tamper) OnSend(hook SendHook) { t.send.Store(&hook) }

// Wrap puts the hooks in front of the storage's engines.
func (t *Tamper) Wrap(storage *local.Storage) {
	storage.Table, storage.Queue = tamperedTable{storage.Table, t}, tamperedQueue{storage.Queue, t}
}

type tamperedTable struct {
	table.Engine
	tamper *Tamper
}

func (e tamperedTable) Get(ctx context.Context, keys []table.Key) (map[table.Key]table.Item, error) {
	found, err := e.Engine.Get(ctx, keys)
	stale := e.tamper.stale.Load()
	if err == nil && stale != nil && slices.Contains(keys, stale.Key) && e.tamper.stale.CompareAndSwap(stale, nil) {
		found[stale.Key] = *stale
	}
	return found, err
}

func (e tamperedTable) Commit(ctx context.Context, changes []table.Change) error {
	apply := func() error { return e.Engine.Commit(ctx, changes) }
	if hook := e.tamper.commit.Load(); hook != nil && *hook != nil {
		return (*hook)(changes, apply)
	}
	return apply()
}

type tamperedQueue struct {
	queue.Engine
	tamper *Tamper
}

func (e tamperedQueue) Send(ctx context.Context, to queue.Name, messages []queue.Message) error {
	if hook := e.tamper.send.Load(); hook != nil && *hook != nil {
		messages = (*hook)(to, messages)
		if len(messages) == 0 {
			return nil
		}
	}
	return e.Engine.Send(ctx, to, messages)
}
