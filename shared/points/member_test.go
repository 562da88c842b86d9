package points_test

import (
	"net/http"
	"net/url"
	"regexp"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"lunas/shared/app"
	"lunas/shared/sandbox/sandboxtest"
)

func TestATokenBecomesAProfileForOneTableCall(t *testing.T) {
	s := open(t)
	token := s.token(" sh-100238")
	if !regexp.MustCompile(`^SH\|SH-100238\|\d{8}\|[A-Z0-9]{6}$`).MatchString(token) {
		t.Fatalf("got the token %q", token)
	}
	const profile = `{"distributorId":"SH-100238","name":"Lianawati Tanuwijaya","tier":"DIAMOND","cpBalance":128.5}` + "\n"
	for way, ask := range map[string]func() Response{
		"in the query": func() Response { return s.till.Get("/api/as400/member-info?outlet=SUB&token=" + token) },
		"in the body": func() Response {
			return s.till.Do(http.MethodGet, "/api/as400/member-info", J{"token": token, "outlet": "SUB"})
		},
		"as a scanner types": func() Response {
			return s.till.Get("/api/as400/member-info?token=" + url.QueryEscape(strings.ToLower(token)+"\r\n"))
		},
	} {
		s.wantCalls(1, 1, func() {
			if got := ask().Want(200).Body; string(got) != profile {
				t.Errorf("%s: got %s", way, got)
			}
		})
	}
	s.scan("SH-404").WantError(404, "NOT_FOUND")
	s.till.Get("/api/as400/member-info").WantError(422, "INVALID")
	s.Fault("as400", "garbage")
	s.scan(lia).WantError(503, "UNAVAILABLE")
}

func TestAStaleOrForgedTokenNeverReachesTheHost(t *testing.T) {
	var offset atomic.Int64
	// The token's eight digits roll over ten seconds after this.
	issued := time.Unix(1_799_999_990, 0).UTC()
	s := open(t, func(o *sandboxtest.Options) {
		o.Clock = func() time.Time { return issued.Add(time.Duration(offset.Load())) }
	})
	s.setMember("SH-7", 1)
	token := s.token(lia)
	tests := []struct {
		name, token string
		age         time.Duration
		wantCode    string
	}{
		{"at 29 s", token, 29 * time.Second, ""},
		{"at 30 s", token, 30 * time.Second, ""},
		{"at 31 s", token, 31 * time.Second, "TOKEN_EXPIRED"},
		{"from the future", token, -5 * time.Second, "TOKEN_INVALID"},
		{"when its digits come round again", token, 100_000_000 * time.Second, "TOKEN_INVALID"},
		{"with another member's id", strings.Replace(token, lia, "SH-7", 1), 0, "TOKEN_INVALID"},
		{"with a later second", strings.Replace(token, "99999990", "00000020", 1), 31 * time.Second, "TOKEN_INVALID"},
		{"with another prefix", "XX" + token[2:], 0, "TOKEN_INVALID"},
		{"cut short", token[:len(token)-1], 0, "TOKEN_INVALID"},
		{"some other QR", "https://example.com/|||", 0, "TOKEN_INVALID"},
	}
	for _, tt := range tests {
		offset.Store(int64(tt.age))
		var reply Response
		calls := s.CallsDuring(func() { reply = s.till.Get("/api/as400/member-info?token=" + url.QueryEscape(tt.token)) })
		if tt.wantCode == "" {
			reply.Want(200)
		} else if reply.Status != 422 || reply.Text("code") != tt.wantCode || calls.AS400 != 0 {
			t.Errorf("%s: got %d %s after %d calls to the host", tt.name, reply.Status, reply.Body, calls.AS400)
		}
	}
}

func TestEachRoleReachesOnlyItsRoutes(t *testing.T) {
	s := open(t)
	server, viewer := s.KeyFor(J{"name": "app", "role": "server"}), s.KeyFor(J{"name": "books", "role": "viewer"})
	s.till.Post("/api/as400/member-token", J{"memberId": lia}).Want(403)
	s.till.Get("/api/as400/ledger").Want(403)
	server.Post("/api/as400/member-token", J{"memberId": lia}).Want(200)
	viewer.Get("/api/as400/ledger").Want(200)
	for _, act := range []string{"deduct-cp", "void-cp", "return-cp", "reconciliation", "reconciliation/accept", "sign-in"} {
		server.Post("/api/as400/"+act, J{}).Want(403)
		viewer.Post("/api/as400/"+act, J{}).Want(403)
	}
}

func TestWithoutAHostPointsAreUnavailableAndNothingIsCalled(t *testing.T) {
	l := sandboxtest.Start(t, sandboxtest.Options{Config: func(c *app.Config) { c.AS400.URL = "" }})
	reply := l.Post("/api/as400/deduct-cp", J{"memberId": lia, "cp": 1, "ref": "a", "invoiceNo": "1"}).WantError(503, "UNAVAILABLE")
	if !strings.Contains(reply.Text("message"), "not configured") {
		t.Errorf("got %s", reply.Body)
	}
	l.Get("/api/as400/ledger").WantError(503, "UNAVAILABLE")
	if l.CallsDuring(l.Tick).AS400 > 0 {
		t.Error("the schedule has work for a host that is not there")
	}
}

func TestTheHostsSettingsComeFromTheEnvironment(t *testing.T) {
	t.Setenv("LUNAS_AS400_URL", "http://127.0.0.1:10010/web/services/LUNAS")
	config, err := app.FromEnvironment()
	if err != nil || config.AS400.URL == "" || config.AS400.Zone != nil {
		t.Fatalf("got %+v, %v", config.AS400, err)
	}
	t.Setenv("LUNAS_AS400_ZONE", "Asia/Makassar")
	if config, err = app.FromEnvironment(); err != nil || config.AS400.Zone.String() != "Asia/Makassar" {
		t.Errorf("got %v, %v", config.AS400.Zone, err)
	}
	t.Setenv("LUNAS_AS400_ZONE", "Asia/Surabaya")
	if _, err = app.FromEnvironment(); err == nil {
		t.Error("a zone that does not exist was accepted")
	}
}
