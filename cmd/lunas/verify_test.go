package main

import (
	"errors"
	"io/fs"
	"maps"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"lunas/shared/app"
	"lunas/shared/app/local"
	"lunas/shared/app/wiring"
	"lunas/shared/platform/awstest"
	"lunas/shared/platform/clock"
	"lunas/shared/platform/table"
	"lunas/shared/sandbox/sandboxtest"
	"lunas/shared/wallet"
)

// walletServer holds its data as dev and serve do, and has the accounts sari and budi.
type walletServer struct {
	sandboxtest.Client
	app  *app.App
	stop func()
}

func startWalletServer(t *testing.T, at local.Location, adminKey string) walletServer {
	t.Helper()
	storage, err := local.Open(t.Context(), at, "", clock.System)
	if err != nil {
		t.Fatal(err)
	}
	a := app.New(storage.Platform(), app.Config{Config: wiring.Config{AdminKey: adminKey}})
	server := httptest.NewServer(a.Handler())
	s := walletServer{sandboxtest.Client{T: t, URL: server.URL, Key: a.AdminKey}, a, func() { _ = storage.Close() }}
	t.Cleanup(s.stop)
	t.Cleanup(server.Close)
	for _, id := range []string{"sari", "budi"} {
		s.Post("/api/accounts", sandboxtest.JSON{"id": id})
		s.Post("/api/accounts/"+id+"/adjustments", sandboxtest.JSON{"amount": 1000, "reference": "opening", "reason": "test"})
	}
	return s
}

func (s walletServer) damage(id string) {
	account := wallet.AccountOf(id)
	err := s.app.Table.Load(s.T.Context(), &account)
	account.Balance++
	if err := errors.Join(err, s.app.Table.Commit(s.T.Context(), table.Put(&account))); err != nil {
		s.T.Fatal(err)
	}
}

// strangerServer is some other program, which must never be sent a key.
func strangerServer(t *testing.T) string {
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if r.Header.Get("Authorization") != "" {
			t.Error("a key was sent to a stranger")
		}
		_, _ = w.Write([]byte("{}"))
	}))
	t.Cleanup(server.Close)
	return server.URL
}

// wantVerdict runs the command with nearby as its default address, and looks for the text in its output or its error.
func wantVerdict(t *testing.T, c verifyCommand, nearby string, agrees bool, text string) {
	t.Helper()
	var out strings.Builder
	err := (&verification{verifyCommand: c, nearby: nearby, out: &out}).run(t.Context())
	if err != nil {
		out.WriteString(err.Error())
	}
	if agrees != (err == nil) || !strings.Contains(out.String(), text) {
		t.Errorf("%+v: got %q, want %q", c, out.String(), text)
	}
}

func filesUnder(t *testing.T, dir string) map[string]string {
	files := map[string]string{}
	err := filepath.WalkDir(dir, func(path string, _ fs.DirEntry, err error) error {
		content, _ := os.ReadFile(path)
		files[path] = string(content)
		return err
	})
	if err != nil {
		t.Fatal(err)
	}
	return files
}

const allAgree = "Accounts: 2. Ledger entries: 2. All agree."

func TestVerifyAsksTheServerThatHoldsTheData(t *testing.T) {
	t.Chdir(t.TempDir())
	s, stranger := startWalletServer(t, local.Location{Dir: "lunas-data"}, ""), strangerServer(t)

	wantVerdict(t, verifyCommand{}, s.URL, true, s.URL+". "+allAgree)
	wantVerdict(t, verifyCommand{Data: "lunas-data"}, s.URL, true, s.URL+". "+allAgree)
	wantVerdict(t, verifyCommand{URL: s.URL + "/", Data: "lunas-data"}, stranger, true, allAgree)
	wantVerdict(t, verifyCommand{URL: s.URL, Key: "wrong"}, stranger, false, "UNAUTHORIZED")
	wantVerdict(t, verifyCommand{Data: "lunas-data"}, stranger, false, "a running lunas is using it")
	startWalletServer(t, local.Location{Dir: "lunas-sandbox", Sandbox: true}, "").stop()
	wantVerdict(t, verifyCommand{}, s.URL, false, "choose one with --data")
	t.Chdir(t.TempDir())
	wantVerdict(t, verifyCommand{Key: s.Key}, s.URL, true, allAgree)
	wantVerdict(t, verifyCommand{Key: s.Key}, stranger, false, "there is no data here")

	s.damage("budi")
	wantVerdict(t, verifyCommand{URL: s.URL, Key: s.Key}, stranger, false, `Account "budi" differs: the balance is 1001, but the ledger adds up to 1000.`)
}

func TestVerifyDoesNotTakeAnotherServersVerdict(t *testing.T) {
	dir := t.TempDir()
	startWalletServer(t, local.Location{Dir: dir}, "shared-key").damage("sari")
	other := startWalletServer(t, local.Location{Dir: t.TempDir()}, "shared-key")
	wantVerdict(t, verifyCommand{Data: dir, Key: "shared-key"}, other.URL, false, "is not the one that uses")

	anything := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) { _, _ = w.Write([]byte("{}")) }))
	defer anything.Close()
	wantVerdict(t, verifyCommand{URL: anything.URL, Key: "key"}, other.URL, false, "is not a verification")
}

func TestVerifyReadsEitherKindOfDataWithoutTouchingIt(t *testing.T) {
	for dir, sandbox := range map[string]bool{"lunas-sandbox": true, "lunas-data": false} {
		t.Chdir(t.TempDir())
		stranger := strangerServer(t)
		startWalletServer(t, local.Location{Dir: dir, Sandbox: sandbox}, "").stop()
		before := filesUnder(t, ".")

		wantVerdict(t, verifyCommand{}, stranger, true, dir+". "+allAgree)
		wantVerdict(t, verifyCommand{Data: dir}, stranger, true, allAgree)
		wantVerdict(t, verifyCommand{Data: "mistyped"}, stranger, false, "there is no directory mistyped")
		wantVerdict(t, verifyCommand{Data: "."}, stranger, false, "lunas.db")
		if !maps.Equal(before, filesUnder(t, ".")) {
			t.Error("the files changed")
		}

		s := startWalletServer(t, local.Location{Dir: dir, Sandbox: sandbox}, "")
		s.damage("sari")
		s.stop()
		wantVerdict(t, verifyCommand{Data: dir}, stranger, false, `Account "sari" differs`)
	}
}

func TestVerifyReadsAnAWSEmulatorWithoutCreatingATable(t *testing.T) {
	at := local.Location{Dir: t.TempDir(), AWSEndpoint: awstest.Endpoint(t), AWSName: awstest.Name(t)}
	var out strings.Builder
	if err := (&verification{out: &out}).read(t.Context(), at); err == nil {
		t.Errorf("with no table, got %q", out.String())
	}
	startWalletServer(t, at, "")
	if err := (&verification{out: &out}).read(t.Context(), at); err != nil || !strings.Contains(out.String(), allAgree) {
		t.Errorf("got %q, %v", out.String(), err)
	}
}

func TestAKeyGoesOnlyWhereItWasMeantTo(t *testing.T) {
	t.Chdir(t.TempDir())
	s := startWalletServer(t, local.Location{Dir: "lunas-data"}, "")
	stranger := strangerServer(t)
	wantVerdict(t, verifyCommand{URL: stranger}, s.URL, false, "give a key")

	redirect := httptest.NewServer(http.RedirectHandler(stranger, http.StatusTemporaryRedirect))
	defer redirect.Close()
	wantVerdict(t, verifyCommand{URL: redirect.URL, Key: s.Key}, stranger, false, "answered 307")
}

func TestVerifyPrintsJSONForAVerdictAndForAnError(t *testing.T) {
	l := sandboxtest.Start(t, sandboxtest.Options{})
	for key, want := range map[string]string{l.Key: `"differences":[]`, "wrong": `"code":"UNAUTHORIZED"`} {
		said, err := lunasProcess(t, nil, "verify", "--json", "--url", l.URL, "--key", key).Output()
		if !strings.Contains(string(said), want) || (err == nil) != (key == l.Key) {
			t.Errorf("got %s, %v; want %s", said, err, want)
		}
	}
}
