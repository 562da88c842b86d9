package books

import (
	"bytes"
	"cmp"
	"context"
	"encoding/base64"
	"time"
	"unicode/utf8"

	"lunas/shared/platform/httpapi"
	"lunas/shared/platform/reject"
)

// OriginQuery is embedded in the input of a route that can be narrowed to an origin.
type OriginQuery struct {
	ScopeID string `query:"scopeId" maxLength:"64" doc:"Only this store."`
	Outlet  string `query:"outlet" maxLength:"64" doc:"Only this outlet."`
	Cashier string `query:"cashier" maxLength:"64" doc:"Only this cashier."`
}

type entriesQuery struct {
	httpapi.FileQuery
	OriginQuery
	Format  string `query:"format" enum:"json,csv,xero,hledger" doc:"A file holds every entry, oldest first, up to 4 MB."`
	Summary bool   `query:"summary" doc:"One entry for each day and store, with each account's net change."`
}

const (
	defaultPageEntries = 50
	// maxPageScan ends a page of JSON whose filter leaves out nearly all.
	maxPageScan = 20_000
)

func (s *Service) listEntries(ctx context.Context, in *entriesQuery) (*httpapi.Exported[JournalEntry], error) {
	if _, _, err := in.Span(); err != nil {
		return nil, err
	}
	after, err := base64.RawURLEncoding.DecodeString(in.Cursor)
	if err != nil || !utf8.Valid(after) {
		return nil, reject.Field("cursor", "bad_cursor", "pass the nextCursor of the previous page, unchanged")
	}
	within, err := s.Within(ctx, httpapi.CallerOf(ctx), Origin(in.OriginQuery))
	if err != nil {
		return nil, err
	}
	if _, err := s.catchUp(ctx); err != nil {
		return nil, err
	}
	selected := selection{Days: in.Days, within: within, after: string(after)}
	if in.Format == "" || in.Format == "json" {
		selected.newestFirst = true
		return s.pageOfEntries(ctx, in, selected)
	}
	return s.fileOfEntries(ctx, in, selected)
}

// take hands over entries until full says that there is no room for another, and returns the cursor of the rest, if any.
func (s *Service) take(ctx context.Context, selected selection, summary bool, full func() (bool, error), add func(dated) error) (string, error) {
	entries, last := selected.entries, ""
	if summary {
		entries = selected.summaries
	}
	for d, err := range entries(ctx, s.Table) {
		if err != nil {
			return "", err
		}
		if stop, err := full(); err != nil || (stop && last != "") {
			return base64.RawURLEncoding.EncodeToString([]byte(last)), err
		}
		last = d.position
		if len(d.Lines) == 0 {
			continue
		}
		if err := add(d); err != nil {
			return "", err
		}
	}
	return "", nil
}

func (s *Service) pageOfEntries(ctx context.Context, in *entriesQuery, selected selection) (*httpapi.Exported[JournalEntry], error) {
	items, scanned := []JournalEntry{}, 0
	full := func() (bool, error) {
		scanned++
		return len(items) == cmp.Or(in.Limit, defaultPageEntries) || scanned > maxPageScan, nil
	}
	next, err := s.take(ctx, selected, in.Summary, full, func(d dated) error {
		items = append(items, d.view())
		return nil
	})
	return httpapi.AsJSON(httpapi.Page[JournalEntry]{Items: items, NextCursor: httpapi.OrNull(next)}), err
}

func (s *Service) fileOfEntries(ctx context.Context, in *entriesQuery, selected selection) (*httpapi.Exported[JournalEntry], error) {
	var (
		own   settings
		text  bytes.Buffer
		write func(dated) error
	)
	if err := s.Table.Load(ctx, &own); err != nil {
		return nil, err
	}
	name, mediaType := "lunas-"+in.Format+".csv", httpapi.CSVType
	switch in.Format {
	case "csv":
		name, write = "lunas-journal.csv", debitCreditWriter(&text, &own, in.Starts())
	case "xero":
		write = xeroWriter(&text, &own, in.Starts())
	case "hledger":
		journal := newHledger(&text, &own)
		name, mediaType, write = "lunas.journal", httpapi.TextType, journal.write
		if err := s.openHledger(ctx, journal, selected); err != nil {
			return nil, err
		}
	}

	begun, written := time.Now(), 0
	full := func() (bool, error) {
		full, err := in.Full(text.Len(), begun)
		return full || (in.Limit > 0 && written == in.Limit), err
	}
	next, err := s.take(ctx, selected, in.Summary, full, func(d dated) error {
		written++
		return write(d)
	})
	return httpapi.AsFile[JournalEntry](name, mediaType, text.Bytes(), next), err
}

// openHledger starts a journal that begins mid-way with the balances of the day before. An outlet or a cashier has none.
func (s *Service) openHledger(ctx context.Context, journal *hledger, selected selection) error {
	if selected.after != "" || selected.From == "" || selected.within != (Origin{ScopeID: selected.within.ScopeID}) {
		return nil
	}
	balances, err := linesThrough(ctx, s.Table, selected.within.ScopeID, addDays(selected.From, -1))
	journal.open(selected.From, balances)
	return err
}
