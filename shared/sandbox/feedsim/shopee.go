package feedsim

import (
	"cmp"
	"context"
	"encoding/json"
	"net/http"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"time"

	"lunas/shared/platform/table"
)

// shopeeMaxPage is the largest page that ShopeePay is known to give.
const shopeeMaxPage = 10

var shopeeStatuses = map[string]int{"pending": 1, "failed": 2, "success": 3, "refunded": 4}

const shopeeDashboard = "https://partner.shopee.co.id"

var shopeeSignedOut = shopeeReply{Code: 200020, Message: "invalid token"}

// shopeeQuery is the data of a request for transactions or for stores.
type shopeeQuery struct {
	Metadata struct {
		Token string `json:"token"`
	} `json:"metadata"`
	PageSize     int         `json:"pageSize"`
	NextPosition string      `json:"next_position"`
	LastStoreID  json.Number `json:"lastStoreId"`
	Filter       struct {
		StartTime int64 `json:"startTime"`
		EndTime   int64 `json:"endTime"`
	} `json:"filter"`
}

type shopeeReply struct {
	Code    int    `json:"code"`
	Message string `json:"msg"`
	Data    any    `json:"data"`
}

type shopeeList struct {
	NextPosition string      `json:"next_position"`
	List         []shopeeRow `json:"list,omitempty"` // an empty page has none
}

type shopeeRow struct {
	TransactionID string  `json:"transactionId"`
	DisplayID     string  `json:"displayTransactionId"`
	CreateTime    numeric `json:"createTime"`
	Amount        string  `json:"amount"`
	Currency      string  `json:"currency,omitempty"`
	Status        int     `json:"status,omitempty"`
	Type          int     `json:"transactionType"`
	Service       int     `json:"service"`
	MerchantID    numeric `json:"merchantId"`
	StoreID       numeric `json:"storeId"`
}

// numeric goes out as a JSON number if it spells one, and otherwise as a string.
type numeric string

var wholeNumber = regexp.MustCompile(`^(0|-?[1-9][0-9]*)$`)

func (n numeric) MarshalJSON() ([]byte, error) {
	if wholeNumber.MatchString(string(n)) {
		return []byte(n), nil
	}
	return json.Marshal(string(n))
}

// Shopee serves ShopeePay's feed. A token that is spelled account:ID sees only that account. Any other sees them all.
func (p *Providers) Shopee() http.Handler {
	storeOf := func(r *http.Request) Store { return Store{Provider: shopee, Token: r.Header.Get("X-Token")} }
	signedOut := answering(http.StatusOK, shopeeSignedOut)
	mux := http.NewServeMux()
	mux.Handle("POST /merchant/v1/partner-web/get-transaction-list", p.forStore(storeOf, p.shopeeCall(p.shopeeTransactions), signedOut))
	mux.Handle("POST /merchant/v1/partner-web/get-store-list", p.forStore(storeOf, p.shopeeCall(p.shopeeStores), signedOut))
	return p.faults.Wrap(mux)
}

// shopeeCall answers only what looks as if the dashboard sent it. Which headers are required is not known, so this is the strictest reading.
func (p *Providers) shopeeCall(answer func(context.Context, shopeeQuery) (any, error)) endpoint {
	return func(r *http.Request) (int, any, error) {
		if r.Header.Get("Origin") != shopeeDashboard || !strings.HasPrefix(r.Referer(), shopeeDashboard) ||
			strings.HasPrefix(r.UserAgent(), "Go-http-client") {
			return http.StatusForbidden, "Forbidden", nil
		}
		var request struct {
			Data shopeeQuery `json:"data"`
		}
		wellFormed := json.NewDecoder(r.Body).Decode(&request) == nil && r.Header.Get("X-Timestamp-Ms") != ""
		token := request.Data.Metadata.Token
		accepted, err := p.accepts(r.Context(), token)
		// Its failures come under HTTP 200.
		if err != nil || !accepted || r.Header.Get("X-Token") != token {
			return http.StatusOK, shopeeSignedOut, err
		}
		asked := request.Data.Filter
		if !wellFormed || request.Data.PageSize < 1 || p.withholds(time.Unix(asked.StartTime, 0), time.Unix(asked.EndTime, 0)) {
			return http.StatusOK, shopeeReply{Code: 1, Message: "invalid parameter"}, nil // the real code is not known
		}
		data, err := answer(r.Context(), request.Data)
		return http.StatusOK, shopeeReply{Data: data}, err
	}
}

// sees reports whether the query's token is of an account.
func (q shopeeQuery) sees(accountID string) bool {
	own, confined := strings.CutPrefix(q.Metadata.Token, "account:")
	return !confined || own == accountID
}

type shopeeStore struct {
	ID numeric `json:"storeId"`
}

type shopeeStoreList struct {
	List  []shopeeStore `json:"list"`
	Count int           `json:"storeCount"`
}

func (p *Providers) shopeeStores(ctx context.Context, asked shopeeQuery) (any, error) {
	directory := p.directory.Load()
	if directory == nil {
		return shopeeStoreList{}, nil
	}
	stores, err := (*directory)(ctx)
	if err != nil {
		return nil, err
	}
	seen := []shopeeStore{{"1"}} // every account has a store that nobody has registered
	for _, store := range stores {
		if asked.sees(store.AccountID) {
			seen = append(seen, shopeeStore{numeric(store.MerchantID)})
		}
	}
	rest := seen[slices.Index(seen, shopeeStore{numeric(asked.LastStoreID)})+1:]
	return shopeeStoreList{List: rest[:min(len(rest), asked.PageSize)], Count: len(seen)}, nil
}

func (p *Providers) shopeeTransactions(ctx context.Context, asked shopeeQuery) (any, error) {
	// Whether the window includes its ends is not known, so this is the reading that shows least.
	size := min(asked.PageSize, shopeeMaxPage)
	rows := newestFirst(listOf(shopee, ""), time.Unix(asked.Filter.StartTime+1, 0), time.Unix(asked.Filter.EndTime-1, 0), size+1)
	if asked.NextPosition != "" {
		rows.To = min(rows.To, asked.NextPosition)
	}
	page, now := shopeeList{}, p.now()
	for row, err := range table.All[row](ctx, p.books, rows) {
		if err != nil {
			return nil, err
		}
		if row.VisibleAt.After(now) || !asked.sees(row.AccountID) {
			continue
		}
		if len(page.List) == size {
			page.NextPosition = row.position()
			break
		}
		page.List = append(page.List, row.asShopee())
	}
	return page, nil
}

func (r *row) asShopee() shopeeRow {
	listed := shopeeRow{
		TransactionID: r.ID, DisplayID: "SP-" + r.ID, CreateTime: numeric(strconv.FormatInt(r.Time.Unix(), 10)),
		Amount: dotted(r.Amount), Currency: r.Currency, Status: spell(r.Status, shopeeStatuses, 99), Service: 3,
		Type: cmp.Or(r.TransactionType, 1), MerchantID: numeric(r.AccountID), StoreID: numeric(r.MerchantID),
	}
	if r.RawTime != nil {
		listed.CreateTime = numeric(*r.RawTime)
	}
	if r.RawAmount != nil {
		listed.Amount = *r.RawAmount
	}
	return listed
}

// dotted puts a dot between thousands.
func dotted(rupiah int64) string {
	text := strconv.FormatInt(rupiah, 10)
	for i := len(text) - 3; i > 0 && text[i-1] != '-'; i -= 3 {
		text = text[:i] + "." + text[i:]
	}
	return text
}
