package reconciliation

import (
	"time"

	"lunas/shared/platform/table"
	"lunas/shared/points/as400"
	"lunas/shared/points/cp"
	"lunas/shared/points/deductions"
)

// DiscrepancyKind is a way for the ledger and the journal to differ.
type DiscrepancyKind string

const (
	agreed          DiscrepancyKind = ""
	missingUpstream DiscrepancyKind = "missing_upstream"
	missingLocal    DiscrepancyKind = "missing_local"
	otherAmount     DiscrepancyKind = "amount"
	repeated        DiscrepancyKind = "repeated"
	unresolved      DiscrepancyKind = "unknown"
)

// Discrepancy is a deduction or a reversal on which the ledger and the journal differ.
type Discrepancy struct {
	Kind       DiscrepancyKind `json:"kind" enum:"missing_upstream,missing_local,amount,repeated,unknown" doc:"How the ledger and the AS/400 differ."`
	Ref        string          `json:"ref" doc:"The till's, or the host's if Lunas has no row."`
	MemberID   string          `json:"memberId" doc:"The member's id on the AS/400."`
	Outlet     string          `json:"outlet" doc:"The outlet's code."`
	LocalCP    *cp.Amount      `json:"localCp" nullable:"true" doc:"Points deducted by the ledger; negative for a reversal."`
	UpstreamCP *cp.Amount      `json:"upstreamCp" nullable:"true" doc:"The same by the journal, added up if repeated."`
	HostRef    string          `json:"hostRef" doc:"The AS/400's own reference."`
	Date       string          `json:"date" format:"date" doc:"The day, in Jakarta."`
	Accepted   *Acceptance     `json:"accepted,omitempty" doc:"Who accepted it, and why, if anyone has."`
}

// Acceptance is a person's word that a discrepancy is explained. It ends if the discrepancy changes.
type Acceptance struct {
	At    time.Time `json:"at" doc:"When it happened."`
	By    string    `json:"by" doc:"The key's name."`
	KeyID string    `json:"keyId" doc:"The id of the key that did it."`
	Note  string    `json:"note" doc:"Why the difference was accepted."`
}

// StoredDiscrepancy is an item of a day's list.
type StoredDiscrepancy struct {
	table.Stored
	Discrepancy
}

func discrepanciesOf(date string) string { return "points#discrepancies#" + date }

// Place implements table.Record.
func (d *StoredDiscrepancy) Place() table.Place {
	return table.Place{Key: table.Key{PK: discrepanciesOf(d.Date), SK: "ref#" + d.HostRef}}
}

// same reports whether two comparisons found the same thing.
func (d Discrepancy) same(other Discrepancy) bool {
	equal := func(a, b *cp.Amount) bool { return a == b || (a != nil && b != nil && *a == *b) }
	return d.Kind == other.Kind && d.MemberID == other.MemberID && equal(d.LocalCP, other.LocalCP) && equal(d.UpstreamCP, other.UpstreamCP)
}

// needsPerson leaves out a movement that is only waiting for its outcome: if that lasts, it is a problem of its own.
func (d Discrepancy) needsPerson() bool {
	waiting := d.Kind == unresolved && d.UpstreamCP == nil
	return d.Accepted == nil && !waiting
}

// posting is as much of a journal entry as a comparison needs.
type posting struct {
	memberID string
	points   cp.Amount
}

func postingOf(e as400.Entry) posting { return posting{e.Member.ID, e.Points} }

func expectedPosting(e deductions.Expectation) posting { return posting{e.MemberID, e.Points} }

// differs compares what the ledger says of a reference with all that the journal holds under it.
func differs(e deductions.Expectation, found []posting) DiscrepancyKind {
	switch {
	case len(found) > 1:
		return repeated
	case len(found) == 1 && !e.Made && !e.Running && !e.Unknown:
		return missingLocal
	case len(found) == 1 && found[0] != expectedPosting(e):
		return otherAmount
	case len(found) == 1:
		return agreed
	case e.Made:
		return missingUpstream
	case e.Unknown, e.Owed:
		return unresolved
	default:
		return agreed
	}
}

func describe(kind DiscrepancyKind, e deductions.Expectation, found []posting, on day) Discrepancy {
	described := Discrepancy{Kind: kind, Ref: e.HostRef, HostRef: e.HostRef, Date: on.date()}
	if len(found) > 0 {
		described.MemberID, described.UpstreamCP = found[0].memberID, new(cp.Amount)
		for _, p := range found {
			*described.UpstreamCP -= p.points
		}
	}
	if e.Version != "" {
		described.Ref, described.MemberID, described.Outlet = e.Ref, e.MemberID, e.Outlet
		if kind != missingLocal {
			described.LocalCP = new(-e.Points)
		}
	}
	return described
}
