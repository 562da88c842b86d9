package points

import (
	"context"
	"fmt"
	"maps"
	"slices"
	"sync"
	"time"

	"golang.org/x/sync/errgroup"

	"lunas/shared/platform/table"
	"lunas/shared/points/as400"
)

const (
	// straddle is how far past its ends a day's journal is read, for calls that crossed midnight.
	straddle = 5 * time.Minute
	// The journal is read in slices of time, several at once, so that a slow host still gets through a busy day.
	journalSlice = 3 * time.Hour
	hostReaders  = 4
	// maxLookups bounds a run after a great loss. The suspects past it are judged by the day's journal alone.
	maxLookups = 100
)

var reconciler = requester{name: "reconciliation"}

// reversalMark lists a reversal under the day on which it was sent, which may be long after its deduction's.
type reversalMark struct {
	table.Stored
	Date string `json:"date"`
	ID   string `json:"id"`
}

func (m *reversalMark) Place() table.Place {
	return table.Place{Key: table.Key{PK: "points#reversals#" + m.Date, SK: m.ID}}
}

// pairing is what each side has under one host reference.
type pairing struct {
	version string  // of the row before the journal was read; empty if the day's ledger has none
	want    posting // zero unless the journal must hold it
	open    bool
	found   []posting
	ofDay   bool // by either side's time
	whole   bool // found comes from the whole journal, not only the day's
}

func (p *pairing) plainlyAgrees() bool {
	if p.version == "" || p.open {
		return false
	}
	if p.want == (posting{}) {
		return len(p.found) == 0
	}
	return len(p.found) == 1 && p.found[0] == p.want
}

// comparison is one run over one day. It pairs the ledger's index with the journal only to clear what
// plainly agrees; whatever does not is judged on a consistent read of its row.
type comparison struct {
	*Service
	day      day
	pairings map[string]*pairing // by host reference

	matched     int
	differences map[string]Discrepancy // by host reference
	undecided   map[string]bool        // rows that were in flight, or changed during the run
}

func (s *Service) compare(ctx context.Context, on day) (*comparison, error) {
	c := &comparison{Service: s, day: on, pairings: map[string]*pairing{}, differences: map[string]Discrepancy{}, undecided: map[string]bool{}}
	// The order matters. What the ledger called done before the journal is read must be in the journal,
	// and what is in the journal had its intent stored before the rows are read again.
	for _, step := range []func(context.Context) error{c.readLedger, c.readJournal, c.examine} {
		if err := step(ctx); err != nil {
			return nil, err
		}
	}
	return c, nil
}

func (c *comparison) readLedger(ctx context.Context) error {
	note := func(d *deduction, op operation) {
		if a := d.attempt(op); c.day.holds(a.StartedAt) {
			p := &pairing{version: d.Version(), open: d.open(), ofDay: true}
			if d.expected(op) {
				p.want = d.posting(op)
			}
			c.pairings[hostRef(op, d.ID)] = p
		}
	}
	err := c.walkLedger(ctx, c.day.start, c.day.end().Add(-time.Millisecond), func(d *deduction) { note(d, opDeduct) })
	if err != nil {
		return err
	}
	var reversals []string
	marks := table.Range{PK: (&reversalMark{Date: c.day.date()}).Place().PK, Limit: 1000}
	for mark, err := range table.All[reversalMark](ctx, c.Table, marks) {
		if err != nil {
			return err
		}
		reversals = append(reversals, hostRef(opReverse, mark.ID))
	}
	return c.visitRows(ctx, reversals, func(_ string, op operation, d *deduction) { note(d, op) })
}

// visitRows reads the row behind each host reference, consistently.
func (c *comparison) visitRows(ctx context.Context, refs []string, visit func(ref string, op operation, d *deduction)) error {
	for batch := range slices.Chunk(refs, 100) {
		rows := make([]table.Record, len(batch))
		for i, ref := range batch {
			_, id := splitHostRef(ref)
			rows[i] = &deduction{ID: id}
		}
		if err := c.Table.Load(ctx, rows...); err != nil {
			return err
		}
		for i, ref := range batch {
			op, _ := splitHostRef(ref)
			visit(ref, op, rows[i].(*deduction))
		}
	}
	return nil
}

func (c *comparison) readJournal(ctx context.Context) error {
	var noting sync.Mutex
	group, ctx := errgroup.WithContext(ctx)
	group.SetLimit(hostReaders)
	for from, end := c.day.start.Add(-straddle), c.day.end().Add(straddle); from.Before(end); {
		slice := as400.Selection{From: from, Until: from.Add(journalSlice)}
		if slice.Until.After(c.Now()) || end.Sub(slice.Until) < journalSlice {
			slice.Until = end
		}
		from = slice.Until
		group.Go(func() error {
			for more := true; more; {
				page, err := c.readPage(ctx, opJournal, slice)
				if err != nil {
					return err
				}
				noting.Lock()
				for _, entry := range page.Entries {
					c.noteEntry(entry)
					slice.AfterSeq = entry.Seq
				}
				noting.Unlock()
				more = page.More
			}
			return nil
		})
	}
	return group.Wait()
}

// hostFailure is an error that may be shown, since the host's client quotes nothing.
type hostFailure struct{ error }

func (c *comparison) readPage(ctx context.Context, op operation, selection as400.Selection) (as400.Page, error) {
	page, err := read(ctx, c.Service, c.newCall(reconciler, op, "", selection.Ref), c.host.Journal, selection)
	if err != nil {
		return page, hostFailure{fmt.Errorf("the journal could not be read: %w", err)}
	}
	return page, nil
}

func (c *comparison) noteEntry(e as400.Entry) {
	if e.Ref == "" || (e.Type != as400.TypeDeduct && e.Type != as400.TypeReverse) {
		return // the host's own movements are no differences
	}
	p := c.pairings[e.Ref]
	if p == nil {
		p = &pairing{}
		c.pairings[e.Ref] = p
	}
	p.found, p.ofDay = append(p.found, postingOf(e)), p.ofDay || c.day.holds(e.At)
}

func (c *comparison) examine(ctx context.Context) error {
	var suspects []string
	for _, ref := range slices.Sorted(maps.Keys(c.pairings)) {
		op, _ := splitHostRef(ref)
		switch p := c.pairings[ref]; {
		case !p.ofDay:
		case !p.plainlyAgrees():
			suspects = append(suspects, ref)
		case op == opDeduct && len(p.found) == 1:
			c.matched++
		}
	}
	if err := c.lookUpAll(ctx, suspects[:min(len(suspects), maxLookups)]); err != nil {
		return err
	}
	return c.visitRows(ctx, suspects, c.judge)
}

// lookUpAll replaces what the day's journal showed with what the whole journal holds: an entry may have a twin on another day.
func (c *comparison) lookUpAll(ctx context.Context, refs []string) error {
	group, ctx := errgroup.WithContext(ctx)
	group.SetLimit(hostReaders)
	for _, ref := range refs {
		group.Go(func() error {
			page, err := c.readPage(ctx, opLookup, as400.Selection{Ref: ref})
			p := c.pairings[ref]
			p.found, p.whole = nil, true
			for _, entry := range page.Entries {
				p.found = append(p.found, postingOf(entry))
			}
			return err
		})
	}
	return group.Wait()
}

func (c *comparison) judge(ref string, op operation, d *deduction) {
	p, a := c.pairings[ref], d.attempt(op)
	switch kind := d.differs(op, p.found, c.Now()); {
	case len(p.found) == 0 && (d.Version() != p.version || a.stateAt(c.Now()) == running):
		c.undecided[ref] = true // its entry may have come since the journal was read
	case kind != agreed:
		c.differences[ref] = d.discrepancy(kind, op, ref, p.found, c.day)
	case len(p.found) == 1 && !p.whole && a.StartedAt.Before(c.day.start.Add(-straddle)):
		// An earlier day's call cannot have made this entry, so it may well be a second one.
		c.differences[ref] = d.discrepancy(unresolved, op, ref, p.found, c.day)
	case op == opDeduct && len(p.found) == 1 && c.day.holds(a.StartedAt):
		c.matched++
	}
}
