package httpapi

import (
	"cmp"
	"context"
	"encoding/base64"
	"unicode/utf8"

	"lunas/shared/platform/reject"
	"lunas/shared/platform/table"
)

const defaultLimit = 50

// ListQuery is embedded in the input of every list.
type ListQuery struct {
	Limit  int    `query:"limit" minimum:"1" maximum:"200" doc:"50 by default."`
	Cursor string `query:"cursor" maxLength:"512" doc:"The nextCursor of the previous page."`
}

// Page is the body of every list.
type Page[View any] struct {
	Items      []View  `json:"items" doc:"The items of this page."`
	NextCursor *string `json:"nextCursor" doc:"Pass it as cursor to read on. Null at the end."`

	file []byte
}

// List answers with one page of the listing, each record as view shows it.
func List[T, View any, P table.RecordOf[T]](ctx context.Context, t *table.Table, q ListQuery, listing table.Listing[T], view func(T) View) (*Reply[Page[View]], error) {
	return listPage[T, View, P](ctx, t, q, listing, func(records []T) ([]View, error) { return PageOf(records, view).Items, nil })
}

func listPage[T, View any, P table.RecordOf[T]](ctx context.Context, t *table.Table, q ListQuery, listing table.Listing[T], views func([]T) ([]View, error)) (*Reply[Page[View]], error) {
	cursor, err := base64.RawURLEncoding.DecodeString(q.Cursor)
	if err != nil || !utf8.Valid(cursor) {
		return nil, reject.Field("cursor", "bad_cursor", "pass the nextCursor of the previous page, unchanged")
	}
	listing.Cursor, listing.Limit = string(cursor), cmp.Or(q.Limit, defaultLimit)
	records, next, err := table.List[T, P](ctx, t, listing)
	if err != nil {
		return nil, err
	}
	items, err := views(records)
	if err != nil {
		return nil, err
	}
	page := Page[View]{Items: items}
	if next != "" {
		page.NextCursor = new(base64.RawURLEncoding.EncodeToString([]byte(next)))
	}
	return OK(page), nil
}

// PageOf is a list that ends with these records.
func PageOf[T, View any](records []T, view func(T) View) Page[View] {
	page := Page[View]{Items: make([]View, len(records))}
	for i, record := range records {
		page.Items[i] = view(record)
	}
	return page
}

// OrNull turns a zero value into JSON's null.
func OrNull[T comparable](value T) *T {
	if value == *new(T) {
		return nil
	}
	return &value
}
