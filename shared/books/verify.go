package books

import (
	"fmt"
	"maps"
)

// Findings are the result of verifying the books (B3).
type Findings struct {
	// Opened is false, and nothing was checked, if data of an earlier release has yet to be given its entries.
	Opened  bool  `json:"opened"`
	Entries int64 `json:"entries"`
	// Moved is how much money moved during the check. A smaller difference than that cannot be seen.
	Moved       Amount   `json:"moved"`
	Differences []string `json:"differences"`
}

// verifyTries gives a check the chance to run while nothing moves, and a lagging index the time to catch up.
const verifyTries = 3

// Verify compares the journal with the domains' own records, and its summaries with its entries.
// read returns a page of Audit, from a table or from a server.
func Verify(read func(cursor string) (AuditPage, error)) (found Findings, err error) {
	for range verifyTries {
		found, err = verifyOnce(read)
		if err != nil || (len(found.Differences) == 0 && found.Moved.IsZero()) {
			break
		}
	}
	return found, err
}

func verifyOnce(read func(cursor string) (AuditPage, error)) (Findings, error) {
	var (
		found      = Findings{Differences: []string{}}
		sums       = map[AuditPart]Lines{}
		start, end AuditPage
	)
	for cursor := new(""); cursor != nil; cursor = end.NextCursor {
		page, err := read(*cursor)
		if err != nil || (page.Part == AuditStart && !page.Opened) {
			return found, err
		}
		sums[page.Part], end = plus(sums[page.Part], page.Balances), page
		switch page.Part {
		case AuditStart:
			start = page
		case AuditEntries:
			found.Entries += page.Entries
		}
		for _, id := range page.Unbalanced {
			found.differ("entry %s does not balance", id)
		}
	}

	found.Opened, found.Moved = true, end.Recorded.Minus(start.Recorded)
	if found.Entries < start.Entries || found.Entries > end.Entries {
		found.differ("the journal holds %d entries, and %d were posted", found.Entries, end.Entries)
	}
	posted := end.Posted.Minus(start.Posted)
	found.compare(sums[AuditEnd], sums[AuditEntries], posted, "its entries add up to")
	found.compare(sums[AuditEnd], sums[AuditDays], posted, "its days add up to")

	journal := plus(sums[AuditEnd], end.Unposted)
	maps.DeleteFunc(journal, func(account Account, _ Amount) bool { return !account.hasSubledger() })
	found.compare(journal, sums[AuditRecords], found.Moved, "the records behind it add up to")
	return found, nil
}

// hasSubledger reports whether some domain's records say what the account must hold.
func (a Account) hasSubledger() bool {
	return a == Wallets || a == Unapplied || a.inChart() == anyClearing
}

func plus(lines Lines, balances []Balance) Lines {
	lines = maps.Clone(lines)
	for _, b := range balances {
		lines.Add(b.Account, b.Balance)
	}
	return lines
}

func (f *Findings) differ(format string, args ...any) {
	f.Differences = append(f.Differences, fmt.Sprintf(format, args...))
}

// compare notes each account in which two sums are further apart than what moved between their readings.
func (f *Findings) compare(journal, other Lines, moved Amount, otherIs string) {
	apart := Totals{Lines: other}.Negated().Lines
	apart.addAll(journal)
	for _, account := range apart.accounts() {
		if apart[account].Minus(moved).Sign() > 0 || apart[account].Plus(moved).Sign() < 0 {
			f.differ("%s holds %s, and %s %s", account, journal[account], otherIs, other[account])
		}
	}
}
