package auth

import (
	"context"
	"errors"
	"path/filepath"
	"testing"
	"time"

	"go.etcd.io/bbolt"

	"lunas/shared/platform"
	"lunas/shared/platform/actor"
	"lunas/shared/platform/reject"
	"lunas/shared/platform/secret"
	"lunas/shared/platform/table/bolt"
)

func TestAFunctionWithoutTheSecretFollowsTheFirstAdminKeyThroughARotation(t *testing.T) {
	must := func(err error) {
		t.Helper()
		if err != nil {
			t.Fatal(err)
		}
	}
	file, err := bbolt.Open(filepath.Join(t.TempDir(), "db"), 0o600, &bbolt.Options{NoSync: true})
	must(err)
	defer file.Close()
	items, err := bolt.New(file)
	must(err)
	now, text := noon, secret.Random()
	clock := func() time.Time { return now }
	s, err := secret.Open(t.Context(), func(context.Context) (string, error) { return text, nil }, clock)
	must(err)
	schedule := New(platform.New(items, nil, clock, s), "")
	route := New(platform.New(items, nil, clock, secret.Secret{}), "")
	after := func(wait time.Duration) {
		now = now.Add(wait)
		must(s.Refresh(t.Context()))
		must(schedule.PublishFirst(t.Context()))
	}
	want := func(key string, want error) {
		t.Helper()
		if caller, err := route.Authenticate(t.Context(), key); !errors.Is(err, want) || (err == nil && caller.Role != actor.Admin) {
			t.Errorf("at %s got %+v, %v; want %v", now, caller, err, want)
		}
	}

	old := FirstAdminKey(s)
	want(old, reject.Unavailable)
	after(time.Minute)
	want(old, nil)
	want("lunas_unknown", reject.Unauthorized)

	line, _ := secret.Rotation(now)
	text += line
	after(5 * time.Minute)
	want(old, nil)
	want(FirstAdminKey(s), nil)
	after(65 * time.Minute)
	want(old, reject.Unauthorized)
	want(FirstAdminKey(s), nil)
}
