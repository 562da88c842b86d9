package reconciliation

import (
	"context"
	"fmt"
	"maps"
	"slices"
	"sync"
	"sync/atomic"
	"time"

	"lunas/shared/platform/panics"
	"lunas/shared/points/as400"
	"lunas/shared/points/deductions"
	"lunas/shared/points/link"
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

// pairing is what each side has under one host reference.
type pairing struct {
	version string  // of the row before the journal was read; empty if the day's ledger has none
	want    posting // zero unless the journal must hold it
	open    bool
	outlet  string
	counts  bool // among the day's matched deductions, if it agrees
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
	lastCall atomic.Pointer[link.Call]
	clock    link.ClockVerdict // read only if some suspects are not looked up

	matched     map[string]int         // deductions, by outlet
	differences map[string]Discrepancy // by host reference
	undecided   map[string]bool        // those that this run cannot judge
}

func (s *Service) compare(ctx context.Context, on day) (*comparison, error) {
	c := &comparison{
		Service: s, day: on, pairings: map[string]*pairing{},
		matched: map[string]int{}, differences: map[string]Discrepancy{}, undecided: map[string]bool{},
	}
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
	return c.ledger.VisitDay(ctx, c.day.start, func(e deductions.Expectation) {
		p := &pairing{version: e.Version, open: e.Running || e.Unknown || e.Owed, outlet: e.Outlet, counts: c.counts(e), ofDay: true}
		if e.Made {
			p.want = expectedPosting(e)
		}
		c.pairings[e.HostRef] = p
	})
}

func (c *comparison) counts(e deductions.Expectation) bool {
	return e.IsDeduction() && c.day.holds(e.SentAt)
}

func (c *comparison) readJournal(ctx context.Context) error {
	var noting sync.Mutex
	read := func(ctx context.Context, slice as400.Selection) error {
		for more := true; more; {
			page, err := c.readPage(ctx, link.OpJournal, slice)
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
	}
	// The first goes alone, since the others would only wait for it to try the password, or fail as it does.
	stretches := c.stretches()
	if err := read(ctx, stretches[0]); err != nil {
		return err
	}
	group, ctx := panics.WithContext(ctx)
	group.SetLimit(hostReaders)
	for _, slice := range stretches[1:] {
		group.Go(func() error { return read(ctx, slice) })
	}
	return group.Wait()
}

// stretches cuts the day, and what straddles its ends, into slices that can be read side by side.
func (c *comparison) stretches() (all []as400.Selection) {
	for from, end := c.day.start.Add(-straddle), c.day.end().Add(straddle); from.Before(end); {
		slice := as400.Selection{From: from, Until: from.Add(journalSlice)}
		if slice.Until.After(c.Now()) || end.Sub(slice.Until) < journalSlice {
			slice.Until = end
		}
		all, from = append(all, slice), slice.Until
	}
	return all
}

// hostFailure is an error that may be shown, since the host's client quotes nothing.
type hostFailure struct{ error }

func (c *comparison) readPage(ctx context.Context, op link.Operation, selection as400.Selection) (as400.Page, error) {
	call := c.host.NewCall(link.Job("reconciliation"), op, "", selection.Ref)
	page, err := c.host.ReadJournal(ctx, call, selection)
	c.lastCall.Store(call)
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
		switch p := c.pairings[ref]; {
		case !p.ofDay:
		case !p.plainlyAgrees():
			suspects = append(suspects, ref)
		case p.counts && len(p.found) == 1:
			c.matched[p.outlet]++
		}
	}
	if err := c.lookUpAll(ctx, suspects[:min(len(suspects), maxLookups)]); err != nil {
		return err
	}
	if len(suspects) > maxLookups {
		var err error
		c.clock, err = c.host.Clock(ctx, c.lastCall.Load())
		if err != nil {
			return err
		}
	}
	expected, err := c.ledger.Expect(ctx, suspects)
	if err != nil {
		return err
	}
	for _, e := range expected {
		c.judge(e)
	}
	return nil
}

// lookUpAll replaces what the day's journal showed with what the whole journal holds: an entry may have a twin on another day.
func (c *comparison) lookUpAll(ctx context.Context, refs []string) error {
	group, ctx := panics.WithContext(ctx)
	group.SetLimit(hostReaders)
	for _, ref := range refs {
		group.Go(func() error {
			page, err := c.readPage(ctx, link.OpLookup, as400.Selection{Ref: ref})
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

func (c *comparison) judge(e deductions.Expectation) {
	p := c.pairings[e.HostRef]
	switch kind := differs(e, p.found); {
	case len(p.found) == 0 && (e.Version != p.version || e.Running):
		c.undecided[e.HostRef] = true // its entry may have come since the journal was read
	case kind == missingUpstream && !p.whole && c.clock == link.ClockDiffers:
		c.undecided[e.HostRef] = true // the host may have put it on another day
	case kind != agreed:
		c.differences[e.HostRef] = describe(kind, e, p.found, c.day)
	case len(p.found) == 1 && !p.whole && e.SentAt.Before(c.day.start.Add(-straddle)):
		// An earlier day's call cannot have made this entry, so it may well be a second one.
		c.differences[e.HostRef] = describe(unresolved, e, p.found, c.day)
	case len(p.found) == 1 && c.counts(e):
		c.matched[e.Outlet]++
	}
}
