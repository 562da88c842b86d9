package feedsim_test

import (
	"net/http"
	"net/http/httptest"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"go.etcd.io/bbolt"

	"lunas/shared/platform/table"
	"lunas/shared/platform/table/bolt"
	"lunas/shared/qris"
	"lunas/shared/sandbox/feedsim"
	"lunas/shared/sandbox/sim"
)

var noon = time.Date(2026, 3, 2, 5, 0, 0, 0, time.UTC)

const (
	gopayList  = "/merchant-analytics/v2/merchants/transactions?merchant_ids=G1&start_time=2026-03-02T04:00:00.000Z&end_time=2026-03-02T06:00:00.000Z&from=0&size="
	shopeeList = "/merchant/v1/partner-web/get-transaction-list"
	shopeeBody = `{"data":{"metadata":{"token":"t"},"pageSize":10,"filter":{"startTime":1772424000,"endTime":1772431200}}}`
)

func open(t testing.TB, directory string) (*feedsim.Providers, *bbolt.DB) {
	db, err := bbolt.Open(filepath.Join(directory, "books"), 0o600, nil)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = db.Close() })
	engine, err := bolt.New(db)
	if err != nil {
		t.Fatal(err)
	}
	books := table.New(engine)
	faults, err := sim.OpenFaults(t.Context(), books, "feed")
	if err != nil {
		t.Fatal(err)
	}
	return feedsim.New(books, func() time.Time { return noon }, faults), db
}

func TestAfterARestartTheProvidersAnswerInTheirOwnProtocols(t *testing.T) {
	directory := t.TempDir()
	providers, db := open(t, directory)
	for _, sale := range []feedsim.Sale{
		{Provider: "gopay", MerchantID: "G1", ID: "a", Amount: 25_017, Status: "success"},
		{Provider: "shopee", AccountID: "41", MerchantID: "51", ID: "b", Amount: 1_250_000, Status: "success"},
		{Provider: "shopee", AccountID: "acme", MerchantID: "007", ID: "c", Amount: 1},
	} {
		if _, err := providers.Add(t.Context(), sale); err != nil {
			t.Fatal(err)
		}
	}
	if err := providers.RevokeToken(t.Context(), "dead"); err != nil {
		t.Fatal(err)
	}
	_ = db.Close()
	providers, _ = open(t, directory)

	gopay, shopee := providers.GoPay(), providers.Shopee()
	const grant = `{"client_id":"go-biz-web-new","grant_type":"refresh_token",`
	tests := []struct {
		name              string
		server            http.Handler
		path, token, body string
		status            int
		holds             string
	}{
		{"hundredths", gopay, gopayList + "100", "t", "", 200, `"transaction_status":"SETTLEMENT","payment_type":"QRIS","gross_amount":2501700,`},
		{"Jakarta time", gopay, gopayList + "100", "t", "", 200, `"transaction_time":"2026-03-02T12:00:00+07:00"`},
		{"status filter", gopay, gopayList + "100&statuses=REFUND", "t", "", 200, `"total":0,"transactions":[]`},
		{"page too large", gopay, gopayList + "101", "t", "", 422, `{"validation_errors":{"Size":{"message":"max=100"}}}`},
		{"no token", gopay, gopayList + "100", "", "", 401, `goid:error:unauthorized`},
		{"revoked token", gopay, gopayList + "100", "dead", "", 401, `goid:error:unauthorized`},
		{"refresh", gopay, "/goid/token", "", grant + `"data":{"refresh_token":"r"}}`, 201, `"access_token"`},
		{"refresh token outside data", gopay, "/goid/token", "", grant + `"refresh_token":"r"}`, 401, `goid:error:unauthorized`},
		{"dotted rupiah", shopee, shopeeList, "", shopeeBody, 200, `"createTime":1772427600,"amount":"1.250.000","status":3,"transactionType":1,"service":3,"merchantId":41,"storeId":51}`},
		{"another store, and no status", shopee, shopeeList, "", shopeeBody, 200, `"amount":"1","transactionType":1,"service":3,"merchantId":"acme","storeId":"007"}`},
		{"an empty page, without a list", shopee, shopeeList, "", strings.Replace(shopeeBody, "1772431200", "1772424100", 1), 200, `"data":{"next_position":""}`},
		{"error under 200", shopee, shopeeList, "", strings.Replace(shopeeBody, `"t"`, `"dead"`, 1), 200, `"code":200020`},
	}
	for _, tt := range tests {
		t.Run(tt.name, func(t *testing.T) {
			request := httptest.NewRequestWithContext(t.Context(), http.MethodGet, tt.path, strings.NewReader(tt.body))
			if tt.body != "" {
				request.Method = http.MethodPost
			}
			request.Header = http.Header{"Authorization": {"Bearer " + tt.token}, "Authentication-Type": {"go-id"}, "X-Timestamp-Ms": {"1"},
				"Origin": {"https://partner.shopee.co.id"}, "Referer": {"https://partner.shopee.co.id/"}, "X-Token": {"t"},
			}
			reply := httptest.NewRecorder()
			tt.server.ServeHTTP(reply, request)
			if reply.Code != tt.status || !strings.Contains(reply.Body.String(), tt.holds) {
				t.Errorf("got %d %s; want %d with %s", reply.Code, reply.Body, tt.status, tt.holds)
			}
		})
	}
}

func TestASaleThatNoProviderCouldListIsRefused(t *testing.T) {
	providers, _ := open(t, t.TempDir())
	for _, sale := range []feedsim.Sale{
		{Provider: "push"}, {Provider: "gopay", Count: -1}, {Provider: "gopay", Count: feedsim.MaxCount + 1}, {Provider: "gopay", Amount: 1 << 62},
	} {
		if _, err := providers.Add(t.Context(), sale); err == nil {
			t.Errorf("%+v was listed", sale)
		}
	}
}

func TestEachMerchantGetsAUsableStickerOfItsOwn(t *testing.T) {
	long := strings.Repeat("é", 120)
	seen := map[string]bool{}
	for _, merchantID := range []string{"G1", "G2", long + "1", long + "2"} {
		sticker := feedsim.Sticker("push", merchantID, long, long)
		code, err := qris.ParseStatic(sticker)
		if err != nil || seen[code.NMID] || seen[code.Accounts[0].PAN] || sticker != feedsim.Sticker("push", merchantID, long, long) {
			t.Fatalf("got %+v, %v", code, err)
		}
		seen[code.NMID], seen[code.Accounts[0].PAN] = true, true
	}
}

func BenchmarkAddFiveThousandRows(b *testing.B) {
	providers, _ := open(b, b.TempDir())
	for b.Loop() {
		if _, err := providers.Add(b.Context(), feedsim.Sale{Provider: "gopay", MerchantID: "G1", Amount: 1, Count: 5000}); err != nil {
			b.Fatal(err)
		}
	}
}
