package deductions

import (
	"context"
	"slices"
	"time"

	"lunas/shared/books"
	"lunas/shared/platform/actor"
	"lunas/shared/platform/table"
	"lunas/shared/points/cp"
	"lunas/shared/points/link"
)

// PointsReversal is a finished void or return. It never changes.
type PointsReversal struct {
	At        time.Time `json:"at" doc:"When it was sent to the AS/400."`
	Kind      string    `json:"kind" enum:"void,return" doc:"A void gives back all that is left, and a return a part."`
	Ref       string    `json:"ref" doc:"The deduction's."`
	ReturnRef string    `json:"returnRef" doc:"Your reference for the return."`
	MemberID  string    `json:"memberId" doc:"The member's id on the AS/400."`
	CP        cp.Amount `json:"cp" doc:"What it takes off its day in the daily report."`
	Outlet    string    `json:"outlet" doc:"The deduction's."`
	By        string    `json:"by" doc:"The key's name."`
	KeyID     string    `json:"keyId" doc:"The id of the key that did it."`
	Cashier   string    `json:"cashier" doc:"Who was at the till, as the caller gave it."`
	Reason    string    `json:"reason" doc:"Why, as the caller gave it."`
	HostRef   string    `json:"hostRef" doc:"The AS/400's own reference."`
}

// BookedReversal lists a reversal under its own day.
type BookedReversal struct {
	table.Stored
	PointsReversal
}

const bookedReversals table.Sharded = "points#given-back"

// Place implements table.Record.
func (b *BookedReversal) Place() table.Place {
	return table.Place{Key: table.Key{PK: bookedReversals.PartitionOf(b.HostRef), SK: table.TimeKey(b.At) + b.HostRef}}
}

func (m movement) listed() *BookedReversal {
	return &BookedReversal{PointsReversal: PointsReversal{
		At: m.StartedAt, Kind: string(m.kind), Ref: m.of.Ref, ReturnRef: m.returnRef, MemberID: m.of.MemberID, CP: m.points,
		Outlet: m.of.Outlet, By: m.by.Name, KeyID: m.by.KeyID, Cashier: m.by.Cashier, Reason: m.by.Reason, HostRef: m.hostRef,
	}}
}

// Reversals lists the finished voids and returns that the actor may see.
func (s *Service) Reversals(by actor.Actor, filter Filter) table.Listing[BookedReversal] {
	listing := table.Listing[BookedReversal]{PKs: bookedReversals.Partitions()}
	if _, confined := link.ConfinedTo(by); confined || filter != (Filter{}) {
		listing.Keep = func(b BookedReversal) bool { return filter.keeps(by, b.MemberID, b.Outlet) }
	}
	return listing
}

// counts reports whether the movement has changed what the ledger says was spent.
// A void does so even if the host had lost the deduction, which then counts no longer.
func (m movement) counts() bool { return m.State == done || (m.kind == kindVoid && m.State == refused) }

// book marks the movements that count and are not in the books yet, and returns the writes that put them there.
// They must be committed with the deduction.
func (d *Deduction) book(now time.Time) (writes []table.Write) {
	for _, m := range d.movements() {
		if m.Booked || !m.counts() {
			continue
		}
		m.Booked = true
		writes = append(writes, books.Record(m.entry(), now)...)
		if m.kind != kindDeduction {
			writes = append(writes, table.Put(m.listed()).Regardless())
		}
	}
	return writes
}

// entry has figures and no lines, since points are not rupiah.
func (m movement) entry() books.Entry {
	e := books.Entry{EffectiveAt: m.StartedAt, Origin: books.Origin{Outlet: m.of.Outlet, Cashier: m.by.Cashier}}
	switch m.kind {
	case kindDeduction:
		e.Count(books.DeductionsCount, 1)
		e.Count(books.PointsDeducted, int64(-m.points))
	case kindVoid:
		e.Count(books.VoidsCount, 1)
		e.Count(books.PointsReturned, int64(m.points))
	case kindReturn:
		e.Count(books.PointsReturned, int64(m.points))
	}
	return e
}

// Subledger books the deductions and voids that were stored before there were books.
var Subledger = books.Subledger{Backfill: backfill}

// backfillPage fits one commit: such a deduction takes four writes if it was voided.
const backfillPage = table.MaxCommitItems / 4

func backfill(ctx context.Context, t *table.Table, cursor string, now time.Time) (next string, err error) {
	page, next, err := table.List[Deduction](ctx, t, table.Listing[Deduction]{Index: table.IndexA, PKs: ledger.Partitions(), Cursor: cursor, Limit: backfillPage})
	if err != nil {
		return "", err
	}
	var unbooked []*Deduction
	for _, d := range page {
		if slices.ContainsFunc(d.movements(), func(m movement) bool { return !m.Booked && (m.counts() || m.pending()) }) {
			unbooked = append(unbooked, &d)
		}
	}
	return next, table.Retry(ctx, func() error {
		if err := loadAll(ctx, t, unbooked); err != nil { // the index may lag
			return err
		}
		var writes []table.Write
		for _, d := range unbooked {
			if entries := d.book(now); len(entries) > 0 {
				writes = append(append(writes, table.Put(d)), entries...)
			}
		}
		return t.Commit(ctx, writes...)
	})
}
