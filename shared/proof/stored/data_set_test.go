// Package stored_test keeps the promise that what a released Lunas stored opens, whole, in every later one.
// Each file in testdata is the data directory of one release, with what its API answered.
package stored_test

import (
	"testing"
	"time"

	"lunas/shared/app"
	"lunas/shared/app/local"
	"lunas/shared/sandbox/sandboxtest"
)

type J = sandboxtest.JSON

// manifest is the file beside the data in a set.
type manifest struct {
	Names   map[string]string // the ids and keys that the release made
	Answers map[string]any    // by path
	Kinds   []string          // of item
	Stories []string          // besides the basics
}

// start opens a set. Its webhook endpoint and its mail server are gone, and their ports may be another program's, so neither is dialled.
func start(t *testing.T, dir string, storage func(*local.Storage)) *sandboxtest.Lunas {
	return startWith(t, dir, storage, func(c *app.Config) { c.Webhooks.Loopback, c.Alerts.Sandbox = false, false })
}

func startWith(t *testing.T, dir string, storage func(*local.Storage), configure func(*app.Config)) *sandboxtest.Lunas {
	return sandboxtest.Start(t, sandboxtest.Options{
		Dir: dir, Storage: storage,
		Config: func(c *app.Config) { c.PublicURL = "https://lunas.example"; configure(c) },
		App:    func(a *app.App) { a.Writer.Wait = 5 * time.Second },
	})
}

func must(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}
