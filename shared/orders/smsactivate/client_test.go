package smsactivate_test

import (
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"os"
	"reflect"
	"strconv"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"lunas/shared/orders/smsactivate"
)

const key = "s3cret-key"

func clientOf(t *testing.T, provider http.HandlerFunc) *smsactivate.Client {
	server := httptest.NewServer(provider)
	t.Cleanup(server.Close)
	return smsactivate.New(smsactivate.Config{URL: server.URL + "/stubs/handler_api.php", Key: key})
}

func answering(t *testing.T, status int, body string) *smsactivate.Client {
	return clientOf(t, func(w http.ResponseWriter, _ *http.Request) {
		w.Header().Set("Location", "/elsewhere")
		w.WriteHeader(status)
		_, _ = io.WriteString(w, body)
	})
}

// paged is a provider whose lists have these pages of one row each, and then the last for ever.
func paged(t *testing.T, pages ...string) *smsactivate.Client {
	return clientOf(t, func(w http.ResponseWriter, r *http.Request) {
		name := map[bool]string{true: "offset", false: "start"}[r.URL.Query().Has("offset")]
		offset, _ := strconv.Atoi(r.URL.Query().Get(name))
		_, _ = io.WriteString(w, pages[min(offset, len(pages)-1)])
	})
}

const unknown smsactivate.Cause = 0

func TestAPurchaseIsRefusedOnlyWhenNothingCanHaveBeenBought(t *testing.T) {
	for _, tt := range []struct {
		status int
		body   string
		want   smsactivate.Cause
	}{
		{200, "NO_NUMBERS", smsactivate.SoldOut},
		{200, " \"NO_NUMBERS\"\n", smsactivate.SoldOut},
		{404, `{"title":"NO_NUMBERS","details":"..","info":[]}`, smsactivate.SoldOut},
		{200, sample(t, "buy-refusal-a.txt"), smsactivate.SoldOut},
		{200, "BAD_MAX_PRICE", smsactivate.TooDear},
		{200, `{"title":"BAD_MAX_PRICE"}`, smsactivate.TooDear},
		{200, "WRONG_MAX_PRICE:0.31", smsactivate.TooDear},
		{400, `{"title":"WRONG_MAX_PRICE","info":{"min":0.31}}`, smsactivate.TooDear},
		{402, `{"title":"NO_BALANCE"}`, smsactivate.NoFunds},
		{200, "BANNED:'2026-03-13 10-00-00'", smsactivate.Denied},
		{401, `{"status":0,"message":"No access","data":[]}`, smsactivate.Denied},
		{403, `{"title":"CHANNELS_LIMIT"}`, smsactivate.Busy},
		{422, `{"title":"UNPROCESSABLE_ENTITY"}`, smsactivate.BadRequest},
		{200, "ERROR_SQL", unknown},
		{500, `{"title":"SERVER_ERROR"}`, unknown},
		{502, "NO_NUMBERS", unknown},
		{404, `{"title":"NOT_FOUND"}`, unknown},
		{403, "<html>NO_NUMBERS</html>", unknown},
		{429, "<html>Too Many Requests", unknown},
		{302, "", unknown},
		{200, "", unknown},
		{200, "{}", unknown},
		{200, "A_NEW_TOKEN:" + key, unknown},
		{200, "ACCESS_NUMBER:123:", unknown},
		{200, `{"activationId":1,"phoneNumber":"62812`, unknown},
	} {
		_, err := answering(t, tt.status, tt.body).Buy(t.Context(), "wa", 6, 2500)
		if err == nil || smsactivate.CauseOf(err) != tt.want || strings.Contains(err.Error(), key) {
			t.Errorf("%d %q: got %v (cause %d), want cause %d", tt.status, tt.body, err, smsactivate.CauseOf(err), tt.want)
		}
	}
}

func TestAPurchaseIsReadInEverySpelling(t *testing.T) {
	at := time.Date(2026, 4, 26, 16, 57, 12, 0, time.UTC)
	number := func(cost smsactivate.Cost, minutes time.Duration, boughtAt time.Time) smsactivate.Activation {
		return smsactivate.Activation{ID: "9007199254740993", Phone: "628123456", Cost: cost, Life: minutes * time.Minute, BoughtAt: boughtAt}
	}
	const start = `{"activationId":9007199254740993,"phoneNumber":"+628123456","activationTime":"2026-04-26 19:57:12",`
	for body, want := range map[string]smsactivate.Activation{
		"ACCESS_NUMBER:9007199254740993:628123456":                                          number(0, 20, time.Time{}),
		start + `"activationCost":"0.07"}`:                                                  number(700, 20, at),
		start + `"activationCost":12.50851,"activationEndTime":"2026-04-26 20:37:12"}`:      number(125_086, 40, at),
		start + `"activationCost":-1,"activationEndTime":"2026-04-26T20:17:12Z"}`:           number(0, 20, at),
		start + `"activationCost":2.00000,"activationEndTime":"2026-04-26T20:57:12+03:00"}`: number(20_000, 60, at),
	} {
		if got, err := answering(t, 200, body).Buy(t.Context(), "wa", 6, 2500); err != nil || got.Activation != want {
			t.Errorf("%s: got %+v, %v; want %+v", body, got, err, want)
		}
	}
}

func TestAPurchaseIsSentOnceWithItsCeiling(t *testing.T) {
	var purchases atomic.Int64
	client := clientOf(t, func(w http.ResponseWriter, r *http.Request) {
		// The first is answered, which would leave a connection for the second to fail on.
		if purchases.Add(1) > 1 {
			panic(http.ErrAbortHandler)
		}
		if want := "/stubs/handler_api.php?action=getNumberV2&api_key=" + key + "&country=0&maxPrice=0.0333&service=wa"; r.RequestURI != want {
			t.Errorf("got %s, want %s", r.RequestURI, want)
		}
		_, _ = io.WriteString(w, "NO_NUMBERS")
	})
	_, _ = client.Buy(t.Context(), "wa", 0, 333)
	_, err := client.Buy(t.Context(), "wa", 0, 333)
	if err == nil || smsactivate.CauseOf(err) != unknown || strings.Contains(err.Error(), key) || purchases.Load() != 2 {
		t.Errorf("two purchases arrived as %d, with %v", purchases.Load(), err)
	}
}

func TestAStatusIsReadInEverySpelling(t *testing.T) {
	for body, want := range map[string]smsactivate.SMS{
		"STATUS_WAIT_CODE":                              {},
		"STATUS_OK:00:12":                               {Code: "00:12"},
		"STATUS_WAIT_RETRY:0012":                        {Code: "0012"},
		`{"verificationType":0,"sms":null,"call":null}`: {},
		`{"verificationType":0,"sms":[],"call":{"code":"","text":""}}`:       {},
		`{"verificationType":0,"sms":{"code":"0012","text":"NO_NUMBERS"}}`:   {Code: "0012", Text: "NO_NUMBERS"},
		`{"verificationType":0,"sms":{"code":null,"text":"Open this link"}}`: {Text: "Open this link"},
		`{"data":{"code":"0012","text":"Hi","date":"2026-04-26T19:57:12Z"}}`: {Code: "0012", Text: "Hi"},
		`{"verificationType":1,"sms":null,"call":{"code":"77","text":"Hi"}}`: {Code: "77", Text: "Hi"},
	} {
		if got, err := answering(t, 200, body).Status(t.Context(), "1"); err != nil || got != want {
			t.Errorf("%s: got %+v, %v; want %+v", body, got, err, want)
		}
	}
	for body, want := range map[string]smsactivate.Cause{"STATUS_CANCEL": smsactivate.NotLive, "NO_ACTIVATION": smsactivate.NotLive, "{}": unknown, "OK": unknown} {
		if _, err := answering(t, 200, body).Status(t.Context(), "1"); err == nil || smsactivate.CauseOf(err) != want {
			t.Errorf("%s: got %v, want cause %d", body, err, want)
		}
	}
}

func TestOnlyACCESSCANCELIsARefund(t *testing.T) {
	if err := answering(t, 200, "ACCESS_CANCEL").Cancel(t.Context(), "1"); err != nil {
		t.Error(err)
	}
	for body, want := range map[string]smsactivate.Cause{
		"EARLY_CANCEL_DENIED": smsactivate.TooEarly, `{"title":"FREE_CANCELLATION_EXPIRED"}`: smsactivate.NoRefund,
		"ACCESS_READY": smsactivate.HasSMS, `{"title":"NEW_OTP_RECEIVED"}`: smsactivate.HasSMS, "BAD_STATUS": smsactivate.NotLive,
		"STATUS_CANCEL": unknown, "ACCESS_ACTIVATION": unknown, "<p>ACCESS_CANCEL": unknown, "": unknown,
	} {
		if err := answering(t, 200, body).Cancel(t.Context(), "1"); err == nil || smsactivate.CauseOf(err) != want {
			t.Errorf("%q: got %v, want cause %d", body, err, want)
		}
	}
}

func TestABanSaysHowLongItLasts(t *testing.T) {
	err := answering(t, 403, `{"title":"BANNED","info":{"scope":"global","retry_after_seconds":1800}}`).Cancel(t.Context(), "1")
	if refusal, ok := errors.AsType[*smsactivate.Refusal](err); !ok || refusal.RetryAfter != 30*time.Minute {
		t.Errorf("got %#v", err)
	}
}

func TestTheHistoryIsWholeOrAnError(t *testing.T) {
	history := func(pages ...string) ([]smsactivate.Record, error) {
		read, err := paged(t, pages...).History(t.Context(), time.Unix(1, 0), time.Unix(2, 0))
		return read.Records, err
	}
	got, err := history(`[{"id":1,"status":"10","sms":null}]`, `[{"id":"2","status":6,"sms":"G-004210 is your code"}]`,
		`[{"id":3,"status":2,"sms":"1234, or call 5550100"}]`, `[]`)
	want := []smsactivate.Record{
		{ID: "1", Fate: smsactivate.Refunded},
		{ID: "2", Fate: smsactivate.Charged, SMS: smsactivate.SMS{Code: "004210", Text: "G-004210 is your code"}},
		{ID: "3", Fate: smsactivate.Open, SMS: smsactivate.SMS{Text: "1234, or call 5550100"}},
	}
	if err != nil || !reflect.DeepEqual(got, want) {
		t.Errorf("got %+v, %v; want %+v", got, err, want)
	}
	const row = `[{"id":1,"status":8}]`
	for _, pages := range [][]string{{row}, {row, "<html>"}, {`[{"status":6}]`, "[]"}, {"{}"}, {"null"}, {""}, {"WRONG_DATE"}} {
		if got, err := history(pages...); err == nil {
			t.Errorf("%q passed for the history %+v", pages, got)
		}
	}
}

func TestOnlyNOACTIVATIONSOrNoRowsMeansThatNothingIsLive(t *testing.T) {
	row := func(id, status int) string {
		return fmt.Sprintf(`{"status":"success","data":[{"activationId":%d,"phoneNumber":628123456,"serviceCode":"wa","countryCode":6,"activationStatus":%d}]}`, id, status)
	}
	live, err := paged(t, row(1, 8), row(2, 4), `{"status":"error","error":"NO_ACTIVATIONS"}`).Live(t.Context(), "wa", 6)
	if err != nil || len(live) != 1 || live[0].ID != "2" {
		t.Errorf("got %+v, %v", live, err)
	}
	for _, body := range []string{`{"status":"error","error":"ERROR_SQL"}`, `{"status":"success"}`, "BAD_ACTION", ""} {
		if _, err := paged(t, body).Live(t.Context(), "wa", 6); err == nil {
			t.Errorf("%q passed for an empty list", body)
		}
	}
}

func TestPricesLeaveOutWhatCannotBeSold(t *testing.T) {
	for body, want := range map[string][]smsactivate.Offer{
		`{"0":{"wa":{"cost":"0.25","count":"120"},"tg":{"cost":0},"go":{"cost":1e9},"a b":{"cost":1}},"":[]}`: {{Service: "wa", Cost: 2500, Stock: 120}},
		`[{"wa":{"cost":1,"count":-1}}]`: {{Service: "wa", Cost: 10_000}},
		`[]`:                             nil,
		`{"0":[]}`:                       nil,
	} {
		if got, err := answering(t, 200, body).Prices(t.Context(), 0); err != nil || !reflect.DeepEqual(got, want) {
			t.Errorf("%s: got %+v, %v; want %+v", body, got, err, want)
		}
	}
	if _, err := answering(t, 200, `{"error":"Bad service"}`).Prices(t.Context(), 0); err == nil {
		t.Error("an error passed for an empty price list")
	}
}

func sample(t *testing.T, name string) string {
	content, err := os.ReadFile("testdata/" + name)
	if err != nil {
		t.Fatal(err)
	}
	return string(content)
}

func TestNumbersThatTheProviderDoesNotHoldAreNoStock(t *testing.T) {
	for body, stock := range map[string]int{
		sample(t, "prices-physical-zero-a.json"):                       0,
		`{"62":{"wa":{"cost":1.2,"count":50000,"physicalCount":"7"}}}`: 7,
		`{"62":{"wa":{"cost":1.2,"count":9,"physicalCount":null}}}`:    9,
	} {
		want := []smsactivate.Offer{{Service: "wa", Cost: 12_000, Stock: stock}}
		if got, err := answering(t, 200, body).Prices(t.Context(), 62); err != nil || !reflect.DeepEqual(got, want) {
			t.Errorf("%s: got %+v, %v; want %+v", body, got, err, want)
		}
	}
}
