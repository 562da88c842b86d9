package books

import (
	"context"
	"fmt"
	"iter"
	"strings"
	"time"

	"lunas/shared/platform/clock"
	"lunas/shared/platform/httpapi"
	"lunas/shared/platform/table"
)

// JournalEntry is an entry as the API shows it.
type JournalEntry struct {
	ID          string        `json:"id" doc:"Entries are numbered from jrn_1, without gaps, in the order that they were posted."`
	Date        string        `json:"date" format:"date" doc:"The day that it counts on: that of effectiveAt or, if that was closed, the first open day."`
	EffectiveAt time.Time     `json:"effectiveAt" doc:"When the money moved."`
	Kind        Kind          `json:"kind" enum:"sale,topup,receipt,dismissal,fee,refund,reversal,capture,adjustment,payout,correction,summary" doc:"What it is about."`
	SourceID    *string       `json:"sourceId" doc:"The id of the transaction, hold, order, refund or payout."`
	Reference   *string       `json:"reference" doc:"Your own reference for it."`
	ScopeID     *string       `json:"scopeId" doc:"The store."`
	Outlet      *string       `json:"outlet" doc:"The outlet of the key that made the sale."`
	Cashier     *string       `json:"cashier" doc:"As the sale gave it."`
	KeyID       *string       `json:"keyId" doc:"The key that asked for it."`
	Lines       []JournalLine `json:"lines" doc:"The debits equal the credits."`
}

// JournalLine is one account's part in an entry.
type JournalLine struct {
	Account Account `json:"account" doc:"One of the journal's accounts, or clearing:SCOPE_ID."`
	Debit   Amount  `json:"debit" doc:"Rupiah, to two decimals; 0 on a credit."`
	Credit  Amount  `json:"credit" doc:"Rupiah, to two decimals; 0 on a debit."`
}

// dated is an entry on its way out of the books.
type dated struct {
	Entry
	id, date string
	// position is the sort key of the item that it came from, then a slash and its place in that item.
	position string
}

func (d dated) view() JournalEntry {
	return JournalEntry{
		ID: d.id, Date: d.date, EffectiveAt: d.EffectiveAt, Kind: d.Kind, SourceID: httpapi.OrNull(d.SourceID), Reference: httpapi.OrNull(d.Reference),
		ScopeID: httpapi.OrNull(d.ScopeID), Outlet: httpapi.OrNull(d.Outlet), Cashier: httpapi.OrNull(d.Cashier), KeyID: httpapi.OrNull(d.KeyID),
		Lines: d.Lines.view(),
	}
}

// view puts the debits first, as journals do.
func (l Lines) view() []JournalLine {
	var debits, credits []JournalLine
	for _, account := range l.accounts() {
		if amount := l[account]; amount.Sign() > 0 {
			debits = append(debits, JournalLine{Account: account, Debit: amount})
		} else {
			credits = append(credits, JournalLine{Account: account, Credit: amount.Negated()})
		}
	}
	return append(debits, credits...)
}

func entryID(number int64) string { return fmt.Sprint("jrn_", number) }

// selection is a run of days, read in one direction from after a position.
type selection struct {
	httpapi.Days
	within      Origin
	newestFirst bool
	after       string
}

// in returns the range of a partition that holds what is left of the selection.
func (s selection) in(partition string) table.Range {
	r := during(partition, s.From, s.To)
	r.Descending, r.Limit = s.newestFirst, 16
	switch item, _, _ := strings.Cut(s.after, "/"); {
	case item == "":
	case !s.newestFirst:
		r.From = max(r.From, item)
	case r.To == "" || item < r.To:
		r.To = item + "~"
	}
	return r
}

// passed reports whether an earlier reply has covered the position.
func (s selection) passed(position string) bool {
	if s.newestFirst {
		return s.after != "" && position >= s.after
	}
	return position <= s.after
}

// entries yields the journal's entries. Those of other origins come without lines, so that a reader can stop at them too.
func (s selection) entries(ctx context.Context, t *table.Table) iter.Seq2[dated, error] {
	return func(yield func(dated, error) bool) {
		for p, err := range table.All[page](ctx, t, s.in(journalPartition)) {
			if err != nil {
				yield(dated{}, err)
				return
			}
			key := p.Place().SK
			for i := range p.Entries {
				if s.newestFirst {
					i = len(p.Entries) - 1 - i
				}
				d := dated{Entry: p.Entries[i].Entry, id: entryID(p.Entries[i].Number), date: p.Date, position: fmt.Sprintf("%s/%03d", key, i)}
				if !s.within.Covers(d.Origin) {
					d.Lines = nil
				}
				if !s.passed(d.position) && !yield(d, nil) {
					return
				}
			}
		}
	}
}

// summaries is like entries, and yields one for each day and store.
func (s selection) summaries(ctx context.Context, t *table.Table) iter.Seq2[dated, error] {
	return func(yield func(dated, error) bool) {
		var sum dated
		flush := func() bool { return sum.position == "" || s.passed(sum.position) || yield(sum, nil) }
		for day, err := range table.All[Summary](ctx, t, s.in(daysPartition)) {
			if err != nil {
				yield(dated{}, err)
				return
			}
			if position := day.storeKey() + "/"; position != sum.position {
				if !flush() {
					return
				}
				sum = s.emptySummary(day, position)
			}
			if s.within.Covers(day.Origin) {
				sum.Lines.addAll(day.Lines)
			}
		}
		flush()
	}
}

func (s selection) emptySummary(day Summary, position string) dated {
	start, _ := time.ParseInLocation(time.DateOnly, day.Period, clock.Jakarta) // posting wrote it
	return dated{
		Entry: Entry{Kind: KindSummary, EffectiveAt: start.UTC(), Origin: Origin{day.ScopeID, s.within.Outlet, s.within.Cashier}},
		id:    strings.TrimSuffix("sum_"+day.Period+"_"+day.ScopeID, "_"), date: day.Period, position: position,
	}
}
