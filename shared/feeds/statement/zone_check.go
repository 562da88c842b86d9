package statement

import (
	"context"
	"slices"
	"time"

	"lunas/shared/matching/transaction"
	"lunas/shared/platform/clock"
	"lunas/shared/platform/reject"
	"lunas/shared/scopes"
)

// comparedSales is how many of the sales that Lunas knows are looked for in a file.
const comparedSales = 500

// checkZone asks for the zone if a file's times do not look like Jakarta's. Taken as
// they stand, they would add known sales again, and could settle the payments of another hour.
func (i *Importer) checkZone(ctx context.Context, scope scopes.Scope, entries []entry) error {
	rows := slices.DeleteFunc(takenOf(entries), func(e *entry) bool { return !e.zoneless })
	if len(rows) == 0 {
		return nil
	}
	reach := pairingReach(scope)
	first, last := rows[0], rows[len(rows)-1]
	known, err := i.matching.Between(ctx, scope.ID, first.Time.Add(-WIT.aheadOfJakarta()-reach), last.Time.Add(reach), comparedSales)
	if err != nil {
		return err
	}

	// Asked for apart, so that a busy evening does not crowd the file's own hours out of the comparison.
	later, err := i.matching.Between(ctx, scope.ID, clock.Later(last.Time.Add(reach+time.Millisecond), first.Time.Add(-UTC.aheadOfJakarta()-reach)),
		last.Time.Add(-UTC.aheadOfJakarta()+reach), comparedSales)
	if err != nil {
		return err
	}
	known = append(known, later...)

	file := indexRows(rows, reach)
	likeliest, found := WIB, file.find(known, WIB)
	for _, zone := range []Zone{WITA, WIT, UTC} {
		if inZone := file.find(known, zone); len(inZone) > len(found) {
			likeliest, found = zone, inZone
		}
	}
	if likeliest != WIB {
		return reject.Field("zone", "zone_differs",
			"the file's times name no zone, and look like {zone}: read so, {count} of its rows are sales that Lunas knows, such as line {line}; set zone to WIB, WITA, WIT or UTC",
			likeliest, len(found), found[0].line)
	}

	// Further ahead than any of the zones, it is a wrong date and no sign of a zone.
	if ahead := last.Time.Sub(i.matching.Now()); ahead > reach && ahead <= WIT.aheadOfJakarta()+reach {
		return reject.Field("zone", "time_ahead",
			"the file's times name no zone, and line {line} has {time}, which is still to come in Jakarta; set zone to WIB, WITA or WIT",
			last.line, last.Time.In(clock.Jakarta).Format("15:04"))
	}
	return nil
}

// rowIndex finds a known sale among a file's rows.
type rowIndex struct {
	byID     map[string]*entry
	byAmount map[int64][]*entry // oldest first
	reach    time.Duration
}

func indexRows(rows []*entry, reach time.Duration) rowIndex {
	index := rowIndex{byID: map[string]*entry{}, byAmount: map[int64][]*entry{}, reach: reach}
	for _, e := range rows {
		if e.ProviderID != "" {
			index.byID[e.ProviderID] = e
		}
		index.byAmount[e.Amount] = append(index.byAmount[e.Amount], e)
	}
	return index
}

// find returns a row for each known sale that the file would have, were it written in the zone.
func (index rowIndex) find(known []transaction.Transaction, zone Zone) (found []*entry) {
	for _, sale := range known {
		if row := index.rowOf(sale, sale.Time.Add(zone.aheadOfJakarta())); row != nil {
			found = append(found, row)
		}
	}
	return found
}

func (index rowIndex) rowOf(sale transaction.Transaction, written time.Time) *entry {
	candidates := index.byAmount[sale.Amount]
	if row := index.byID[sale.ProviderID]; row != nil {
		candidates = []*entry{row}
	}
	from, _ := slices.BinarySearchFunc(candidates, written.Add(-index.reach), func(e *entry, at time.Time) int { return e.Time.Compare(at) })
	if from == len(candidates) || candidates[from].Time.After(written.Add(index.reach)) {
		return nil
	}
	row := candidates[from]
	if hasProvidersID(sale) && row.ProviderID != "" && row.ProviderID != sale.ProviderID {
		return nil // another sale at the same price
	}
	return row
}

// hasProvidersID reports whether a sale's id is one that a report would have. A pushed row's is the sender's own.
func hasProvidersID(sale transaction.Transaction) bool {
	first := sale.View().Sources[0]
	return sale.ProviderID != "" && (first == transaction.FeedSource || first == transaction.StatementSource)
}
