package stored_test

import (
	"errors"
	"net"
	"slices"
	"strings"
	"testing"
	"time"

	"lunas/shared/platform/outbox"
	"lunas/shared/platform/table"
	"lunas/shared/sandbox"
	"lunas/shared/sandbox/numbersim"
)

// operatingStory has keys, the audit trail, problems, the channels that tell of them, events on their way, and a stop on purchases.
var operatingStory = story{
	trade: setUpOperating, leaveOpen: leaveOperatingOpen, repeat: repeatKey, resume: resumeOperating, finish: finishOperating,
	paths: []string{"/api/audit?limit=200", "/api/alerts"},
}

var confinedKey = J{"name": "Dago", "role": "pos", "outlet": "Dago", "scopeId": sandbox.DemoScope, "reference": "dago"}

func bannedOrder(reference string) J {
	return J{"accountId": "citra", "service": "tg", "country": 6, "reference": reference}
}

// refusingMailServer hangs up on every caller, so that its channel is still owed its messages.
func refusingMailServer(t testing.TB) *net.TCPAddr {
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	must(t, err)
	t.Cleanup(func() { _ = listener.Close() })
	go func() {
		for {
			caller, err := listener.Accept()
			if err != nil {
				return
			}
			_ = caller.Close()
		}
	}()
	return listener.Addr().(*net.TCPAddr)
}

func setUpOperating(l merchant) {
	l.names["confined token"] = l.create("confined key", "/api/keys", confinedKey).Text("key")
	l.names["revoked token"] = l.create("revoked key", "/api/keys", J{"name": "old shop", "role": "server"}).Text("key")
	l.Delete("/api/keys/" + l.names["revoked key"]).Want(204)

	l.create("chat", "/api/alerts", J{"language": "en", "telegram": J{"botToken": "1:a", "chatId": "42"}})
	server := refusingMailServer(l.T)
	l.create("mailbox", "/api/alerts", J{"email": J{"host": server.IP, "port": server.Port, "security": "none", "from": "lunas@shop.example", "to": "owner@shop.example"}})
	l.openAccount("citra", 50_000)
	l.create("citra's hold", "/api/holds", J{"accountId": "citra", "amount": 1000, "reference": "goods"})
	l.Post("/api/holds/"+l.names["citra's hold"]+"/capture", nil).Want(200)
	l.Get("/ready") // writes the probe
}

func leaveOperatingOpen(l merchant) {
	must(l.T, l.Sandbox.Numbers.SetConditions(l.T.Context(), numbersim.Conditions{BannedUntil: l.Now().Add(30 * time.Minute), BannedOffer: "6/tg"}))
	l.Post("/api/orders", bannedOrder("refused")).Want(201).Has(J{"status": "failed"})
	l.withMessagesLost(l.RunSchedule) // which finds that the chat is owed news of the ban

	l.create("refunds' webhook", "/api/webhooks", J{"url": refusingReceiver(l.T), "events": []string{"refund.done"}})
	l.withMessagesLost(func() { l.raiseEvent("unannounced") })
	l.tamper.OnCommit(func(changes []table.Change, apply func() error) error {
		if slices.ContainsFunc(changes, endsDirectDelivery) {
			return errors.New("the process died")
		}
		return apply()
	})
	l.raiseEvent("half delivered")
	l.Drain()
	l.tamper.OnCommit(nil)
}

func endsDirectDelivery(c table.Change) bool {
	return c.Action == table.ActionDelete && c.Item.SK == "direct"
}

// raiseEvent makes a refund, and names its event.
func (l merchant) raiseEvent(name string) {
	refund := l.Post("/api/refunds", J{"holdId": l.names["citra's hold"], "amount": 1, "reference": name}).Want(201).Text("id")
	events := l.Events("refund.done")
	l.names[name] = events[slices.IndexFunc(events, func(e outbox.Event) bool { return strings.Contains(string(e.Data), refund) })].ID
}

func repeatKey(l merchant) { l.again("confined key", "/api/keys", confinedKey) }

func resumeOperating(l merchant) {
	confined := l.As(l.names["confined token"])
	confined.Get("/api/keys/self").Want(200).Has(J{"outlet": "Dago", "scopeId": sandbox.DemoScope})
	confined.Get(l.invoice("paid bill")).Want(404) // of another outlet
	l.As(l.names["revoked token"]).Get("/api/payments").Want(401)
	l.wantProblem("inbox_waiting", true)
	l.Post("/api/orders", bannedOrder("stopped")).WantError(503, "UNAVAILABLE")
}

func finishOperating(l merchant) {
	l.Post("/api/orders", bannedOrder("stopped")).Want(201).Has(J{"status": "waiting"})
	for _, name := range []string{"unannounced", "half delivered"} {
		l.Get("/api/events/" + l.names[name]).Has(J{"deliveries.#": 1, "deliveries.0.webhookId": l.names["refunds' webhook"], "deliveries.0.status": "retrying"})
	}
	l.wantProblem("alerts_failing", true)
	l.wantProblem("points_difference", true)
	told := string(l.Get("/sandbox/telegram").Body)
	if strings.Count(told, "BANNED") != 2 || strings.Contains(told, "#reconciliation") {
		l.T.Errorf("the chat should hear of the ban and of its end, and not again of the points that differ: %s", told)
	}
}
