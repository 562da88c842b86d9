package main

import (
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"sync/atomic"
	"testing"
	"time"
)

func TestEveryValueReachesSAMWhole(t *testing.T) {
	for text, want := range map[string]string{
		``:                             ``,
		`User= Password=x`:             `User="" Password="x"`,
		`User=""`:                      `User=""`,
		`Password=a"b'c$d=e User=u`:    `Password="a\"b'c$d=e" User="u"`,
		`Password="abc`:                `Password="\"abc"`,
		`Password="a"b`:                `Password="\"a\"b"`,
		` Password="a b"  User='c d' `: `Password="a b" User="c d"`,
	} {
		if got, err := spellForSAM(text, []string{"Password", "User"}); got != want || err != nil {
			t.Errorf("%s: got %s, %v; want %s", text, got, err, want)
		}
	}
}

func TestWhatSAMWouldLoseIsRefusedAndNotRepeated(t *testing.T) {
	for text, want := range map[string]string{
		`Password=my hunter2`:    "what follows Password",
		`Password=my hunter2=x`:  "what follows Password",
		`Pasword=hunter2 User=u`: "the names Password, User",
		`Password=hunter2\`:      "Password has a backslash",
	} {
		if _, err := spellForSAM(text, []string{"Password", "User"}); err == nil || !strings.Contains(err.Error(), want) || strings.Contains(err.Error(), "hunter2") {
			t.Errorf("%s: got %v", text, err)
		}
	}
}

// standIns replaces sam and aws with scripts, and returns the file in which they note their arguments.
func standIns(t *testing.T, url string) (notes string) {
	if runtime.GOOS == "windows" {
		t.Skip("make deploy needs a shell")
	}
	dir := t.TempDir()
	notes = filepath.Join(dir, "notes")
	for _, name := range []string{"sam", "aws"} {
		script := "#!/bin/sh\necho " + name + ` "$@" >>'` + notes + "'\necho " + url + "\n"
		if err := os.WriteFile(filepath.Join(dir, name), []byte(script), 0o700); err != nil {
			t.Fatal(err)
		}
	}
	t.Setenv("PATH", dir)
	t.Chdir("../..")
	return notes
}

func TestADeployEndsOnlyWhenTheStackIsReady(t *testing.T) {
	var unready atomic.Int64
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if r.URL.Path != "/ready" || unready.Add(-1) >= 0 {
			w.WriteHeader(http.StatusServiceUnavailable)
		}
	}))
	defer server.Close()
	notes := standIns(t, server.URL)

	unready.Store(1)
	if err := deploy(t.Context(), "prod", "AlarmEmail=", 4*time.Second); err != nil {
		t.Fatal(err)
	}
	ran, _ := os.ReadFile(notes)
	for _, want := range []string{`sam deploy --config-env prod --parameter-overrides DeployedAt="2`, `AlarmEmail=""`, "--stack-name lunas-prod", "--region ap-southeast-3"} {
		if !strings.Contains(string(ran), want) {
			t.Errorf("%s is not in\n%s", want, ran)
		}
	}

	unready.Store(1000)
	if err := deploy(t.Context(), "dev", "", 40*time.Millisecond); err == nil || !strings.Contains(err.Error(), "not ready (503") {
		t.Errorf("got %v", err)
	}
	if err := deploy(t.Context(), "staging", "", 0); err == nil || !strings.Contains(err.Error(), "[staging.deploy.parameters]") {
		t.Errorf("got %v", err)
	}
}
