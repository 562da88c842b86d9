package httpapi

import (
	"bytes"
	"context"
	"fmt"
	"io"
	"time"

	"github.com/danielgtaylor/huma/v2"

	"lunas/shared/platform/clock"
	"lunas/shared/platform/reject"
	"lunas/shared/platform/table"
)

const (
	// maxExportBytes leaves room for the JSON that Lambda wraps round a reply of at most 6 MB.
	maxExportBytes = 4 << 20
	// A part ends once it is this long, or has taken this long, which is well within what a reply may hold and take.
	partBytes = 1 << 20
	partTime  = 10 * time.Second
	// exportRows is how many rows are read at once.
	exportRows = 500
)

// Days is a run of Jakarta dates, both ends included.
type Days struct {
	From string `query:"from" format:"date" doc:"The first day, in Jakarta."`
	To   string `query:"to" format:"date" doc:"The last day, in Jakarta."`
}

// Span returns the first and the last millisecond of the days. An end that was not given is zero.
func (d Days) Span() (first, last time.Time, err error) {
	// huma has checked the format, so only an empty date fails to parse.
	first, _ = time.ParseInLocation(time.DateOnly, d.From, clock.Jakarta)
	if lastDay, err := time.ParseInLocation(time.DateOnly, d.To, clock.Jakarta); err == nil {
		last = lastDay.AddDate(0, 0, 1).Add(-time.Millisecond)
		if last.Before(first) {
			return first, last, reject.Field("from", "from_after_to", "{from} is after to, {to}", d.From, d.To)
		}
	}
	return first, last, nil
}

// FileQuery is embedded in the input of a list that takes dates and can be a file.
type FileQuery struct {
	ListQuery
	Days
	Parts bool `query:"parts" doc:"Send a file of any size in parts. Pass each part's Next-Cursor header as cursor until there is none, and join the parts."`
}

// Starts reports whether the reply begins a file, and so has its header. A page does; a later part does not.
func (q FileQuery) Starts() bool { return !q.Parts || q.Cursor == "" }

// Full reports whether a reply that was begun then, and has so many bytes, should take no more.
// It rejects a file that was asked for whole and is too large.
func (q FileQuery) Full(size int, begun time.Time) (bool, error) {
	if size > maxExportBytes {
		return true, reject.TooLarge.Because("export_too_large", "the export is over 4 MB; narrow from and to, or ask for it with parts=true")
	}
	return q.Parts && (size >= partBytes || time.Since(begun) > partTime), nil
}

// ExportQuery is embedded in the input of a list that takes dates and can be a spreadsheet.
type ExportQuery struct {
	FileQuery
	Format string `query:"format" enum:"json,csv" doc:"csv gives every row, up to 4 MB; with limit, one page and a Next-Cursor header."`
}

// Exported is a list as JSON or as a file.
type Exported[View any] struct {
	ContentType string `header:"Content-Type" hidden:"true"`
	Disposition string `header:"Content-Disposition" hidden:"true"`
	NextCursor  string `header:"Next-Cursor" doc:"For a page or a part of a file that is not the last."`
	Body        Page[View]
}

// AsJSON answers with a page.
func AsJSON[View any](page Page[View]) *Exported[View] {
	return &Exported[View]{ContentType: jsonType, Body: page}
}

// AsFile answers with text in CSVType or TextType. next is the cursor of what follows, if anything does.
func AsFile[View any](name, mediaType string, text []byte, next string) *Exported[View] {
	return &Exported[View]{
		ContentType: mediaType, Disposition: fmt.Sprintf("attachment; filename=%q", name), NextCursor: next, Body: Page[View]{file: text},
	}
}

// Export is List for a listing whose sort keys start with table.TimeKey. Its CSV is a Sheet of the views.
func Export[T, View any, P table.RecordOf[T]](ctx context.Context, t *table.Table, q ExportQuery, listing table.Listing[T], view func(T) View) (*Exported[View], error) {
	return ExportPages[T, View, P](ctx, t, q, listing, func(records []T) ([]View, error) { return PageOf(records, view).Items, nil })
}

// ExportPages is Export for views that need other records, which it lets one call read for a whole page.
func ExportPages[T, View any, P table.RecordOf[T]](ctx context.Context, t *table.Table, q ExportQuery, listing table.Listing[T], views func([]T) ([]View, error)) (*Exported[View], error) {
	first, last, err := q.Span()
	if err != nil {
		return nil, err
	}
	if !first.IsZero() {
		listing.From = table.TimeKey(first)
	}
	if !last.IsZero() {
		listing.To = table.TimeKeyEnd(last)
	}
	if q.Format != "csv" {
		reply, err := listPage[T, View, P](ctx, t, q.ListQuery, listing, views)
		if err != nil {
			return nil, err
		}
		return AsJSON(reply.Body), nil
	}

	var text bytes.Buffer
	sheet, begun, onePage := NewSheet[View](&text, q.Starts()), time.Now(), q.Limit > 0
	if !onePage {
		q.Limit = exportRows
	}
	for {
		reply, err := listPage[T, View, P](ctx, t, q.ListQuery, listing, views)
		if err != nil {
			return nil, err
		}
		if err := sheet.Add(reply.Body.Items...); err != nil {
			return nil, err
		}
		q.Cursor = ""
		if reply.Body.NextCursor != nil {
			q.Cursor = *reply.Body.NextCursor
		}
		full, err := q.Full(text.Len(), begun)
		if err != nil {
			return nil, err
		}
		if full || onePage || q.Cursor == "" {
			return AsFile[View]("lunas.csv", CSVType, text.Bytes(), q.Cursor), nil
		}
	}
}

// TextType is the media type of a file that is no spreadsheet.
const TextType = "text/plain; charset=utf-8"

// fileFormat sends the text that AsFile was given.
var fileFormat = huma.Format{Marshal: func(w io.Writer, body any) error {
	page, ok := body.(interface{ text() []byte })
	if !ok {
		return fmt.Errorf("%T is not a list", body)
	}
	_, err := w.Write(page.text())
	return err
}}

func (p Page[View]) text() []byte { return p.file }
