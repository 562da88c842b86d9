package webhooks_test

import (
	"net/http"
	"slices"
	"strings"
	"testing"
	"time"

	"lunas/shared/platform/problems"
	"lunas/shared/sandbox/sandboxtest"
)

func wantProblems(l *Lunas, want ...string) []problems.Problem {
	l.T.Helper()
	all, err := l.App.Problems.All(l.T.Context())
	all = slices.DeleteFunc(all, func(p problems.Problem) bool { return p.Page != "webhooks" })
	var got []string
	for _, p := range all {
		got = append(got, p.Kind)
	}
	if err != nil || !slices.Equal(got, want) {
		l.T.Fatalf("the problems are %q, %v; want %q", got, err, want)
	}
	return all
}

func disabled(l *Lunas) *receiver {
	r := listen(l)
	r.answerWith(http.StatusGone)
	cancelOne(l)
	r.answerWith(200)
	return r
}

func TestADisabledWebhookIsAProblemUntilItIsEnabled(t *testing.T) {
	l := start(t)
	r := disabled(l)
	cancelOne(l)
	later(l, 10*24*time.Hour)
	if p := wantProblems(l, "webhook_disabled")[0]; p.Subject != r.id || strings.Contains(p.English, "/hooks") {
		t.Errorf("got %+v", p)
	}
	l.Post("/api/webhooks/"+r.id+"/test", nil).WantError(409, "NO_WEBHOOK")
	l.KeyFor(J{"name": "shop", "role": "server"}).Post("/api/webhooks/"+r.id+"/enable", nil).Want(403)
	l.Post("/api/webhooks/whk_none/enable", nil).WantError(404, "NOT_FOUND")

	for range 2 {
		l.Post("/api/webhooks/"+r.id+"/enable", nil).Want(200).Has(J{"id": r.id, "disabledAt": nil})
	}
	wantProblems(l)
	announce(l, "order.active", 1)
	l.Drain()
	r.gotTypes("payment.cancelled", "order.active")

	for _, missed := range l.Events("payment.cancelled") {
		l.Post("/api/events/"+missed.ID+"/redeliver", nil).Want(202)
	}
	l.Drain()
	r.got(4)
}

func TestRemovingADisabledWebhookEndsItsProblem(t *testing.T) {
	l := start(t)
	r := disabled(l)
	wantProblems(l, "webhook_disabled")
	l.Delete("/api/webhooks/" + r.id).Want(204)
	wantProblems(l)
}

func TestAWebhookThatFailsForAnHourIsAProblemUntilADeliverySucceeds(t *testing.T) {
	l := start(t)
	r := listen(l)
	r.answerWith(500)
	cancelOne(l)
	later(l, 59*time.Minute)
	wantProblems(l)
	later(l, time.Minute)
	wantProblems(l, "webhook_failing")
	later(l, 10*24*time.Hour)
	wantProblems(l, "webhook_failing")

	r.answerWith(200)
	l.Post("/api/webhooks/"+r.id+"/test", nil).Want(202)
	l.Drain()
	wantProblems(l)
}

func TestATestEventReachesOneWebhookWhateverItsFilters(t *testing.T) {
	l := start(t)
	tested, other := listen(l, J{"events": []string{"payment.paid"}, "scopeId": "scp_demo"}), listen(l)
	sent := l.Post("/api/webhooks/"+tested.id+"/test", nil).Want(202).Has(J{
		"type": "webhook.test", "data.webhookId": tested.id, "deliveries.#": 1, "deliveries.0.status": "pending",
	})
	l.Drain()
	tested.gotTypes("webhook.test")
	other.got(0)
	event(l, sent.Text("id")).Has(J{"deliveries.#": 1, "deliveries.0.attempts.0.status": 204})
	l.Post("/api/events/"+sent.Text("id")+"/redeliver?webhookId="+other.id, nil).WantError(409, "NO_WEBHOOK")
	l.Post("/api/webhooks/whk_none/test", nil).WantError(404, "NOT_FOUND")
}

func TestAClockThatRanAheadStopsNoDelivery(t *testing.T) {
	const month = 30 * 24 * time.Hour
	wrong := new(sandboxtest.WrongClock)
	l := sandboxtest.Start(t, sandboxtest.Options{Clock: wrong.Now})
	wrong.SetAhead(month)
	r := listen(l)
	r.answerWith(500)
	announce(l, "order.failed", 1)
	later(l, time.Minute)
	failures := len(r.all())

	wrong.SetAhead(0)
	r.answerWith(200)
	announce(l, "order.active", 1)
	later(l, time.Minute)
	later(l, time.Minute)
	r.got(failures + 2)
	l.Get("/api/events?delivery=retrying").Has(J{"items.#": 0})
	l.Get("/api/webhooks").Has(J{"items.0.createdAt": "2026-03-13T03:02:00Z"})
}
