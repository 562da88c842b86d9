package auth

import (
	"strings"
	"testing"
	"time"

	"github.com/golang-jwt/jwt/v5"

	"lunas/shared/platform"
	"lunas/shared/platform/actor"
	"lunas/shared/platform/secret"
)

var noon = time.Date(2026, 3, 13, 5, 0, 0, 0, time.UTC)

func secretOf(letter string) secret.Secret {
	s, _ := secret.New(strings.Repeat(letter, 32))
	return s
}

var issuer = actor.Actor{KeyID: "key_shop"}

// keysAt know the issuer and have no table, so a token that caused a table call would end the test.
func keysAt(now time.Time) *Keys {
	keys := New(platform.Platform{Tokens: secretOf("a"), Now: func() time.Time { return now }}, "admin")
	keys.trusted.Add(issuer.KeyID, trustedKey{until: now.Add(trustFor)})
	return keys
}

func TestACustomerTokenNamesItsAccountForAnHour(t *testing.T) {
	token, expiresAt, err := CustomerToken(secretOf("a"), issuer, "sari", noon.Add(999*time.Millisecond))
	if err != nil || !expiresAt.Equal(noon.Add(time.Hour)) {
		t.Fatalf("got %s, %v", expiresAt, err)
	}
	caller, err := keysAt(expiresAt.Add(-time.Millisecond)).Authenticate(t.Context(), token)
	if want := (actor.Actor{Role: actor.Customer, AccountID: "sari"}); err != nil || caller != want {
		t.Errorf("just before it expires, got %+v, %v", caller, err)
	}
	if caller, err := keysAt(expiresAt).Authenticate(t.Context(), token); err != nil || !caller.ExpiredAt.Equal(expiresAt) {
		t.Errorf("when it expires, got %+v, %v", caller, err)
	}
	if _, err := keysAt(expiresAt.Add(time.Hour)).Authenticate(t.Context(), token); err == nil || !strings.Contains(err.Error(), "has expired") {
		t.Errorf("an hour after it expires, got %v", err)
	}
	if _, err := keysAt(noon.AddDate(0, -1, 0)).Authenticate(t.Context(), token); err == nil {
		t.Error("it is good for a month after a clock that was ahead has been corrected")
	}
}

func TestATokenThatThisLunasDidNotSignIsRefused(t *testing.T) {
	good, _, _ := CustomerToken(secretOf("a"), issuer, "sari", noon)
	elsewhere, _, _ := CustomerToken(secretOf("b"), issuer, "sari", noon)
	nameless, _, _ := CustomerToken(secretOf("a"), issuer, "", noon)
	unsigned, _ := jwt.NewWithClaims(jwt.SigningMethodNone, jwt.MapClaims{"sub": "sari", "exp": noon.Unix() + 60}).SignedString(jwt.UnsafeAllowNoneSignatureType)
	tokens := []string{elsewhere, nameless, customerPrefix + unsigned, customerPrefix, good[:len(good)-1]}
	for i := len(customerPrefix); i < len(good); i++ {
		tokens = append(tokens, good[:i]+string(good[i]^1)+good[i+1:])
	}
	for _, token := range tokens {
		if caller, err := keysAt(noon).Authenticate(t.Context(), token); err == nil || !strings.HasPrefix(err.Error(), "UNAUTHORIZED") {
			t.Errorf("%s: got %+v, %v", token, caller, err)
		}
	}
}
