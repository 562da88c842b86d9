package gopay

import (
	"context"
	"encoding/json"
	"fmt"
	"net/http"
	"net/url"
	"strconv"

	"lunas/shared/feeds/internal/listing"
	"lunas/shared/platform/upstream"
	"lunas/shared/poller"
)

const (
	listPath   = "/merchant-analytics/v2/merchants/transactions"
	timeLayout = "2006-01-02T15:04:05.000Z"
)

type transactionList struct {
	Total upstream.Text   `json:"total"`
	Rows  json.RawMessage `json:"transactions"`
}

type transaction struct {
	ID          upstream.Text   `json:"id"`
	MerchantID  upstream.Text   `json:"merchant_id"`
	Status      upstream.Text   `json:"transaction_status"`
	GrossAmount upstream.Text   `json:"gross_amount"` // hundredths
	Currency    upstream.Text   `json:"currency"`
	Time        upstream.Text   `json:"transaction_time"`
	Issuer      upstream.Text   `json:"qris_provider_aspi_issuer"`
	Source      upstream.Text   `json:"transaction_source"`
	PaymentType upstream.Text   `json:"payment_type"`
	Shares      json.RawMessage `json:"shares"`
}

// Read implements poller.Feed.
func (f *feed) Read(ctx context.Context, query poller.FeedQuery) (poller.FeedPage, error) {
	page, err := f.read(ctx, query)
	if err != nil {
		err = fmt.Errorf("read GoPay's transactions: %w", err)
	}
	return page, err
}

func (f *feed) read(ctx context.Context, query poller.FeedQuery) (page poller.FeedPage, err error) {
	at, err := parseCursor(query.Cursor)
	if err != nil {
		return page, err
	}
	body, err := f.list(ctx, query, at.offset)
	if err != nil {
		return page, err
	}
	transactions, total, err := decodeList(body)
	if err != nil {
		return page, err
	}
	page.Next, err = at.next(len(transactions), total)
	if err != nil {
		return page, err
	}
	entries := make([]listing.Entry, 0, len(transactions))
	for _, t := range transactions {
		if !listing.IsDelivery(string(t.Source)) && !listing.IsCard(string(t.PaymentType)) {
			entries = append(entries, t.entry())
		}
	}
	page.Rows = listing.Rows(query, entries)
	return page, nil
}

// list sends no status or payment type: a filter would hide the rows whose label is new (Q6).
func (f *feed) list(ctx context.Context, query poller.FeedQuery, offset int) ([]byte, error) {
	start, end := listing.Window(query)
	parameters := url.Values{
		"merchant_ids": {query.Identity.MerchantID},
		"from":         {strconv.Itoa(offset)},
		"size":         {strconv.Itoa(pageSize)},
		"start_time":   {start.Format(timeLayout)},
		"end_time":     {end.Format(timeLayout)},
	}
	reply, err := upstream.Send(ctx, f.client, upstream.Request{
		Method: http.MethodGet,
		URL:    f.feedURL + listPath + "?" + parameters.Encode(),
		Header: signedIn(query.Credentials.Token),
	})
	if err != nil {
		return nil, err
	}
	return reply.Body, refusal(reply, query.Credentials)
}

// decodeList takes a null list as empty if the total agrees, but never a missing one.
func decodeList(body []byte) (transactions []transaction, total int, err error) {
	var list transactionList
	if json.Unmarshal(body, &list) != nil || json.Unmarshal(list.Rows, &transactions) != nil || transactions == nil && list.Total != "0" {
		return nil, 0, listing.ErrNotProtocol
	}
	total, _ = strconv.Atoi(string(list.Total)) // without it, paging goes by full pages alone
	return transactions, total, nil
}

func (t transaction) entry() listing.Entry {
	entry := listing.Entry{
		ID: t.ID, Store: t.MerchantID, Time: t.Time, Currency: t.Currency, Issuer: t.Issuer,
		Status: t.Status, State: listing.StateOf(t.Status),
	}
	// Only an integer is known to be hundredths: 25017.00 might as well be rupiah.
	if hundredths, err := strconv.ParseInt(string(t.GrossAmount), 10, 64); err == nil {
		entry.Hundredths, entry.HasAmount = hundredths, true
	}
	entry.Fee, entry.Refunded = readShares(t.Shares)
	return entry
}
