package shopee

import (
	"encoding/json"

	"lunas/shared/feeds/internal/listing"
	"lunas/shared/matching"
	"lunas/shared/platform/upstream"
	"lunas/shared/poller"
)

// pageSize is the largest that is known to work.
const pageSize = 10

type listRequest struct {
	Data struct {
		Metadata struct {
			Token    string `json:"token"`
			Language string `json:"language"`
			Timezone string `json:"timezone"`
		} `json:"metadata"`
		PageSize     int    `json:"pageSize"`
		NextPosition string `json:"next_position"`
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
	data.Metadata.Token, data.Metadata.Language, data.Metadata.Timezone = query.Credentials.Token, "id", "Asia/Jakarta"
	data.PageSize, data.NextPosition = pageSize, query.Cursor
	data.Filter.StartTime, data.Filter.EndTime = start.Unix(), end.Unix()
	data.Filter.ServiceList = []int{1, 3} // as the dashboard sends it; what the numbers mean is not known
	data.Sorter.Field, data.Sorter.Order = "createTime", "descend"
	return request
}

type transaction struct {
	ID         upstream.Text   `json:"transactionId"`
	MerchantID upstream.Text   `json:"merchantId"`
	StoreID    upstream.Text   `json:"storeId"`
	CreateTime upstream.Text   `json:"createTime"`
	Status     upstream.Text   `json:"status"`
	Currency   upstream.Text   `json:"currency"` // not seen so far
	Amount     json.RawMessage `json:"amount"`
}

// decodeList takes a null list as empty, but not a missing one: that may have been renamed.
func decodeList(body []byte) (transactions []transaction, next string, err error) {
	var reply struct {
		Data struct {
			List         json.RawMessage `json:"list"`
			NextPosition upstream.Text   `json:"next_position"`
		} `json:"data"`
	}
	if json.Unmarshal(body, &reply) != nil || json.Unmarshal(reply.Data.List, &transactions) != nil {
		return nil, "", listing.ErrNotProtocol
	}
	return transactions, string(reply.Data.NextPosition), nil
}

func (t transaction) entry() listing.Entry {
	entry := listing.Entry{
		ID: t.ID, Store: t.StoreID, Time: t.CreateTime, Currency: t.Currency, Status: t.Status, State: stateOf(t.Status),
	}
	entry.Hundredths, entry.HasAmount = readAmount(t.Amount)
	return entry
}

func stateOf(status upstream.Text) matching.RowState {
	switch status {
	case "1":
		return matching.RowPending
	case "2", "5": // failed, expired
		return matching.RowFailed
	case "4":
		return matching.RowRefunded
	default:
		return listing.StateOf(status)
	}
}
