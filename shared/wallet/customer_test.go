package wallet_test

import (
	"net/http"
	"regexp"
	"slices"
	"strings"
	"testing"

	"lunas/shared/app"
	"lunas/shared/sandbox/sandboxtest"
)

var pathParameter = regexp.MustCompile(`\{\w+\}`)

func TestACustomerCannotTellWhichAccountsExist(t *testing.T) {
	s := start(t)
	s.open("sari", 0)
	s.open("budi", 77_777)
	sari := s.customer("sari")
	if known, unknown := sari.Get(path("budi")), sari.Get(path("none")); strings.ReplaceAll(string(known.Body), "budi", "none") != string(unknown.Body) {
		t.Errorf("got %s and %s", known.Body, unknown.Body)
	}
}

func TestACustomerReadsAndTopsUpTheirOwnAccountAndNoMore(t *testing.T) {
	s := start(t)
	s.open("sari", 500)
	session := s.Post(path("sari")+"/token", nil).Want(200).Has(JSON{"expiresAt": "2026-03-13T04:00:00Z"})
	session.Has(JSON{"url": s.URL + "/app#token=" + session.Text("token")})
	s.Post(path("nobody")+"/token", nil).WantError(404, "NOT_FOUND")
	sari := s.As(session.Text("token"))

	topUp := sari.Post("/api/topups", JSON{"accountId": "sari", "amount": 10_000, "reference": "first"}).Want(201)
	s.pay(topUp)
	sari.Get("/api/topups/" + topUp.Text("id")).Want(200).Has(JSON{"status": "PAID"})
	sari.Get("/api/topups?accountId=sari").Want(200).Has(JSON{"items.#": 1})
	sari.Get(path("sari")).Want(200).Has(JSON{"balance": 10_500})
	sari.Get(path("sari") + "/ledger").Want(200).Has(JSON{"items.#": 2, "items.1.reason": nil, "items.1.keyId": nil})

	sari.Post(path("sari")+"/token", nil).WantError(403, "FORBIDDEN")
	sari.Post(path("sari")+"/adjustments", nil).WantError(403, "FORBIDDEN")
	sari.Post(s.held("sari", 100, "cart")+"/release", nil).WantError(403, "FORBIDDEN")
}

func TestEachKeyHasOnlyItsRolesPartOfTheWallet(t *testing.T) {
	s := start(t)
	allowed := map[string][]string{
		"viewer": {"list-accounts", "get-account", "list-account-ledger", "list-topups", "get-topup", "get-hold"},
		"pos":    nil,
	}
	allowed["server"] = append([]string{"create-account", "create-customer-token", "create-topup", "cancel-topup", "create-hold", "capture-hold", "release-hold"}, allowed["viewer"]...)
	for role, names := range allowed {
		client := s.KeyFor(JSON{"name": role, "role": role})
		for _, route := range s.App.Wallet.Module().Routes {
			reply := client.Do(route.Method, pathParameter.ReplaceAllString(route.Path, "x"), nil)
			if (reply.Status != 403) != slices.Contains(names, route.Name) {
				t.Errorf("%s on %s got %d", role, route.Name, reply.Status)
			}
		}
	}
}

func TestTheMerchantsFrontEndMayCallOnlyTheCustomersRoutes(t *testing.T) {
	const site = "https://shop.example"
	s := startWith(t, sandboxtest.Options{Config: func(c *app.Config) { c.Origins = []string{site} }})
	s.open("sari", 0)
	token := s.customer("sari").Key
	allowedOrigin := func(method, url string, header http.Header) string {
		request, err := http.NewRequestWithContext(t.Context(), method, s.URL+url, nil)
		s.must(err)
		request.Header = header
		reply, err := http.DefaultClient.Do(request)
		s.must(err)
		defer reply.Body.Close()
		return reply.Header.Get("Access-Control-Allow-Origin")
	}

	tests := []struct{ origin, method, url, token, want string }{
		{site, "GET", path("sari"), token, site},
		{site, "GET", path("sari") + "/ledger", token, site},
		{site, "POST", "/api/topups", token, site},
		{site, "GET", "/api/topups/pay_none", token, site},
		{site, "GET", path("sari"), "expired", site}, // a page must be able to read a refusal
		{"https://other.example", "GET", path("sari"), token, ""},
		{site, "POST", path("sari") + "/token", token, ""},
		{site, "POST", "/api/holds", token, ""},
		{site, "GET", "/api/accounts", token, ""},
	}
	for _, tt := range tests {
		preflight := allowedOrigin(http.MethodOptions, tt.url, http.Header{
			"Origin": {tt.origin}, "Access-Control-Request-Method": {tt.method}, "Access-Control-Request-Headers": {"authorization,content-type"},
		})
		call := allowedOrigin(tt.method, tt.url, http.Header{"Origin": {tt.origin}, "Authorization": {"Bearer " + tt.token}})
		if preflight != tt.want || call != tt.want {
			t.Errorf("%s %s from %s: the preflight allows %q and the call %q, want %q", tt.method, tt.url, tt.origin, preflight, call, tt.want)
		}
	}
}
