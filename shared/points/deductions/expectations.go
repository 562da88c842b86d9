package deductions

import (
	"context"
	"slices"
	"strings"
	"time"

	"lunas/shared/platform/clock"
	"lunas/shared/platform/table"
	"lunas/shared/points/cp"
)

// loadBatch is how many deductions are read at once.
const loadBatch = 100

// Expectation is what the ledger says of one reference in the host's journal. Only HostRef is set if it knows none.
type Expectation struct {
	HostRef               string
	Ref, MemberID, Outlet string
	Points                cp.Amount // negative if they leave the member
	SentAt                time.Time
	Version               string // of the deduction

	Made bool // the journal must hold it
	// The journal may or may not hold one that is Running, or Unknown. One that is Owed is yet to be sent.
	Running, Unknown, Owed bool
}

// IsDeduction tells a deduction from a reversal.
func (e Expectation) IsDeduction() bool { return strings.HasPrefix(e.HostRef, deductionPrefix) }

func (m movement) expectation(now time.Time) Expectation {
	d := m.of
	// A deduction that was voided after the host had lost it is gone from both sides.
	gone := m.kind == kindDeduction && d.Reverse.Refusal == noOriginal
	return Expectation{
		HostRef: m.hostRef, Ref: d.Ref, MemberID: d.MemberID, Outlet: d.Outlet, Points: m.points, SentAt: m.StartedAt, Version: d.Version(),
		Made: m.State == done && !gone, Running: m.stateAt(now) == running, Unknown: m.stateAt(now) == unknown, Owed: m.owed(),
	}
}

// reversalMark lists a deduction under a day on which one of its reversals was sent, which may be long after its own.
type reversalMark struct {
	table.Stored
	Date string `json:"date"`
	ID   string `json:"id"`
}

func (m *reversalMark) Place() table.Place {
	return table.Place{Key: table.Key{PK: "points#reversals#" + m.Date, SK: m.ID}}
}

// VisitDay visits, one at a time and in no order, the movements of the Jakarta day that begins at start.
// The deductions come from an index, which may lag.
func (s *Service) VisitDay(ctx context.Context, start time.Time, visit func(Expectation)) error {
	date, now := clock.Date(start), s.Now()
	err := table.Walk(ctx, s.Table, table.IndexA, ledger, start, start.AddDate(0, 0, 1).Add(-time.Millisecond), func(d *Deduction) {
		if d.Deduct.State != untried {
			visit(d.deduction().expectation(now))
		}
	})
	if err != nil {
		return err
	}
	var reversed []*Deduction
	for mark, err := range table.All[reversalMark](ctx, s.Table, table.Range{PK: (&reversalMark{Date: date}).Place().PK, Limit: 1000}) {
		if err != nil {
			return err
		}
		reversed = append(reversed, &Deduction{ID: mark.ID})
	}
	if err := loadAll(ctx, s.Table, reversed); err != nil {
		return err
	}
	for _, d := range reversed {
		for _, m := range d.movements() {
			if m.kind != kindDeduction && clock.Date(m.StartedAt) == date {
				visit(m.expectation(now))
			}
		}
	}
	return nil
}

// Expect returns what the ledger says of each host reference, from a consistent read.
func (s *Service) Expect(ctx context.Context, hostRefs []string) ([]Expectation, error) {
	// A reference holds its deduction's id, unless it is a return's.
	claims := make([]*returnClaim, len(hostRefs))
	var possibleReturns []*returnClaim
	for i, hostRef := range hostRefs {
		id, isReversal := strings.CutPrefix(hostRef, reversalPrefix)
		if !isReversal {
			id = strings.TrimPrefix(hostRef, deductionPrefix)
		}
		claims[i] = &returnClaim{ID: id, DeductionID: id}
		if isReversal {
			possibleReturns = append(possibleReturns, claims[i])
		}
	}
	if err := loadAll(ctx, s.Table, possibleReturns); err != nil {
		return nil, err
	}
	rows := make([]*Deduction, len(hostRefs))
	for i, claim := range claims {
		rows[i] = &Deduction{ID: claim.DeductionID}
	}
	if err := loadAll(ctx, s.Table, rows); err != nil {
		return nil, err
	}
	expected := make([]Expectation, len(hostRefs))
	for i, d := range rows {
		expected[i].HostRef = hostRefs[i]
		if m, found := d.movement(hostRefs[i]); found && d.Exists() {
			expected[i] = m.expectation(s.Now())
		}
	}
	return expected, nil
}

func loadAll[T table.Record](ctx context.Context, t *table.Table, all []T) error {
	for batch := range slices.Chunk(all, loadBatch) {
		records := make([]table.Record, len(batch))
		for i, record := range batch {
			records[i] = record
		}
		if err := t.Load(ctx, records...); err != nil {
			return err
		}
	}
	return nil
}
