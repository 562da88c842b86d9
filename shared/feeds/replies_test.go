package feeds_test

import (
	"errors"
	"fmt"
	"net/http"
	"strconv"
	"strings"
	"testing"

	"lunas/shared/platform/upstream"
	"lunas/shared/poller"
	"lunas/shared/scopes"
)

func TestAReplyThatIsNoListIsNeverAnEmptyPage(t *testing.T) {
	const signedOut, notAList = "rejected the credentials", "not a list"
	tests := []struct {
		providers  string
		status     int
		body, says string
	}{
		{"gopay shopee", 200, ``, notAList},
		{"gopay shopee", 200, `null`, notAList},
		{"gopay shopee", 200, `{}`, notAList},
		{"gopay shopee", 200, `[]`, notAList},
		{"gopay shopee", 200, `<html>` + token, notAList},
		{"gopay shopee", 200, strings.Repeat(" ", upstream.MaxReplyBytes+1), "larger than"},
		{"gopay shopee", 302, ``, "HTTP 302"},
		{"gopay shopee", 401, token, signedOut},
		{"gopay shopee", 429, token, "HTTP 429"},
		{"gopay shopee", 500, `{"total":0,"transactions":[],"code":0,"data":{"list":[]}}`, "HTTP 500"},
		{"gopay shopee", 403, `<html>`, "HTTP 403"},
		{"gopay", 200, `{"total":0}`, notAList},
		{"gopay", 200, `{"transactions":null}`, notAList},
		{"gopay", 200, `{"transactions":["a"]}`, notAList},
		{"gopay", 200, `{"transactions":[]`, notAList},
		{"gopay", 200, `{"total":3,"transactions":[]}`, "ended before"},
		{"gopay", 200, `{"success":false,"transactions":[]}`, "refused"},
		{"gopay", 200, `{"errors":[{"code":"goid:error:ratelimited","message":"` + token + `"}],"transactions":[]}`, "ratelimited"},
		{"gopay", 200, `{"errors":[{"code":"` + token + `"}]}`, "withheld"},
		{"gopay", 200, `{"errors":[{"code":"goid:error:unauthorized"}]}`, signedOut},
		{"shopee", 403, `{"code":200020}`, signedOut},
		{"shopee", 200, `{"code":200020,"msg":"` + token + `"}`, signedOut},
		{"shopee", 200, `{"code":"2010000"}`, signedOut},
		{"shopee", 200, `{"code":200026}`, signedOut},
		{"shopee", 400, `{"code":200013}`, signedOut},
		{"shopee", 200, `{"code":500100,"msg":"` + token + `","data":{"list":[]}}`, "500100"},
		{"shopee", 200, `{"data":{"list":[]}}`, notAList},
		{"shopee", 200, `{"code":0,"data":null}`, notAList},
		{"shopee", 200, `{"code":0,"data":{"rows":[]}}`, notAList},
		{"shopee", 200, `{"code":0,"data":{"result":{"rows":[{}]}}}`, notAList},
		{"shopee", 200, `{"code":0,"data":{"total":3}}`, notAList},
		{"shopee", 200, `{"code":0,"data":{"list":{}}}`, notAList},
	}
	for _, tt := range tests {
		for provider := range strings.FieldsSeq(tt.providers) {
			_, err := answering(t, provider, tt.status, tt.body).read(t)
			if err == nil || !strings.Contains(err.Error(), tt.says) || strings.Contains(err.Error(), token) ||
				errors.Is(err, poller.ErrSignedOut) != (tt.says == signedOut) {
				t.Errorf("%s, %d %.80s: got %v; want it to say %q", provider, tt.status, tt.body, err, tt.says)
			}
		}
	}
}

func TestANullListIsEmpty(t *testing.T) {
	for provider, body := range map[string]string{"gopay": `{"total":0,"transactions":null}`, "shopee": `{"code":0,"data":{"list":null}}`} {
		if page, err := answering(t, provider, 200, body).read(t); err != nil || len(page.Rows) != 0 || page.Next != "" {
			t.Errorf("%s: got %+v, %v", provider, page, err)
		}
	}
}

func TestShopeesEmptyPageMayHaveNoList(t *testing.T) {
	for _, data := range []string{`{}`, `{"next_position":""}`, `{"total":0,"totalCompletedCount":0,"last_position":""}`} {
		if page, err := answering(t, "shopee", 200, `{"code":0,"data":`+data+`}`).read(t); err != nil || len(page.Rows) != 0 || page.Next != "" {
			t.Errorf("%s: got %+v, %v", data, page, err)
		}
	}
}

func TestShopeeIsAskedAsItsDashboardAsksButInLunassName(t *testing.T) {
	var sent http.Header
	_, _ = connect(t, "shopee", http.HandlerFunc(func(_ http.ResponseWriter, r *http.Request) { sent = r.Header })).read(t)
	for name, want := range map[string]string{
		"Origin": "https://partner.shopee.co.id", "Referer": "https://partner.shopee.co.id/", "X-Token": token, "User-Agent": "Lunas",
	} {
		if sent.Get(name) != want {
			t.Errorf("%s is %q, want %q", name, sent.Get(name), want)
		}
	}
}

func TestShopeeStopsAtACursorThatDoesNotMove(t *testing.T) {
	c := answering(t, "shopee", 200, `{"code":0,"data":{"next_position":"p","list":[]}}`)
	c.query.Cursor = "p"
	if _, err := c.read(t); err == nil || !strings.Contains(err.Error(), "repeats a page") {
		t.Errorf("got %v", err)
	}
}

func TestGoPayIsReadUnfilteredToItsEndHoweverItCounts(t *testing.T) {
	const length = 230
	for name, server := range map[string]struct {
		pageSize int
		total    func(onPage int) any
	}{
		"pages shorter than asked for": {50, func(int) any { return length }},
		"no total":                     {100, func(int) any { return "null" }},
		"a total of the page alone":    {100, func(onPage int) any { return onPage }},
	} {
		c := connect(t, "gopay", http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
			if r.URL.Query().Has("statuses") || r.URL.Query().Has("payment_types") {
				t.Errorf("the query %s filters", r.URL.RawQuery)
			}
			var rows []string
			for id, _ := strconv.Atoi(r.FormValue("from")); id < length && len(rows) < server.pageSize; id++ {
				rows = append(rows, fmt.Sprintf(`{"id":%d,"merchant_id":%s,"gross_amount":100}`, id, store))
			}
			_, _ = fmt.Fprintf(w, `{"total":%v,"transactions":[%s]}`, server.total(len(rows)), strings.Join(rows, ","))
		}))
		if rows := c.readAll(t, nil); len(rows) != length {
			t.Errorf("%s: got %d rows", name, len(rows))
		}
	}
}

func TestOnlyARejectedRefreshSignsOut(t *testing.T) {
	tests := []struct {
		status    int
		body      string
		want      scopes.Credentials
		signedOut bool
	}{
		{201, `{"access_token":"a","refresh_token":"r"}`, scopes.Credentials{Token: "a", RefreshToken: "r"}, false},
		{201, `{"access_token":"a"}`, scopes.Credentials{Token: "a", RefreshToken: refreshToken}, false},
		{201, `{"refresh_token":"r"}`, scopes.Credentials{}, false},
		{200, `{"success":false,"errors":[{"code":"` + refreshToken + `"}]}`, scopes.Credentials{}, false},
		{400, refreshToken, scopes.Credentials{}, true},
		{401, refreshToken, scopes.Credentials{}, true},
		{429, refreshToken, scopes.Credentials{}, false},
		{502, refreshToken, scopes.Credentials{}, false},
	}
	for _, tt := range tests {
		c := answering(t, "gopay", tt.status, tt.body)
		got, err := c.Feed.(poller.Refresher).Refresh(t.Context(), c.query.Credentials)
		if got != tt.want || (err == nil) != (tt.want.Token != "") || errors.Is(err, poller.ErrSignedOut) != tt.signedOut ||
			strings.Contains(fmt.Sprint(err), refreshToken) {
			t.Errorf("%d %s: got %+v, %v", tt.status, tt.body, got, err)
		}
	}
	c := answering(t, "gopay", 201, `{"access_token":"a"}`)
	if _, err := c.Feed.(poller.Refresher).Refresh(t.Context(), scopes.Credentials{Token: token}); !errors.Is(err, poller.ErrSignedOut) {
		t.Errorf("got %v without a refresh token", err)
	}
}
