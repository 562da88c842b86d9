package poller

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"time"

	"lunas/shared/matching"
	"lunas/shared/platform/secret"
	"lunas/shared/platform/table"
	"lunas/shared/scopes"
)

// A slice of the feed is sized to take a few pages, so that every poll gets somewhere.
const (
	firstSlice    = 2 * time.Hour
	shortestSlice = 2 * overlap
	longestSlice  = 6 * time.Hour
	pagesPerSlice = 8

	maxPages = 1000
	// sliceTime is how long into a poll a slice is left for the next.
	sliceTime = 25 * time.Second
)

// feedError is a failure of the provider, as opposed to one of Lunas's own.
type feedError struct{ cause error }

func (e feedError) Error() string { return e.cause.Error() }

// readSlice reads pages until they end or the poll's time does, and returns once their rows are stored.
// The slice has been read whole if its cursor is then empty.
func (r *reading) readSlice(ctx context.Context, slice *scopes.Bookmark) error {
	query := FeedQuery{Identity: r.Scope.Registered, From: slice.From, To: slice.To, Unproven: r.unproven}
	if slice.Ahead {
		query.To = slice.To.Add(r.Scope.Settings.Skew()) // the provider's clock may be ahead
	}
	var (
		observed []matching.Observation
		failure  error
	)
	for more := true; more; more = slice.Cursor != "" && slice.Pages < maxPages && r.Now().Sub(r.began) < sliceTime {
		// A page that fails may still have rows, and a next page.
		query.Cursor = slice.Cursor
		page, err := r.readPage(ctx, query)
		for _, row := range page.Rows {
			observed = append(observed, matching.Observe(r.Scope, matching.FeedSource, row, r.Now()))
		}
		slice.Cursor, failure = page.Next, cmp.Or(failure, err)
		slice.Pages++
	}
	if slice.Cursor != "" && slice.Pages >= maxPages {
		failure = feedError{fmt.Errorf("the feed had not ended after %d pages", slice.Pages)}
	}
	if failure == nil || slice.Pages > 1 {
		resizeSlice(&r.Poll, slice.To.Sub(slice.From), slice.Pages, failure == nil)
	}
	_, err := r.matching.Deliver(ctx, r.Scope.ID, observed)
	return errors.Join(failure, err)
}

func resizeSlice(w *scopes.PollState, span time.Duration, pages int, whole bool) {
	switch slice := cmp.Or(w.Slice, firstSlice); {
	case !whole || pages > pagesPerSlice:
		w.Slice = max(shortestSlice, min(span/2, span*pagesPerSlice/time.Duration(pages)))
	case span == slice && pages <= pagesPerSlice/4:
		w.Slice = min(2*slice, longestSlice)
	}
}

// readPage signs the query in, refreshing the credentials once if they are rejected.
func (r *reading) readPage(ctx context.Context, query FeedQuery) (FeedPage, error) {
	if r.credentials == nil {
		opened, err := r.Scope.Credentials.Open(r.Secret, r.Scope.ID)
		if err != nil {
			return FeedPage{}, feedError{fmt.Errorf("%w: %w", ErrSignedOut, err)}
		}
		r.credentials = &opened
	}
	feed := r.feeds[r.Scope.Registered.Provider]
	query.Credentials = *r.credentials
	page, err := feed.Read(ctx, query)

	refresher, canRefresh := feed.(Refresher)
	if errors.Is(err, ErrSignedOut) && canRefresh && r.credentials.RefreshToken != "" && !r.refreshed {
		if err := r.refresh(ctx, refresher); err != nil {
			return FeedPage{}, err
		}
		return r.readPage(ctx, query)
	}
	if err != nil {
		return page, feedError{err}
	}
	r.unproven = false
	return page, nil
}

// refresh renews the credentials and stores them before they are used, because the provider may retire the old ones.
func (r *reading) refresh(ctx context.Context, refresher Refresher) error {
	fresh, err := refresher.Refresh(ctx, *r.credentials)
	if err != nil {
		return feedError{err}
	}
	sealed, err := secret.Seal(r.Secret, r.Scope.ID, fresh)
	if err != nil {
		return err
	}
	r.credentials, r.refreshed = &fresh, true
	return table.Retry(ctx, func() error {
		scope := scopes.Scope{ID: r.Scope.ID}
		if err := r.Table.Load(ctx, &scope); err != nil || !slices.Equal(scope.Credentials, r.Scope.Credentials) {
			return err // the merchant has given others meanwhile, and theirs stand
		}
		scope.Credentials = sealed
		return r.Table.Commit(ctx, table.Put(&scope))
	})
}
