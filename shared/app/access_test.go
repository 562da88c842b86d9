package app_test

import (
	"regexp"
	"slices"
	"strings"
	"testing"
	"time"

	"lunas/shared/platform/actor"
	"lunas/shared/sandbox"
	"lunas/shared/sandbox/sandboxtest"
)

type J = sandboxtest.JSON

var pathParameter = regexp.MustCompile(`\{\w+\}`)

func TestEveryRouteChecksTheCallerBeforeTheBody(t *testing.T) {
	l := sandboxtest.Start(t, sandboxtest.Options{})
	l.Patch("/api/scopes/"+sandbox.DemoScope, J{"provider": "push"}).Want(200)
	holders := map[actor.Role]sandboxtest.Client{
		actor.Feed: l.KeyFor(J{"name": "k", "role": "feed", "scopeId": sandbox.DemoScope}),
		actor.POS:  l.KeyFor(J{"name": "k", "role": "pos", "outlet": "A"}),
	}
	for _, role := range []actor.Role{actor.Server, actor.Viewer} {
		holders[role] = l.KeyFor(J{"name": "k", "role": role})
	}
	for _, route := range l.App.Routes(l.Sandbox.Routes(l.App)...) {
		if slices.Contains(route.Allow, actor.Anyone) {
			if strings.HasPrefix(route.Path, "/api/") {
				t.Errorf("%s needs no key", route.Name)
			}
			continue
		}
		if slices.Contains(route.Allow, actor.Viewer) && route.Method != "GET" {
			t.Errorf("a viewer may call %s", route.Name)
		}
		path := pathParameter.ReplaceAllString(route.Path, sandbox.DemoScope)
		l.As("").Do(route.Method, path, "{").WantError(401, "UNAUTHORIZED")
		l.As("lunas_guessed").Do(route.Method, path, "{").WantError(401, "UNAUTHORIZED")
		for role, holder := range holders {
			reply := holder.Do(route.Method, path, "{")
			if (reply.Status == 403) == slices.Contains(route.Allow, role) || reply.Status >= 500 {
				t.Errorf("%s as %s: got %d %s", route.Name, role, reply.Status, reply.Body)
			}
		}
	}
}

func TestAKeyIsShownOnceAndRevokedEverywhereWithinThirtySeconds(t *testing.T) {
	l := sandboxtest.Start(t, sandboxtest.Options{})
	made := l.Post("/api/keys", J{"name": "shop", "role": "admin"}).Want(201)
	here, there := l.As(made.Text("key")), l.Another().As(made.Text("key"))
	there.Get("/api/scopes").Want(200)
	listed := here.Get("/api/keys").Has(J{"items.#": 2, "items.0.name": "shop", "items.1.name": "first admin key"})
	if strings.Contains(string(listed.Body), made.Text("key")) {
		t.Error("the list shows the key")
	}

	here.Delete("/api/keys/"+made.Text("id")).WantError(409, "KEY_IN_USE")
	l.Delete("/api/keys/" + made.Text("id")).Want(204)
	here.Get("/api/scopes").WantError(401, "UNAUTHORIZED")
	l.Advance(30 * time.Second)
	there.Get("/api/scopes").WantError(401, "UNAUTHORIZED")
}

func TestTheFirstAdminKeyCanBeRevoked(t *testing.T) {
	l := sandboxtest.Start(t, sandboxtest.Options{})
	first := l.Get("/api/keys").Text("items.0.id")
	successor := l.KeyFor(J{"name": "owner", "role": "admin"})
	successor.Delete("/api/keys/" + first).Want(204)
	successor.Get("/api/keys").Has(J{"items.#": 1})
	l.Restart()
	l.Get("/api/keys").WantError(401, "UNAUTHORIZED")
}

func TestAFeedKeyNeedsAStoreAndAnAdminKeyTakesNone(t *testing.T) {
	l := sandboxtest.Start(t, sandboxtest.Options{})
	l.Post("/api/keys", J{"name": "k", "role": "feed"}).WantError(422, "INVALID")
	l.Post("/api/keys", J{"name": "k", "role": "feed", "scopeId": "scp_none"}).WantError(404, "NOT_FOUND")
	l.Post("/api/keys", J{"name": "k", "role": "admin", "scopeId": sandbox.DemoScope}).WantError(422, "INVALID")
}

func TestBadInputIsRefusedWithACodeAndNeverEchoed(t *testing.T) {
	l := sandboxtest.Start(t, sandboxtest.Options{})
	for _, tt := range []struct {
		body   string
		status int
		code   string
	}{
		{``, 400, "INVALID"},
		{`{"credentials": {"token": "hunter2"`, 400, "INVALID"},
		{`{"credentials": {"token": "hunter2\n"}}`, 422, "INVALID"},
		{`["hunter2"]`, 422, "INVALID"},
		{`null`, 422, "INVALID"},
		{strings.Repeat("[", 100_000), 400, "INVALID"},
		{`{"name": "` + strings.Repeat("x", 256<<10) + `"}`, 413, "TOO_LARGE"},
	} {
		if refusal := l.Post("/api/scopes", tt.body).WantError(tt.status, tt.code); strings.Contains(string(refusal.Body), "hunter2") {
			t.Errorf("the refusal holds the token: %s", refusal.Body)
		}
	}
	for _, id := range []string{"%00", "%FF", "a%2Fb", strings.Repeat("x", 3000)} {
		l.Get("/api/payments/"+id).WantError(404, "NOT_FOUND")
	}
	l.Get("/api/nothing").WantError(404, "NOT_FOUND")
}

func TestTheOpenAPIDocumentDescribesEveryRoute(t *testing.T) {
	l := sandboxtest.Start(t, sandboxtest.Options{})
	var document struct {
		OpenAPI string
		Paths   map[string]map[string]struct {
			OperationID string
			Responses   map[string]struct{ Description string }
		}
	}
	l.As("").Get("/openapi.json").Want(200).Into(&document)
	if document.OpenAPI != "3.1.0" {
		t.Errorf("the version is %q", document.OpenAPI)
	}
	for _, route := range l.App.Routes() {
		if got := document.Paths[route.Path][strings.ToLower(route.Method)].OperationID; got != route.Name {
			t.Errorf("%s is described as %q", route.Name, got)
		}
	}
	for _, status := range []string{"200", "201", "202", "409", "422", "503"} {
		if document.Paths["/api/payments"]["post"].Responses[status].Description == "" {
			t.Errorf("creating a payment lacks the status %s", status)
		}
	}
}

func TestNoPartOfAQueryIsIgnored(t *testing.T) {
	l := sandboxtest.Start(t, sandboxtest.Options{})
	id := l.Post("/api/payments", J{"scopeId": sandbox.DemoScope, "amount": 5000, "reference": "a stranger's"}).Want(201).Text("id")
	for query, named := range map[string]string{
		"referense=x": "referense", "Reference=x": "Reference", "reference=": "reference", "reference=x&reference=y": "reference",
		"reference=a;b": "%3B", "reference=100%": "%25",
	} {
		if reply := l.Get("/api/payments?"+query).WantError(422, "INVALID"); !strings.Contains(reply.Text("message"), named) {
			t.Errorf("%s: got %s", query, reply.Body)
		}
	}
	l.Post("/api/payments/"+id+"/cancel?force=true", nil).WantError(422, "INVALID")
	l.As("").Get("/api/payments?referense=x").WantError(401, "UNAUTHORIZED")
	l.As("").Get("/pay/" + id + "?fbclid=a&fbclid=b").Want(200)
}
