package feeds_test

import (
	"cmp"
	"slices"
	"strings"
	"testing"
	"time"

	"lunas/shared/matching/transaction"
)

// readOne reads a list of one row: a sale at the store, with these fields replaced.
func readOne(t *testing.T, provider, fields string) (transaction.Row, error) {
	sale := map[string]string{
		"gopay":  `{"id":"tx-1","merchant_id":"5100300","gross_amount":100,`,
		"shopee": `{"transactionId":"tx-1","merchantId":4100200,"storeId":5100300,"amount":"1",`,
	}
	page, err := listing(t, provider, sale[provider]+fields+"}").read(t)
	if len(page.Rows) != 1 {
		if err == nil {
			t.Fatalf("%s: got %+v", fields, page)
		}
		return transaction.Row{}, err
	}
	return page.Rows[0], err
}

func TestAmountsAreReadExactlyOrNotAtAll(t *testing.T) {
	field := map[string]string{"gopay": `"gross_amount":`, "shopee": `"amount":`}
	for _, tt := range []struct {
		provider   string
		values     []string
		want       int64
		fractional bool
	}{
		{"gopay", []string{`2501700`, `"2501700"`}, 25_017, false},
		{"gopay", []string{`2501750`}, 25_017, true},
		{"gopay", []string{`900719925474099300`}, 9_007_199_254_740_993, false},
		{"shopee", []string{`"25.017"`, `"25017"`, `25017`, `"25,017"`, `"25.017,00"`, `"25017.00"`, `" Rp 25.017"`}, 25_017, false},
		{"shopee", []string{`"25.017,50"`}, 25_017, true},
		{"shopee", []string{`"1.250.000"`}, 1_250_000, false},
	} {
		for _, value := range tt.values {
			if row, err := readOne(t, tt.provider, field[tt.provider]+value); err != nil || row.Amount != tt.want || row.Fractional != tt.fractional {
				t.Errorf("%s %s: got %+v, %v", tt.provider, value, row, err)
			}
		}
	}
	for provider, values := range map[string][]string{
		"gopay":  {`""`, `"25.017"`, `25017.00`, `2.5e6`, `{}`, `true`, `99999999999999999999`},
		"shopee": {`""`, `null`, `25.017`, `25.01`, `"25.0170"`, `"1.25.000"`, `"1.250,000"`, `"0.017"`, `[]`, `"99999999999999999999"`},
	} {
		for _, value := range values {
			if row, err := readOne(t, provider, field[provider]+value); err != nil || !row.Doubtful || row.Amount != 0 {
				t.Errorf("%s %s: got %+v, %v", provider, value, row, err)
			}
		}
	}
}

func TestATimeIsReadInItsZoneOrLeftZero(t *testing.T) {
	for want, values := range map[time.Time][]string{
		noon: {
			`"2026-03-02T12:00:00+07:00"`, `"2026-03-02T05:00:00.000Z"`, `"2026-03-02T13:00:00+0800"`,
			`"2026-03-02T12:00:00"`, `"2026-03-02 12:00:00"`, `1772427600`, `"1772427600"`, `1772427600000`,
			`"2026-03-02 12:00"`, `"2026-03-02 12:00:00 +0700"`, `"2026-03-02 12:00:00+07"`, `1772427600.0004`,
		},
		{}: {`""`, `"soon"`, `"2026-03-02"`, `"0001-01-01T00:00:00+07:00"`, `0`, `-1`, `1.5`, `9223372036854775807`, `null`, `true`, `{"a":1}`, `[1]`},
	} {
		for _, value := range values {
			for provider, field := range map[string]string{"gopay": `"transaction_time":`, "shopee": `"createTime":`} {
				if row, err := readOne(t, provider, field+value); err != nil || row.Time != want {
					t.Errorf("%s %s: got %v, %v", provider, value, row.Time, err)
				}
			}
		}
	}
}

func TestOnlyAKnownStatusHoldsMoneyBack(t *testing.T) {
	field := map[string]string{"gopay": `"transaction_status":`, "shopee": `"status":`}
	for want, byProvider := range map[transaction.RowState]map[string][]string{
		transaction.RowReceived: {"gopay": {`"SETTLEMENT"`, `"capture"`, `"NEW"`, `""`, `null`, `2`, `{}`}, "shopee": {`3`, `"3"`, `0`, `77`, `null`}},
		transaction.RowPending:  {"gopay": {`"PENDING"`, `" Pending "`}, "shopee": {`1`, `"1"`}},
		transaction.RowFailed:   {"gopay": {`"FAILURE"`, `"deny"`, `"Cancel"`, `"EXPIRE"`}, "shopee": {`2`, `5`, `"Failed"`}},
		transaction.RowRefunded: {"gopay": {`"REFUND"`, `"PARTIAL_REFUND"`, `"partial refund"`}, "shopee": {`4`}},
	} {
		for provider, values := range byProvider {
			for _, value := range values {
				if row, err := readOne(t, provider, field[provider]+value); err != nil || row.State != want {
					t.Errorf("%s %s: got %q, %v; want %q", provider, value, row.State, err, want)
				}
			}
		}
	}
}

func TestARowIsKeptDroppedOrDoubted(t *testing.T) {
	gopayRow := `{"id":100200300400500601,"merchant_id":5100300,"gross_amount":100}`
	shopeeRow := `{"transactionId":100200300400500601,"merchantId":"4100200","storeId":"5100300","amount":"1"}`
	tests := []struct {
		name, provider, row string
		kept                bool
		says                string
	}{
		{"another merchant's", "gopay", `{"id":"x","merchant_id":"G9","gross_amount":"?"}`, false, ""},
		{"another store's", "shopee", `{"transactionId":"x","merchantId":4100200,"storeId":9,"amount":"1"}`, false, ""},
		{"another account's", "shopee", `{"transactionId":"x","merchantId":9,"storeId":5100300,"amount":"1"}`, false, `belongs to account "9"`},
		{"store 0's", "shopee", `{"transactionId":"x","merchantId":4100200,"storeId":0,"amount":"1"}`, false, ""},
		{"the store's, without its account", "shopee", `{"transactionId":"x","storeId":5100300,"amount":"1"}`, true, ""},
		{"no merchant", "gopay", `{"id":"x","gross_amount":100}`, true, "which store"},
		{"no store", "shopee", `{"transactionId":"x","merchantId":4100200,"amount":"1"}`, true, "which store"},
		{"unreadable store", "shopee", `{"transactionId":"x","storeId":{},"amount":"1"}`, true, "which store"},
		{"no store, and failed", "shopee", `{"transactionId":"x","amount":"1","status":2}`, false, ""},
		{"no amount", "gopay", `{"id":"x","merchant_id":"5100300"}`, true, "amount cannot be read"},
		{"the token as its account", "shopee", `{"transactionId":"x","merchantId":"` + token + `","storeId":5100300}`, false, "withheld"},
		{"no amount, and pending", "gopay", `{"id":"x","merchant_id":"5100300","transaction_status":"PENDING"}`, false, ""},
		{"no amount, and refunded", "gopay", `{"id":"x","merchant_id":"5100300","transaction_status":"REFUND"}`, true, ""},
	}
	for _, tt := range tests {
		t.Run(tt.name, func(t *testing.T) {
			page, err := listing(t, tt.provider, tt.row+","+map[string]string{"gopay": gopayRow, "shopee": shopeeRow}[tt.provider]).read(t)
			want := []string{"100200300400500601"}
			if tt.kept {
				want = []string{"x", want[0]}
			}
			var said string
			if err != nil {
				said = err.Error()
			} else if page.Rows[0].Doubtful {
				said = page.Rows[0].Text
			}
			if !slices.Equal(idsOf(page.Rows), want) || (said == "") != (tt.says == "") || !strings.Contains(said, tt.says) {
				t.Errorf("got %v, %v; want %v, saying %q", idsOf(page.Rows), err, want, tt.says)
			}
		})
	}
}

func TestGoPaysSharesGiveTheFeeAndAllThatWentBack(t *testing.T) {
	const sale, refund = `{"platform_total_fee":6050,"merchant_percentage_fee":0.003}`, `{"is_refund_action":true,"platform_total_fee":-300,"refund_amount":100000}`
	for _, tt := range []struct {
		shares        string
		fee, refunded int64 // a fee of -1 is none
	}{
		{`[` + sale + `]`, 6050, 0},
		{`[{"platform_total_fee":0,"merchant_percentage_fee":0.003}]`, 0, 0},
		{`[` + sale + `,` + refund + `,` + refund + `]`, 6050, 2000},
		{`[{"platform_total_fee":"6050","refund_amount":200000},` + refund + `,` + refund + `]`, 6050, 2000},
		{`[{"platform_total_fee":60.5}]`, -1, 0},
		{`[]`, -1, 0}, {`null`, -1, 0}, {`{"a":1}`, -1, 0},
	} {
		row, err := readOne(t, "gopay", `"shares":`+tt.shares)
		if fee := cmp.Or(row.Fee, new(int64(-1))); err != nil || *fee != tt.fee || row.RefundedSoFar != tt.refunded {
			t.Errorf("%s: got a fee of %d and %d refunded, %v", tt.shares, *fee, row.RefundedSoFar, err)
		}
	}
	for status, want := range map[string]bool{"PARTIAL_REFUND": true, "REFUND": false, "partially paid": false} {
		if row, err := readOne(t, "gopay", `"transaction_status":"`+status+`"`); err != nil || row.PartlyRefunded != want {
			t.Errorf("%s: got %+v, %v", status, row, err)
		}
	}
}

func TestNoRowIsTooLargeToStore(t *testing.T) {
	huge := `"` + strings.Repeat("é", 100_000) + `"`
	row, err := readOne(t, "gopay", `"id":`+huge+`,"transaction_status":`+huge+`,"currency":`+huge+`,"qris_provider_aspi_issuer":`+huge)
	if size := len(row.ProviderID + row.Status + row.Currency + row.Issuer); err != nil || size > 512 || row.ProviderID == "" || row.Issuer == "" {
		t.Errorf("got %d bytes, %v", size, err)
	}
}

func TestGoPaysDeliveryOrdersAreNotTheStickersMoney(t *testing.T) {
	for source, wantRows := range map[string]int{
		"goresto_online": 0, "GORESTO_ONLINE_PICKUP": 0, "go_food_meal_plan": 0, "gomart_online": 0,
		"GOPAY_INSTORE": 1, "NEWLY_INVENTED": 1, "": 1,
	} {
		page, err := listing(t, "gopay", `{"id":"tx-1","merchant_id":"5100300","gross_amount":2501700,"transaction_source":"`+source+`"}`).read(t)
		if err != nil || len(page.Rows) != wantRows {
			t.Errorf("%q: got %+v, %v; want %d rows", source, page, err, wantRows)
		}
	}
}

func TestGoPaysCardSalesAreNotTheStickersMoney(t *testing.T) {
	for paymentType, wantRows := range map[string]int{
		"OFFLINE_CREDIT_CARD": 0, "OFFLINE_DEBIT_CARD": 0, "credit_card": 0,
		"QRIS": 1, "GOPAY": 1, "QRIS_CREDIT_CARD": 1, "NEWLY_INVENTED": 1, "": 1,
	} {
		page, err := listing(t, "gopay", `{"id":"tx-1","merchant_id":"5100300","gross_amount":2501700,"payment_type":"`+paymentType+`"}`).read(t)
		if err != nil || len(page.Rows) != wantRows {
			t.Errorf("%q: got %+v, %v; want %d rows", paymentType, page, err, wantRows)
		}
	}
}
