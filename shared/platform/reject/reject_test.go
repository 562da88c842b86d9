package reject_test

import (
	"errors"
	"fmt"
	"maps"
	"testing"

	"lunas/shared/platform/reject"
)

func TestARejectionNamesItsFieldAndItsValues(t *testing.T) {
	got := reject.Field("note", "too_long", "{text} is over the limit of {limit}", "{limit}", 5)

	if want := "note: {limit} is over the limit of 5"; got.Message != want || got.Field != "note" || got.Reason != "too_long" {
		t.Errorf("got %+v, want the message %q", got, want)
	}
	if want := map[string]string{"text": "{limit}", "limit": "5"}; !maps.Equal(got.Values, want) {
		t.Errorf("values are %v, want %v", got.Values, want)
	}
}

func TestAWrappedRejectionIsKnownByItsCode(t *testing.T) {
	err := fmt.Errorf("top up: %w", reject.Missing("scope", "scp_1"))

	if !errors.Is(err, reject.NotFound) || errors.Is(err, reject.Invalid) {
		t.Errorf("%v is not known as NOT_FOUND alone", err)
	}
}
