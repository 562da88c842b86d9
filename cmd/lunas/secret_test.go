package main

import (
	"io"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"
	"time"

	standardwebhooks "github.com/standard-webhooks/standard-webhooks/libraries/go"

	"lunas/shared/sandbox"
)

func TestARotationChangesNothingForAShopAndLeavesTheOldSecretUseless(t *testing.T) {
	dir := t.TempDir()
	lunas, kill := startServer(t, nil, "dev", "--data", dir)
	deliveries := make(chan func(*standardwebhooks.Webhook) error, 100)
	receiver := httptest.NewServer(http.HandlerFunc(func(_ http.ResponseWriter, r *http.Request) {
		body, _ := io.ReadAll(r.Body)
		deliveries <- func(w *standardwebhooks.Webhook) error { return w.Verify(body, r.Header) }
	}))
	defer receiver.Close()
	verifier, err := standardwebhooks.NewWebhook(lunas.Post("/api/webhooks", J{"url": receiver.URL, "events": []string{"payment.paid"}}).Text("secret"))
	if err != nil {
		t.Fatal(err)
	}
	chat := lunas.Post("/api/alerts", J{"telegram": J{"botToken": "1:a", "chatId": "1"}}).Text("id")
	admin := lunas.As(lunas.Post("/api/keys", J{"name": "owner", "role": "admin"}).Text("key"))
	lunas.Post("/api/accounts", J{"id": "sari"}).Want(201)
	customer := lunas.As(lunas.Post("/api/accounts/sari/token", nil).Text("token"))

	// trade uses all that is encrypted: the store's credentials, the webhook's secret and the bot's token.
	trade := func(after time.Duration) {
		t.Helper()
		now := admin.Post("/sandbox/clock", J{"advanceSeconds": after.Seconds()}).Want(200).Text("now")
		admin.Post("/sandbox/tick", nil).Want(200)
		id := admin.Post("/api/payments", J{"scopeId": sandbox.DemoScope, "amount": 25_000, "reference": now}).Want(201).Text("id")
		admin.Post("/sandbox/pay", J{"paymentId": id}).Want(200)
		admin.Post("/sandbox/tick", nil).Want(200)
		admin.Get("/api/payments/" + id).Has(J{"status": "PAID"})
		eventually(t, "the webhook", func() bool { return len(deliveries) > 0 })
		if err := (<-deliveries)(verifier); err != nil {
			t.Error(err)
		}
		admin.Post("/api/alerts/"+chat+"/test", nil).Want(204)
	}

	path := filepath.Join(dir, "secret")
	leaked, _ := os.ReadFile(path)
	mustRun(t, nil, "rotate-secret", "--data", dir)
	renewed := lunas.As(strings.TrimSpace(mustRun(t, nil, "admin-key", path)))
	trade(6 * time.Minute)
	eventually(t, "the new first admin key", func() bool { return renewed.Get("/api/keys").Status == 200 })
	trade(6 * time.Minute)
	customer.Get("/api/accounts/sari").Want(200)
	lunas.Get("/api/keys").Want(200)
	trade(time.Hour)
	lunas.Get("/api/keys").WantError(401, "UNAUTHORIZED")
	kill()
	_, kill = startServer(t, nil, "dev", "--data", dir)
	kill()

	// The leaked value no longer goes with the data, and nothing needs it any more.
	rotated, _ := os.ReadFile(path)
	replace := func(text []byte) {
		if err := os.WriteFile(path, text, 0o600); err != nil {
			t.Fatal(err)
		}
	}
	replace(leaked)
	wantRefusal(t, "not the one", "dev", "--data", dir, "--addr", "127.0.0.1:0")
	replace(regexp.MustCompile(`\S+\s*$`).Find(rotated))
	again, _ := startServer(t, nil, "dev", "--data", dir)
	admin = again.As(admin.Key)
	trade(time.Minute)
}
