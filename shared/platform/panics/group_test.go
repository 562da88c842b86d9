package panics_test

import (
	"strings"
	"testing"

	"lunas/shared/platform/panics"
)

func TestAPanicInAGroupIsItsErrorAndStopsTheOthers(t *testing.T) {
	group, ctx := panics.WithContext(t.Context())
	group.Go(func() error {
		<-ctx.Done()
		return ctx.Err()
	})
	group.Go(func() error { panic("a bad row") })
	if err := group.Wait(); err == nil || !strings.Contains(err.Error(), "panic: a bad row") {
		t.Errorf("got %v", err)
	}
}
