package webhooks_test

import (
	"encoding/base64"
	"net/http"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"lunas/shared/app"
	"lunas/shared/platform/queue"
	"lunas/shared/platform/table"
	"lunas/shared/sandbox"
	"lunas/shared/sandbox/sandboxtest"
)

func TestASecretIsShownOnceAndStoredSealed(t *testing.T) {
	tamper := &sandboxtest.Tamper{}
	l := sandboxtest.Start(t, sandboxtest.Options{Storage: tamper.Wrap})
	var seen []byte
	tamper.OnCommit(func(changes []table.Change, apply func() error) error {
		seen = append(seen, changes[0].Item.Data...)
		return apply()
	})
	r := listen(l)
	tamper.OnCommit(nil)

	encoded, prefixed := strings.CutPrefix(r.secret, "whsec_")
	if key, err := base64.StdEncoding.DecodeString(encoded); !prefixed || err != nil || len(key) != 32 || listen(l).secret == r.secret {
		t.Fatalf("got the secret %q", r.secret)
	}
	seen = append(seen, l.Get("/api/webhooks").Has(J{"items.1.id": r.id, "items.1.secret": nil}).Body...)
	if strings.Count(string(seen), r.id) != 2 || strings.Contains(string(seen), encoded) {
		t.Errorf("the table and the list hold %s", seen)
	}
}

func TestAnEndpointGetsOnlyWhatItsFiltersPass(t *testing.T) {
	l := start(t)
	all, byType := listen(l), listen(l, J{"events": []string{"points.voided", "points.voided"}})
	demo, otherStore := listen(l, J{"scopeId": sandbox.DemoScope}), listen(l, J{"scopeId": openPushScope(l)})
	announce(l, "points.voided", 1)
	cancelOne(l)
	all.gotTypes("payment.cancelled", "points.voided")
	byType.gotTypes("points.voided")
	demo.gotTypes("payment.cancelled")
	l.Post("/api/events/"+demo.next().ID+"/redeliver?webhookId="+otherStore.id, nil).WantError(409, "NO_WEBHOOK")
	otherStore.gotTypes()
}

func TestABadRegistrationNamesItsCauseAndStoresNothing(t *testing.T) {
	l := start(t)
	const url = "https://shop.example/hooks"
	for _, tt := range []struct {
		names string
		body  J
	}{
		{"url", J{}},
		{"url", J{"url": "shop.example"}},
		{"url", J{"url": "http://shop.example"}},
		{"url", J{"url": url + strings.Repeat("x", 2048)}},
		{"events", J{"url": url, "events": []string{"payment.paid", "payment.payed"}}},
		{"provider.failing", J{"url": url, "events": []string{"*"}}}, // every type is offered
		{"events", J{"url": url, "events": []string{"order.active"}, "scopeId": sandbox.DemoScope}},
	} {
		if message := l.Post("/api/webhooks", tt.body).WantError(422, "INVALID").Text("message"); !strings.Contains(message, tt.names) {
			t.Errorf("%.100v: got %q", tt.body, message)
		}
	}
	l.Post("/api/webhooks", J{"url": url, "scopeId": "scp_none"}).WantError(404, "NOT_FOUND")
	l.Get("/api/webhooks").Has(J{"items.#": 0})
}

func TestTheLimitOnEndpointsHoldsInARace(t *testing.T) {
	l := start(t)
	url := listen(l).url
	var (
		calls   sync.WaitGroup
		refused atomic.Int64
	)
	for range 24 {
		calls.Go(func() {
			if l.Post("/api/webhooks", J{"url": url}).Status == http.StatusTooManyRequests {
				refused.Add(1)
			}
		})
	}
	if calls.Wait(); refused.Load() != 5 {
		t.Errorf("%d were refused, want 5", refused.Load())
	}
	first := l.Get("/api/webhooks?limit=15").Has(J{"items.#": 15})
	l.Get("/api/webhooks?cursor=" + first.Text("nextCursor")).Has(J{"items.#": 5, "nextCursor": nil})
	l.Get("/api/webhooks?cursor=x").WantError(422, "INVALID")
	l.Delete("/api/webhooks/" + first.Text("items.0.id")).Want(204)
	listen(l)
}

func TestANewEndpointGetsAnOlderEventOnlyByName(t *testing.T) {
	tamper := &sandboxtest.Tamper{}
	l := sandboxtest.Start(t, sandboxtest.Options{Storage: tamper.Wrap})
	tamper.OnSend(func(queue.Name, []queue.Message) []queue.Message { return nil })
	announce(l, "order.active", 1)
	tamper.OnSend(nil)
	l.Advance(time.Second)
	r := listen(l)
	later(l, time.Minute)
	redeliver := "/api/events/" + l.Events("order.active")[0].ID + "/redeliver"
	l.Post(redeliver, nil).WantError(409, "NO_WEBHOOK")
	r.got(0)
	l.Post(redeliver+"?webhookId="+r.id, nil).Want(202)
	l.Drain()
	r.got(1)
}

func TestADeletedEndpointGetsNothingMore(t *testing.T) {
	l := start(t)
	r := listen(l)
	r.answerWith(500)
	cancelOne(l)
	l.Delete("/api/webhooks/" + r.id).Want(204)
	cancelOne(l)
	event(l, r.next().ID).Has(J{"deliveries.0.status": "cancelled", "deliveries.0.attemptCount": 1})
	later(l, time.Hour)
	r.got(1)
	l.Delete("/api/webhooks/"+r.id).WantError(404, "NOT_FOUND")
}

func TestAnEndpointThatAnswersGoneIsDisabled(t *testing.T) {
	l := start(t)
	r := listen(l)
	r.answerWith(500)
	cancelOne(l)
	r.answerWith(http.StatusGone)
	cancelOne(l)
	cancelOne(l)
	later(l, time.Hour)
	requests := r.got(2)
	event(l, requests[0].ID).Has(J{"deliveries.0.status": "cancelled"})
	event(l, requests[1].ID).Has(J{"deliveries.0.status": "failed"})
	l.Get("/api/webhooks").Has(J{"items.0.disabledAt": "2026-03-13T03:00:00Z"})
}

func TestOutsideTheSandboxAPrivateHostWorksOnlyWhileItIsListed(t *testing.T) {
	t.Setenv("LUNAS_WEBHOOK_HOSTS", "erp.internal, 127.0.0.1")
	l := sandboxtest.Start(t, sandboxtest.Options{Config: func(c *app.Config) {
		settings, err := app.FromEnvironment()
		if err != nil {
			t.Fatal(err)
		}
		c.Webhooks = settings.Webhooks
	}})
	r := listen(l)
	cancelOne(l)
	r.got(1)

	t.Setenv("LUNAS_WEBHOOK_HOSTS", "")
	l.Restart()
	l.Post("/api/webhooks", J{"url": r.url}).WantError(422, "INVALID")
	cancelOne(l)
	r.got(1)
	l.Get("/api/events?delivery=retrying").Has(J{"items.0.deliveries.0.attempts.0.error": "127.0.0.1 is not a public address"})
}

func TestOnlyAnAdminChangesWhereEventsGo(t *testing.T) {
	l := start(t)
	r := listen(l)
	cancelOne(l)
	id := r.next().ID
	for role, reading := range map[string]int{"server": 200, "viewer": 200, "pos": 403} {
		caller := l.KeyFor(J{"name": role, "role": role})
		caller.Post("/api/webhooks", J{"url": r.url}).Want(403)
		caller.Delete("/api/webhooks/" + r.id).Want(403)
		caller.Post("/api/events/"+id+"/redeliver", nil).Want(403)
		for _, path := range []string{"/api/webhooks", "/api/events", "/api/events/" + id} {
			caller.Get(path).Want(reading)
		}
	}
}
