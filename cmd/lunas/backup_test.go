package main

import (
	"context"
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/aws/aws-sdk-go-v2/service/secretsmanager"

	"lunas/shared/platform/awstest"
	"lunas/shared/sandbox"
	"lunas/shared/sandbox/feedsim"
	"lunas/shared/sandbox/sandboxtest"
)

func mustRun(t *testing.T, env []string, args ...string) string {
	t.Helper()
	output, err := lunasProcess(t, env, args...).CombinedOutput()
	if err != nil {
		t.Fatalf("lunas %s: %v: %s", args[0], err, output)
	}
	return string(output)
}

func wantRefusal(t *testing.T, words string, args ...string) {
	t.Helper()
	cmd := lunasProcess(t, nil, args...)
	defer time.AfterFunc(30*time.Second, func() { _ = cmd.Cancel() }).Stop() // a server that does not refuse never ends
	if output, err := cmd.CombinedOutput(); err == nil || !strings.Contains(string(output), words) {
		t.Errorf("lunas %v: got %v, %s; want %q", args, err, output, words)
	}
}

// eventually waits on a process of its own, which has the real clock.
func eventually(t *testing.T, what string, holds func() bool) {
	t.Helper()
	for deadline := time.Now().Add(30 * time.Second); !holds(); time.Sleep(20 * time.Millisecond) {
		if time.Now().After(deadline) {
			t.Fatalf("waited in vain for %s", what)
		}
	}
}

const tills = 3

func credit(lunas sandboxtest.Client, till int, number int64) sandboxtest.Response {
	return lunas.Post(fmt.Sprintf("/api/accounts/a%d/adjustments", till), J{"amount": 100, "reference": fmt.Sprint(number), "reason": "Load"})
}

// underLoad credits some accounts as fast as it can while act runs, and returns how many credits each had been told of before.
func underLoad(t *testing.T, lunas sandboxtest.Client, act func()) (before [tills]int64) {
	ctx, stop := context.WithCancel(t.Context())
	var (
		load sync.WaitGroup
		done [tills]atomic.Int64
	)
	defer load.Wait()
	defer stop()
	for till := range tills {
		lunas.Post("/api/accounts", J{"id": fmt.Sprint("a", till)}).Want(201)
		load.Go(func() {
			for ctx.Err() == nil && done[till].Load() < 200 {
				if reply := credit(lunas, till, done[till].Load()+1); reply.Status != 201 {
					t.Errorf("during the backup: %d %s", reply.Status, reply.Body)
					return
				}
				done[till].Add(1)
			}
		})
	}
	for till := range tills {
		eventually(t, "load", func() bool { return done[till].Load() >= 5 })
		before[till] = done[till].Load()
	}
	act()
	return before
}

func TestABackupTakenUnderLoadRestoresIntoAFileAndOntoAWSWithItsOpenWork(t *testing.T) {
	dir, file := t.TempDir(), filepath.Join(t.TempDir(), "backup.zip")
	lunas, kill := startServer(t, nil, "serve", "--data", dir)
	scope := lunas.Post("/api/scopes", J{"provider": "push", "merchantId": "W1", "staticQris": feedsim.Sticker("push", "W1", "WARUNG", "SOLO")}).Want(201).Text("id")
	key := lunas.Post("/api/keys", J{"name": "shop", "role": "server"}).Text("key")
	lunas.Post("/api/accounts", J{"id": "sari"}).Want(201)
	topUp := lunas.Post("/api/topups", J{"accountId": "sari", "scopeId": scope, "amount": 50_000, "reference": "open"}).Want(201)
	total := topUp.Int("totalAmount")
	acknowledged := underLoad(t, lunas, func() { mustRun(t, nil, "backup", "--data", dir, file) })
	eventually(t, "the daily backup", func() bool {
		daily, _ := filepath.Glob(filepath.Join(dir, "backups", "lunas-*.zip"))
		return len(daily) > 0
	})
	kill()
	if err := os.RemoveAll(dir); err != nil {
		t.Fatal(err)
	}

	endpoint, name := awstest.Endpoint(t), awstest.Name(t)
	for engine, flags := range map[string]struct{ restore, serve []string }{
		"file":     {},
		"DynamoDB": {[]string{"--aws-endpoint", endpoint, "--table", name}, []string{"--aws-endpoint", endpoint, "--aws-name", name}},
	} {
		t.Run(engine, func(t *testing.T) {
			dir := t.TempDir()
			mustRun(t, nil, append([]string{"restore", file, "--data", dir}, flags.restore...)...)
			wantRefusal(t, "not empty", append([]string{"restore", file, "--data", dir}, flags.restore...)...)
			restored, _ := startServer(t, nil, append([]string{"serve", "--data", dir}, flags.serve...)...)
			if restored.Key != lunas.Key {
				t.Error("the first admin key has changed")
			}
			for till, count := range acknowledged {
				credit(restored, till, count).Want(200) // a repeat
			}
			restored.Post("/api/scopes/"+scope+"/transactions", J{"transactions": []J{{"id": "t1", "amount": total}}})
			eventually(t, "the open top-up", func() bool { return restored.As(key).Get("/api/accounts/sari").Int("balance") >= 50_000 })
			if verdict := mustRun(t, []string{"LUNAS_KEY=" + lunas.Key}, "verify", "--url", restored.URL); !strings.Contains(verdict, "Accounts: 4.") {
				t.Error(verdict)
			}
			restored.Get("/ready").Want(200)
		})
	}
}

func TestTheSecretMovesToAWSAndIsRotatedThere(t *testing.T) {
	dir, file := t.TempDir(), filepath.Join(t.TempDir(), "backup.zip")
	_, kill := startServer(t, nil, "serve", "--data", dir)
	kill()
	mustRun(t, nil, "backup", "--data", dir, file)
	endpoint := awstest.Endpoint(t)
	said := mustRun(t, nil, "restore", file, "--table", awstest.Name(t), "--aws-endpoint", endpoint)
	arn := regexp.MustCompile(`arn:\S+`).FindString(said)
	said += mustRun(t, nil, "rotate-secret", "--secret-id", arn, "--aws-endpoint", endpoint)

	stored, err := secretsmanager.NewFromConfig(awstest.Config(t)).GetSecretValue(t.Context(), &secretsmanager.GetSecretValueInput{SecretId: &arn})
	if err != nil {
		t.Fatal(err)
	}
	original, _ := os.ReadFile(filepath.Join(dir, "secret"))
	if added, kept := strings.CutPrefix(*stored.SecretString, string(original)); !kept || !strings.HasPrefix(added, "\nfrom 20") {
		t.Error("the stored text is not the original and one rotation")
	}
	if strings.Contains(said, "lunas_") || strings.Contains(said, strings.TrimSpace(string(original))) {
		t.Errorf("it printed a key: %s", said)
	}
}

func TestASandboxIsRestoredWithItsSimulators(t *testing.T) {
	dir, restored, file := t.TempDir(), t.TempDir(), filepath.Join(t.TempDir(), "backup.zip")
	before, _ := startServer(t, nil, "dev", "--data", dir)
	then := before.Post("/sandbox/clock", J{"advanceSeconds": 86_400 * 400}).Want(200).Text("now")
	mustRun(t, nil, "backup", "--data", dir, file)
	mustRun(t, nil, "restore", file, "--data", restored)
	after, _ := startServer(t, nil, "dev", "--data", restored)
	if now := after.Post("/sandbox/tick", nil).Want(200).Text("now"); now < then[:16] {
		t.Errorf("the clock went back to %s", now)
	}
	wantRefusal(t, "--data or --table", "restore", file)
}

func TestWorkThatWasOwedIsDoneOnAWSWithoutItsMessages(t *testing.T) {
	dir, moved, file := t.TempDir(), t.TempDir(), filepath.Join(t.TempDir(), "backup.zip")
	var delivered, listening atomic.Bool
	receiver := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
		if !listening.Load() {
			w.WriteHeader(http.StatusServiceUnavailable)
			return
		}
		delivered.Store(true)
	}))
	defer receiver.Close()
	before, kill := startServer(t, nil, "dev", "--data", dir)
	before.Post("/api/webhooks", J{"url": receiver.URL, "events": []string{"payment.cancelled"}}).Want(201)
	payment := before.Post("/api/payments", J{"scopeId": sandbox.DemoScope, "amount": 25_000, "reference": "a"}).Text("id")
	before.Post("/api/payments/"+payment+"/cancel", nil).Want(200)
	before.Post("/api/accounts", J{"id": "a0"}).Want(201)
	credit(before, 0, 1).Want(201)
	hold := before.Post("/api/holds", J{"accountId": "a0", "amount": 100, "reference": "h", "expiresInSeconds": 300}).Want(201).Text("id")
	mustRun(t, nil, "backup", "--data", dir, file)
	kill()

	endpoint, name := awstest.Endpoint(t), awstest.Name(t)
	mustRun(t, nil, "restore", file, "--data", moved, "--table", name, "--aws-endpoint", endpoint)
	listening.Store(true)
	after, _ := startServer(t, nil, "dev", "--data", moved, "--aws-endpoint", endpoint, "--aws-name", name)
	after.Post("/sandbox/clock", J{"advanceSeconds": 600}).Want(200)
	eventually(t, "the hold to expire and the event to be delivered", func() bool {
		return after.Get("/api/holds/"+hold).Text("status") == "released" && delivered.Load()
	})
}
