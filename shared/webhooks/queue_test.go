package webhooks_test

import (
	"testing"
	"time"

	"lunas/shared/platform/outbox"
)

func TestAHangingEndpointWithABacklogDelaysNoOther(t *testing.T) {
	const backlog = 700 // more messages than a local worker has in hand at once
	l := start(t)
	hanging, healthy := listen(l, J{"events": []string{"order.active"}}), listen(l, J{"events": []string{"points.deducted"}})
	release := hanging.hang()
	announce(l, "order.active", backlog)
	announce(l, "points.deducted", 1)
	healthy.next()
	if held := len(hanging.all()); held > 16 {
		t.Errorf("the hanging endpoint got %d requests before the healthy one got its first", held)
	}
	release()
	l.Drain()
	hanging.got(backlog)
}

func TestADeadEndpointIsOneJobAndIsNotHammered(t *testing.T) {
	const backlog = 150
	l := start(t)
	dead := listen(l)
	dead.answerWith(500)
	announce(l, "order.active", backlog)
	l.Drain()
	later(l, time.Hour)
	before := len(dead.all())

	if err := l.Sandbox.Clock.Advance(t.Context(), time.Hour); err != nil {
		t.Fatal(err)
	}
	if due, err := l.App.Jobs.QueueDue(t.Context(), outbox.FanOut.Queue); due > 1 || err != nil {
		t.Fatalf("got %d due jobs, %v", due, err)
	}
	l.Drain()
	if made := len(dead.all()) - before; made < 100 || made > 116 {
		t.Errorf("one run made %d attempts", made)
	}

	dead.answerWith(200)
	later(l, time.Hour)
	l.Get("/api/events?delivery=retrying").Has(J{"items.#": 0})
}

func TestASlowDeliveryDoesNotHoldUpItsEndpointsNext(t *testing.T) {
	l := start(t)
	r := listen(l)
	r.hang()
	announce(l, "order.active", 1)
	r.next()
	announce(l, "order.completed", 1)
	if got := r.next(); got.Type != "order.completed" {
		t.Errorf("got %s", got.body)
	}
}

func TestEveryEndpointGetsEveryEventOnceFromTwoInstances(t *testing.T) {
	l := start(t)
	other := l.Another()
	receivers := []*receiver{listen(l), listen(l), listen(l)}
	for range 20 {
		announce(l, "order.active", 1)
		announce(other, "order.completed", 1)
	}
	l.Drain()
	for _, r := range receivers {
		ids := map[string]bool{}
		for _, request := range r.got(40) {
			ids[request.ID] = true
		}
		if len(ids) != 40 {
			t.Errorf("got %d distinct events, want 40", len(ids))
		}
	}
}
