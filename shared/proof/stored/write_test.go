package stored_test

import (
	"archive/zip"
	"encoding/json"
	"os"
	"path/filepath"
	"slices"
	"testing"
	"time"

	"lunas/shared/app/local"
	"lunas/shared/platform/queue"
	"lunas/shared/platform/table"
	"lunas/shared/sandbox/feedsim"
	"lunas/shared/sandbox/sandboxtest"
	"lunas/shared/writer"
)

// At a release: LUNAS_WRITE_DATA_SET=0.2.0 go test ./shared/proof/stored. Older sets are never changed.
func TestWriteTheDataSetOfARelease(t *testing.T) {
	release := os.Getenv("LUNAS_WRITE_DATA_SET")
	if release == "" {
		t.Skip("LUNAS_WRITE_DATA_SET names no release")
	}
	var (
		dir    = t.TempDir()
		items  census
		tamper sandboxtest.Tamper
		set    = manifest{Names: map[string]string{}, Answers: map[string]any{}}
	)
	t.Run("trade", func(t *testing.T) {
		l := start(t, dir, func(s *local.Storage) { items.watch(s); tamper.Wrap(s) })
		trade(l, &tamper, set.Names)
		for _, path := range []string{
			"/api/keys", "/api/scopes", "/api/payments", "/api/transactions", "/api/events?limit=200", "/api/webhooks", "/api/settings",
			"/api/accounts", "/api/accounts/ani/ledger", "/api/topups", "/api/holds/" + set.Names["hold"], "/api/orders",
			"/api/as400/ledger", "/api/as400/calls", "/api/as400/locks", "/api/as400/members/" + member, "/api/as400/reconciliation",
			"/api/reports/daily?from=2026-03-13",
		} {
			var answer any
			l.Get(path).Want(200).Into(&answer)
			set.Answers[path] = answer
		}
	})
	for key := range items.stored.Range {
		set.Kinds = append(set.Kinds, kindOf(key.(table.Key)))
	}
	slices.Sort(set.Kinds)
	set.Kinds = slices.Compact(set.Kinds)

	text, err := json.MarshalIndent(set, "", " ")
	must(t, err)
	must(t, os.WriteFile(filepath.Join(dir, "manifest.json"), text, 0o600))
	file, err := os.OpenFile(filepath.Join("testdata", release+".zip"), os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o644)
	must(t, err)
	archive := zip.NewWriter(file)
	must(t, archive.AddFS(os.DirFS(dir)))
	must(t, archive.Close())
	must(t, file.Close())
}

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// trade leaves an item of every kind behind, and work of every kind unfinished.
func trade(l *sandboxtest.Lunas, tamper *sandboxtest.Tamper, names map[string]string) {
	create := func(name, path string, request J) sandboxtest.Response {
		made := l.Post(path, request).Want(201)
		names[name] = made.Text("id")
		return made
	}
	pay := func(name string) {
		l.Post("/sandbox/pay", J{"paymentId": names[name]}).Want(200)
		l.Tick()
	}
	create("webhook", "/api/webhooks", J{"url": refusingReceiver(l.T.(*testing.T)), "events": []string{"wallet.credited"}})
	names["till"] = l.Post("/api/keys", J{"name": "till", "role": "pos", "outlet": "SUB"}).Want(201).Text("key")
	create("push", "/api/scopes", J{"provider": "push", "merchantId": "1", "staticQris": feedsim.Sticker("push", "1", "WARUNG", "SOLO")})
	create("paid", "/api/payments", J{"scopeId": names["push"], "amount": 5000, "reference": "paid", "metadata": J{"cart": 1}})
	pay("paid")
	l.Advance(2 * time.Hour) // so that its total is issued again
	create("pushed", "/api/payments", J{"scopeId": names["push"], "amount": 5000, "reference": "pushed"})
	create("polled", "/api/payments", J{"scopeId": "scp_demo", "amount": 7000, "reference": "polled"})
	l.Post("/sandbox/feed", J{"scopeId": "scp_demo", "amount": 900}).Want(200)
	names["login"] = l.Post("/api/logins/gopay", J{"phone": "081200001111"}).Text("loginId")

	l.Patch("/api/settings", J{"markupPercent": 25}).Want(200)
	l.Post("/api/accounts", J{"id": "ani", "name": "Ani"}).Want(201)
	l.Post("/api/accounts/ani/adjustments", J{"amount": 1000, "reference": "gift", "reason": "welcome"}).Want(201)
	create("topped", "/api/topups", J{"accountId": "ani", "amount": 100_000, "reference": "first"})
	pay("topped")
	create("topping", "/api/topups", J{"accountId": "ani", "amount": 20_000, "reference": "second"})
	create("hold", "/api/holds", J{"accountId": "ani", "amount": 3000, "reference": "goods", "expiresInSeconds": 1200})
	order := func(name string) {
		names[name+" phone"] = create(name, "/api/orders", J{"accountId": "ani", "service": "wa", "country": 6, "reference": name}).Text("phone")
	}
	order("completed")
	l.Post("/sandbox/sms", J{"phone": names["completed phone"], "code": "0042"}).Want(200)
	l.Get("/api/orders/" + names["completed"]).Want(200)
	l.Post("/api/orders/"+names["completed"]+"/complete", nil).Want(200)
	l.Fault("numbers", "unauthorized")
	order("failed")
	l.Fault("numbers", "none")

	deduct := func(ref string) sandboxtest.Response {
		return l.As(names["till"]).Post("/api/as400/deduct-cp", J{"memberId": member, "cp": 1.5, "ref": ref, "invoiceNo": ref})
	}
	scan(l).Want(200)
	for _, ref := range []string{"kept", "voided", "lost"} {
		deduct(ref).Want(200)
	}
	l.Post("/api/as400/void-cp", J{"memberId": member, "ref": "voided"}).Want(200)
	l.Delete("/sandbox/journal/lost")
	l.Advance(2 * time.Minute)
	l.Post("/api/as400/reconciliation", nil)
	l.Tick()
	l.Fault("as400", "drop-reply")
	deduct("unknown").Want(504)
	l.Fault("as400", "none")
	order("waiting")

	tamper.OnSend(func(to queue.Name, messages []queue.Message) []queue.Message {
		return slices.DeleteFunc(messages, func(queue.Message) bool { return to == writer.Queue })
	})
	l.Post("/api/scopes/"+names["push"]+"/transactions", J{"transactions": []J{{"id": "on its way", "amount": 5001}}}).Want(202)
	l.Drain()
}
