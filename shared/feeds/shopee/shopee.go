// Package shopee reads a store's transactions from the private API behind the ShopeePay partner dashboard.
package shopee

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"net/http"
	"strconv"
	"strings"

	"lunas/shared/feeds/internal/listing"
	"lunas/shared/platform/clock"
	"lunas/shared/platform/upstream"
	"lunas/shared/poller"
	"lunas/shared/scopes"
)

const listPath = "/merchant/v1/partner-web/get-transaction-list"

// Config holds the base URL of ShopeePay's feed.
type Config struct {
	FeedURL string `env:"SHOPEE_FEED_URL" envDefault:"https://shopeepay.shopee.co.id"`
}

// Provider returns ShopeePay. A scope's account is what it calls a merchant, and a scope's merchant is its store.
func Provider(cfg Config, client *http.Client, now clock.Clock) poller.Provider {
	return poller.Provider{
		Provider: scopes.Provider{Name: "shopee", Acquirer: "93600918", NeedsAccount: true},
		Feed:     &feed{url: strings.TrimRight(cfg.FeedURL, "/") + listPath, client: client, now: now},
	}
}

type feed struct {
	url    string
	client *http.Client
	now    clock.Clock
}

// Read implements poller.Feed.
func (f *feed) Read(ctx context.Context, query poller.FeedQuery) (poller.FeedPage, error) {
	page, err := f.read(ctx, query)
	if err != nil {
		err = fmt.Errorf("read ShopeePay's transactions: %w", err)
	}
	return page, err
}

func (f *feed) read(ctx context.Context, query poller.FeedQuery) (page poller.FeedPage, err error) {
	reply, err := upstream.Send(ctx, f.client, upstream.Request{
		Method: http.MethodPost,
		URL:    f.url,
		Header: http.Header{
			"Accept":         {"application/json"},
			"X-Timestamp-Ms": {strconv.FormatInt(f.now().UnixMilli(), 10)},
		},
		JSON: newListRequest(query),
	})
	if err != nil {
		return page, err
	}
	if err := refusal(reply, query.Credentials.Token); err != nil {
		return page, err
	}
	transactions, next, err := decodeList(reply.Body)
	if err != nil {
		return page, err
	}
	if next != "" && next == query.Cursor {
		return page, errors.New("the list repeats a page instead of moving on")
	}
	var entries []listing.Entry
	for _, t := range transactions {
		if t.MerchantID == "" || string(t.MerchantID) == query.Identity.AccountID {
			entries = append(entries, t.entry())
		} else if string(t.entry().Store) == query.Identity.MerchantID {
			// Dropping the store's own rows in silence would expire its paid orders.
			err = fmt.Errorf("the store belongs to account %s, not to the scope's accountId; register it again", t.MerchantID.Quote(query.Credentials.Token))
		}
	}
	return poller.FeedPage{Rows: listing.Rows(query, entries), Next: next}, err
}

// refusal returns nil only if the reply reports success. Most failures come under HTTP 200.
func refusal(reply upstream.Reply, token string) error {
	var body struct {
		Code upstream.Text `json:"code"`
	}
	_ = json.Unmarshal(reply.Body, &body) // a body that is not the protocol leaves no code
	switch {
	case reply.Status == http.StatusUnauthorized || reply.Status == http.StatusForbidden || signsOut(body.Code):
		return poller.ErrSignedOut
	case !reply.OK():
		return listing.StatusError(reply.Status)
	case body.Code == "":
		return listing.ErrNotProtocol
	case body.Code != "0":
		return fmt.Errorf("the request was refused with code %s", body.Code.Quote(token))
	}
	return nil
}

// signsOut reports the codes that only a new token cures: two for a dead one, "invalid web token" and "access denied".
func signsOut(code upstream.Text) bool {
	return code == "200020" || code == "2010000" || code == "200026" || code == "200013"
}
