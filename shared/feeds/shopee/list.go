package shopee

import (
	"bytes"
	"encoding/json"
	"strconv"
	"strings"

	"lunas/shared/feeds/internal/listing"
	"lunas/shared/matching/transaction"
	"lunas/shared/platform/upstream"
	"lunas/shared/poller"
)

// pageSize is the largest that is known to work.
const pageSize = 10

// moneyIn is the transactionType of a buyer's payment.
const moneyIn = "1"

type metadata struct {
	Token    string `json:"token"`
	Language string `json:"language"`
	Timezone string `json:"timezone"`
}

func metadataOf(query poller.FeedQuery) metadata {
	return metadata{Token: query.Credentials.Token, Language: "id", Timezone: "Asia/Jakarta"}
}

type listRequest struct {
	Data struct {
		Metadata     metadata `json:"metadata"`
		PageSize     int      `json:"pageSize"`
		NextPosition string   `json:"next_position"`
		Filter       struct {
			StartTime   int64 `json:"startTime"`
			EndTime     int64 `json:"endTime"`
			ServiceList []int `json:"serviceList"`
		} `json:"filter"`
		Sorter struct {
			Field string `json:"field"`
			Order string `json:"order"`
		} `json:"sorter"`
	} `json:"data"`
}

// newListRequest cannot name a store, so the reply holds the rows of all the account's stores.
func newListRequest(query poller.FeedQuery) (request listRequest) {
	start, end := listing.Window(query)
	data := &request.Data
	data.Metadata = metadataOf(query)
	data.PageSize, data.NextPosition = pageSize, query.Cursor
	data.Filter.StartTime, data.Filter.EndTime = start.Unix(), end.Unix()
	data.Filter.ServiceList = []int{1, 3} // as the dashboard sends it; what the numbers mean is not known
	data.Sorter.Field, data.Sorter.Order = "createTime", "descend"
	return request
}

type listed struct {
	ID         upstream.Text   `json:"transactionId"`
	MerchantID upstream.Text   `json:"merchantId"`
	StoreID    upstream.Text   `json:"storeId"`
	CreateTime upstream.Text   `json:"createTime"`
	Status     upstream.Text   `json:"status"`
	Type       upstream.Text   `json:"transactionType"`
	Currency   upstream.Text   `json:"currency"` // not seen so far
	Amount     json.RawMessage `json:"amount"`
}

// decodeList returns a page's transactions, and the position of the next page.
func decodeList(body []byte, firstPage bool) (transactions []listed, next string, err error) {
	var reply struct {
		Data map[string]json.RawMessage `json:"data"`
	}
	if json.Unmarshal(body, &reply) != nil || reply.Data == nil {
		return nil, "", listing.ErrNotProtocol
	}
	var position upstream.Text
	if field, given := reply.Data["next_position"]; given && json.Unmarshal(field, &position) != nil {
		return nil, "", listing.ErrNotProtocol
	}
	list, given := reply.Data["list"]
	if !given && isEmptyPage(reply.Data, firstPage) {
		return nil, string(position), nil
	}
	if json.Unmarshal(list, &transactions) != nil {
		return nil, "", listing.ErrNotProtocol
	}
	return transactions, string(position), nil
}

// isEmptyPage judges a page without a list, which is how ShopeePay may say that there is nothing.
// If the page counts rows, or holds another list, then the list has been renamed instead.
func isEmptyPage(fields map[string]json.RawMessage, firstPage bool) bool {
	for _, value := range fields {
		if bytes.ContainsRune(value, '[') {
			return false
		}
	}
	total, _ := strconv.Atoi(strings.Trim(string(fields["total"]), `"`)) // without one, nothing is counted
	return total == 0 || !firstPage
}

func (t listed) entry() listing.Entry {
	entry := listing.Entry{
		ID: t.ID, Store: t.StoreID, Time: t.CreateTime, Currency: t.Currency, Status: t.Status, State: stateOf(t.Status),
	}
	entry.Hundredths, entry.HasAmount = readAmount(t.Amount)
	if t.Type != "" && t.Type != moneyIn && entry.State != transaction.RowRefunded {
		// What the other types are is not known, so the row is kept, as one that is no payment.
		entry.State, entry.Status = transaction.RowFailed, t.Status+", transactionType "+t.Type
	}
	return entry
}

func stateOf(status upstream.Text) transaction.RowState {
	switch status {
	case "1":
		return transaction.RowPending
	case "2", "5": // failed, expired
		return transaction.RowFailed
	case "4":
		return transaction.RowRefunded
	default:
		return listing.StateOf(status)
	}
}
