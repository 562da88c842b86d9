package feedsim

import (
	"cmp"
	"context"
	"encoding/json"
	"net/http"
	"slices"
	"strconv"
	"strings"
	"time"

	"lunas/shared/platform/clock"
	"lunas/shared/platform/table"
)

const gopayMaxPage = 100

var gopayStatuses = map[string]string{"success": "SETTLEMENT", "pending": "PENDING", "failed": "FAILURE", "refunded": "REFUND"}

var gopayUnauthorized = json.RawMessage(
	`{"success":false,"data":null,"errors":[{"code":"goid:error:unauthorized","message":"Unauthorized"}]}`)

type gopayList struct {
	From         int        `json:"from"`
	Size         int        `json:"size"`
	Total        int        `json:"total"`
	Transactions []gopayRow `json:"transactions"`
}

type gopayRow struct {
	ID              string       `json:"id"`
	OrderID         string       `json:"order_id"`
	MerchantID      string       `json:"merchant_id"`
	Status          string       `json:"transaction_status,omitempty"`
	PaymentType     string       `json:"payment_type"`
	GrossAmount     numeric      `json:"gross_amount"`
	RealGrossAmount numeric      `json:"real_gross_amount"`
	Currency        string       `json:"currency"`
	Source          string       `json:"transaction_source"`
	TransactionTime string       `json:"transaction_time"`
	SettlementTime  string       `json:"settlement_time"`
	Issuer          string       `json:"qris_provider_aspi_issuer"`
	Shares          []gopayShare `json:"shares,omitempty"`
}

// gopayShare says how a sale, or a refund of it, was divided. Its amounts are hundredths.
type gopayShare struct {
	MerchantShare  int64 `json:"merchant_share"`
	Fee            int64 `json:"platform_total_fee"`
	RefundAmount   int64 `json:"refund_amount"`
	IsRefundAction bool  `json:"is_refund_action"`
}

// GoPay serves the paths of both the feed's host and the account host.
func (p *Providers) GoPay() http.Handler {
	mux := http.NewServeMux()
	storeOf := func(r *http.Request) Store { return Store{Provider: gopay, MerchantID: r.FormValue("merchant_ids")} }
	mux.Handle("GET /merchant-analytics/v2/merchants/transactions",
		p.forStore(storeOf, p.gopayTransactions, answering(http.StatusUnauthorized, gopayUnauthorized)))
	mux.Handle("POST /goid/login/request", endpoint(p.gopaySendCode))
	mux.Handle("POST /goid/token", endpoint(p.gopayToken))
	mux.Handle("POST /v1/merchants/search", endpoint(p.gopayMerchants))
	return p.faults.Wrap(mux)
}

func (p *Providers) gopayTransactions(r *http.Request) (int, any, error) {
	if _, ok, err := p.gopayBearer(r); err != nil || !ok {
		return http.StatusUnauthorized, gopayUnauthorized, err
	}
	from, fromErr := strconv.Atoi(r.FormValue("from"))
	size, sizeErr := strconv.Atoi(r.FormValue("size"))
	start, startErr := time.Parse(time.RFC3339, r.FormValue("start_time"))
	end, endErr := time.Parse(time.RFC3339, r.FormValue("end_time"))
	switch {
	case size > gopayMaxPage:
		return gopayInvalid("Size", "max=100")
	case sizeErr != nil || size < 1:
		return gopayInvalid("Size", "min=1")
	case fromErr != nil || from < 0:
		return gopayInvalid("From", "min=0")
	case startErr != nil:
		return gopayInvalid("StartTime", "required")
	case endErr != nil:
		return gopayInvalid("EndTime", "required")
	case p.withholds(start, end):
		return gopayInvalid("StartTime", "range")
	}
	rows, err := p.wholeWindow(r.Context(), newestFirst(listOf(gopay, r.FormValue("merchant_ids")), start, end, gopayMaxPage))
	if err != nil {
		return 0, nil, err
	}
	list := gopayList{From: from, Size: size, Transactions: []gopayRow{}}
	now, statuses := p.now(), r.FormValue("statuses")
	for _, row := range rows {
		if row.VisibleAt.After(now) || statuses != "" && !slices.Contains(strings.Split(statuses, ","), row.gopayStatus()) {
			continue
		}
		list.Total++
		if list.Total > from && len(list.Transactions) < size {
			list.Transactions = append(list.Transactions, row.asGoPay())
		}
	}
	return http.StatusOK, list, nil
}

// gopayBearer returns a request's access token, and whether it is signed in.
func (p *Providers) gopayBearer(r *http.Request) (token string, ok bool, err error) {
	token, bearer := strings.CutPrefix(r.Header.Get("Authorization"), "Bearer ")
	ok, err = p.accepts(r.Context(), token)
	return token, ok && bearer && r.Header.Get("Authentication-Type") == "go-id", err
}

func gopayInvalid(field, rule string) (int, any, error) {
	return http.StatusUnprocessableEntity, json.RawMessage(`{"validation_errors":{"` + field + `":{"message":"` + rule + `"}}}`), nil
}

// window is the rows last read from a list. Every page of GoPay's counts its
// whole window, so without it a read would cost the square of its length.
type window struct {
	of   table.Range
	rows []row
}

func (p *Providers) wholeWindow(ctx context.Context, of table.Range) (rows []row, err error) {
	p.mu.Lock()
	defer p.mu.Unlock()
	if last := p.paging[of.PK]; last.of == of {
		return last.rows, nil
	}
	for row, err := range table.All[row](ctx, p.books, of) {
		if err != nil {
			return nil, err
		}
		rows = append(rows, row)
	}
	p.paging[of.PK] = window{of, rows}
	return rows, nil
}

func (r *row) gopayStatus() string { return spell(r.Status, gopayStatuses, r.Status) }

// gopayShares follows a guess about refunds, since no refunded row has been seen: the row gains a share.
func (r *row) gopayShares() (shares []gopayShare) {
	if r.Fee != nil {
		shares = append(shares, gopayShare{MerchantShare: 100*r.Amount - *r.Fee, Fee: *r.Fee})
	}
	if r.Refunded > 0 {
		shares = append(shares, gopayShare{RefundAmount: 100 * r.Refunded, IsRefundAction: true})
	}
	return shares
}

func (r *row) asGoPay() gopayRow {
	at, gross := r.Time.In(clock.Jakarta), numeric(strconv.FormatInt(100*r.Amount, 10))
	if r.RawAmount != nil {
		gross = numeric(*r.RawAmount)
	}
	listed := gopayRow{
		ID: r.ID, OrderID: "QRIS-" + r.ID, MerchantID: r.MerchantID, Status: r.gopayStatus(), Issuer: "GOPAY",
		PaymentType: "QRIS", Source: "GOPAY_INSTORE",
		GrossAmount: gross, RealGrossAmount: gross, Shares: r.gopayShares(), Currency: cmp.Or(r.Currency, "IDR"),
		TransactionTime: at.Format(time.RFC3339), SettlementTime: at.Format("2006-01-02T15:04:05.000000Z07:00"),
	}
	if r.RawTime != nil {
		listed.TransactionTime, listed.SettlementTime = *r.RawTime, *r.RawTime
	}
	return listed
}
