package figures

import (
	"context"
	"net/http/httptrace"
	"slices"
	"sync"
	"sync/atomic"
	"time"

	"lunas/shared/platform/table"
)

// activity is something that an invocation spends time on, other than Lunas's own code.
type activity int

const (
	inStorage activity = iota
	atUpstream
	awaitingWriter
	inTheRig
)

type span struct {
	activity
	from, to time.Time
}

// invocation is one run of a function, with all that it used.
type invocation struct {
	function string
	// variant tells a function's kinds of work apart: a query, a command or a kind of job.
	variant    string
	overHTTP   bool
	took       time.Duration
	replyBytes int

	mu            sync.Mutex
	spans         []span
	dialled       []time.Time // upstream calls that have no reply yet
	sentToWriter  time.Time   // zero unless the next read is a look for the writer's answer
	tableCalls    float64
	readUnits     float64
	writeUnits    float64
	sends         float64
	fifoSends     float64
	upstreamCalls float64
	waits         float64
	waitUnits     float64 // of one look for each answer
}

type invocationKey struct{}

// metered returns a context whose table, queue and HTTP calls count towards the invocation.
func (in *invocation) metered(ctx context.Context) context.Context {
	return httptrace.WithClientTrace(context.WithValue(ctx, invocationKey{}, in), &httptrace.ClientTrace{
		GetConn: func(string) {
			in.mu.Lock()
			defer in.mu.Unlock()
			in.dialled = append(in.dialled, time.Now())
			in.upstreamCalls++
		},
		GotFirstResponseByte: func() {
			in.mu.Lock()
			defer in.mu.Unlock()
			in.spans, in.dialled = append(in.spans, span{atUpstream, in.dialled[0], time.Now()}), in.dialled[1:]
		},
	})
}

// note records an activity that ends now, and lets count, if given, add to the invocation under its lock.
func note(ctx context.Context, what activity, began time.Time, count func(*invocation)) {
	in, metered := ctx.Value(invocationKey{}).(*invocation)
	if !metered {
		return
	}
	in.mu.Lock()
	defer in.mu.Unlock()
	if count != nil {
		count(in)
	}
	in.spans = append(in.spans, span{what, began, time.Now()})
}

// spent is the time during which any of the activities went on. Calls side by side count once.
func (in *invocation) spent(on ...activity) (total time.Duration) {
	slices.SortFunc(in.spans, func(a, b span) int { return a.from.Compare(b.from) })
	var covered time.Time
	for _, s := range in.spans {
		if slices.Contains(on, s.activity) && s.to.After(covered) {
			total += min(s.to.Sub(s.from), s.to.Sub(covered))
			covered = s.to
		}
	}
	return total
}

func (in *invocation) own() time.Duration {
	return in.took - in.spent(inStorage, atUpstream, awaitingWriter, inTheRig)
}

func (in *invocation) calls() float64 {
	return in.tableCalls + in.sends + in.fifoSends + in.upstreamCalls
}

// meteredTable counts what DynamoDB would.
type meteredTable struct {
	table.Engine
	items, bytes atomic.Int64
	// indexUnits, unless nil, sums the write units of each index partition.
	indexUnits map[string]float64
}

func (m *meteredTable) Get(ctx context.Context, keys []table.Key) (map[table.Key]table.Item, error) {
	const keysPerCall = 100
	began := time.Now()
	found, err := m.Engine.Get(ctx, keys)
	note(ctx, inStorage, began, func(in *invocation) {
		read := getUnits(keys, found)
		in.tableCalls += units(len(keys), keysPerCall)
		in.readUnits += read
		if !in.sentToWriter.IsZero() {
			in.spans = append(in.spans, span{awaitingWriter, in.sentToWriter, began})
			in.waits, in.waitUnits, in.sentToWriter = in.waits+1, in.waitUnits+read, time.Time{}
		}
	})
	return found, err
}

func (m *meteredTable) Query(ctx context.Context, r table.Range) ([]table.Item, error) {
	began := time.Now()
	items, err := m.Engine.Query(ctx, r)
	note(ctx, inStorage, began, func(in *invocation) {
		in.tableCalls++
		in.readUnits += queryUnits(r.Index, items)
	})
	return items, err
}

func (m *meteredTable) Commit(ctx context.Context, changes []table.Change) error {
	defer note(ctx, inTheRig, time.Now(), nil)
	var keys []table.Key
	for _, change := range changes {
		keys = append(keys, change.Item.Key)
	}
	before, err := m.Engine.Get(ctx, keys)
	if err != nil {
		return err
	}

	began := time.Now()
	err = m.Engine.Commit(ctx, changes)
	note(ctx, inStorage, began, func(in *invocation) {
		in.tableCalls++
		in.writeUnits += commitUnits(changes, before, err == nil)
	})
	for _, change := range changes {
		if err != nil || change.Action == table.ActionCheck {
			continue
		}
		if m.indexUnits != nil {
			for partition, written := range indexWrites(before[change.Item.Key], change.Item) {
				m.indexUnits[partition] += written
			}
		}
		if was, existed := before[change.Item.Key]; existed {
			m.items.Add(-1)
			m.bytes.Add(-int64(storedBytes(was)))
		}
		if change.Action == table.ActionPut {
			m.items.Add(1)
			m.bytes.Add(int64(storedBytes(change.Item)))
		}
	}
	return err
}
