// Package statement imports the reports that GoBiz and ShopeePay export.
//
// A file is read whole, because one row may decide how another is read, and is
// then handed to the writer a page at a time.
package statement

import (
	"context"
	"crypto/sha256"
	"net/http"
	"slices"
	"sync/atomic"
	"time"

	"lunas/shared/matching"
	"lunas/shared/platform"
	"lunas/shared/platform/clock"
	"lunas/shared/platform/httpapi"
	"lunas/shared/platform/needs"
	"lunas/shared/scopes"
)

const (
	pageRows = 1000
	// A page goes in steps, and ends early once pageTime is spent, well before the HTTP API gives up.
	stepRows = 200
	pageTime = 15 * time.Second
)

// Module returns the source's route.
func Module(service *matching.Service) platform.Module {
	return platform.Module{Routes: []httpapi.Route{httpapi.NewRoute(httpapi.Operation{
		Name: "import-statement", Method: http.MethodPost, Path: "/api/scopes/{id}/statements", Allow: scopes.Pushers,
		Summary:     "Import a GoBiz or ShopeePay report",
		Description: "The body is the file, as CSV or XLSX. Send it again with each nextOffset until that is null. Repeating a call does no harm.",
		Refusals:    []int{404, 413}, MaxBodyBytes: httpapi.MaxFileBytes,
		Needs: needs.Needs{MemoryMB: 1024}, // a workbook is unzipped in memory
	}, (&importer{matching: service}).importPage)}}
}

// Imported tells what became of one page of a statement.
type Imported struct {
	Rows       int          `json:"rows" doc:"How many this call took: known, added and skipped together."`
	Known      int          `json:"known" doc:"Money that Lunas had already seen, from any source."`
	Added      int          `json:"added"`
	Skipped    []SkippedRow `json:"skipped"`
	NextOffset *int         `json:"nextOffset" doc:"Null after the last row."`
	TotalRows  int          `json:"totalRows" doc:"In the whole file."`
}

type upload struct {
	httpapi.ByID
	Offset  int       `query:"offset" minimum:"0"`
	Dates   DateOrder `query:"dates" enum:"day-first,month-first" doc:"How to read 03/04/2026, if nothing in the file tells."`
	RawBody []byte    `contentType:"application/octet-stream"`
}

type importer struct {
	matching *matching.Service
	// last spares the later pages of a file from reading it again. Any instance would read it alike.
	last atomic.Pointer[remembered]
}

type remembered struct {
	from origin
	statement
}

// origin is all that the reading of a statement depends on.
type origin struct {
	file  [sha256.Size]byte
	store scopes.Identity
	dates DateOrder
}

func (i *importer) importPage(ctx context.Context, in *upload) (*httpapi.Reply[Imported], error) {
	deadline := time.Now().Add(pageTime)
	scope, err := i.matching.Scopes.ReportedScope(ctx, httpapi.CallerOf(ctx), in.ID)
	if err != nil {
		return nil, err
	}
	st, err := i.read(in, scope.Registered)
	if err != nil {
		return nil, err
	}
	if err := i.checkOwner(ctx, st.store, scope); err != nil {
		return nil, err
	}
	if in.Offset > len(st.entries) {
		return nil, httpapi.Invalid("offset: the file has only %d rows", len(st.entries))
	}

	page, next := Imported{Skipped: []SkippedRow{}, TotalRows: len(st.entries)}, in.Offset
	for step := range slices.Chunk(st.entries[next:min(next+pageRows, len(st.entries))], stepRows) {
		next += len(step)
		if err := i.importStep(ctx, scope, st.source, step, st.entries[next:], &page); err != nil {
			return nil, err
		}
		if time.Now().After(deadline) {
			break
		}
	}
	if next < len(st.entries) {
		page.NextOffset = &next
	}
	return httpapi.OK(page), nil
}

func (i *importer) read(in *upload, store scopes.Identity) (statement, error) {
	from := origin{sha256.Sum256(in.RawBody), store, in.Dates}
	if last := i.last.Load(); last != nil && last.from == from {
		return last.statement, nil
	}
	st, err := read(in.RawBody, store, in.Dates, "")
	if err == nil {
		i.last.Store(&remembered{from, st})
	}
	return st, err
}

func (i *importer) importStep(ctx context.Context, scope scopes.Scope, source string, step, rest []entry, page *Imported) error {
	var rows []matching.Row
	for _, e := range step {
		if e.skipped == nil {
			rows = append(rows, e.Row)
		} else {
			page.Skipped = append(page.Skipped, e.skippedRow())
		}
	}
	page.Rows += len(step)
	if len(rows) == 0 {
		return nil
	}
	reach := 2 * clock.Seconds(scope.Settings.ClockSkewSeconds)
	if err := i.matching.Confirm(ctx, scope, source, rivals(rows, rest, reach)); err != nil {
		return err
	}
	added, err := i.matching.Import(ctx, scope, source, rows)
	page.Added, page.Known = page.Added+added, page.Known+len(rows)-added
	return err
}

// rivals returns the rows still to come whose money one of these rows could be
// paired with (Q5). Those that Lunas knows by id must claim theirs first.
func rivals(rows []matching.Row, rest []entry, reach time.Duration) (found []matching.Row) {
	latest := map[int64]time.Time{} // by amount
	for _, row := range rows {
		latest[row.Amount] = row.Time
	}
	for _, e := range rest[:min(len(rest), pageRows)] {
		if e.skipped == nil && e.ProviderID != "" && !e.Time.After(latest[e.Amount].Add(reach)) {
			found = append(found, e.Row)
		}
	}
	return found
}
