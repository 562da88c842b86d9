package app_test

import (
	"testing"
	"time"

	"lunas/shared/sandbox/sandboxtest"
)

func TestAKeyStopsTheMomentItExpires(t *testing.T) {
	l := sandboxtest.Start(t, sandboxtest.Options{})
	l.Post("/api/keys", J{"name": "k", "role": "viewer", "expiresAt": l.Now()}).WantError(422, "INVALID").Has(J{"field": "expiresAt"})
	auditor := l.KeyFor(J{"name": "auditor", "role": "viewer", "expiresAt": l.Now().Add(time.Hour)})
	l.Advance(time.Hour - time.Second)
	auditor.Get("/api/payments").Want(200)
	l.Advance(time.Second)
	auditor.Get("/api/payments").WantError(401, "UNAUTHORIZED").Has(J{"reason": "key_expired"})
}

func TestAnAdminKeyThatExpiresCannotRevokeOneThatDoesNot(t *testing.T) {
	l := sandboxtest.Start(t, sandboxtest.Options{})
	first := l.Get("/api/keys/self").Text("id")
	locum := l.KeyFor(J{"name": "locum", "role": "admin", "expiresAt": l.Now().Add(time.Hour)})
	locum.Delete("/api/keys/"+first).WantError(409, "KEY_IN_USE")
}

func TestARevokedKeyKeepsItsName(t *testing.T) {
	l := sandboxtest.Start(t, sandboxtest.Options{})
	id := l.Post("/api/keys", J{"name": "old shop", "role": "server"}).Text("id")
	l.Delete("/api/keys/" + id).Want(204)
	revokedAt := l.Now().Format(time.RFC3339Nano)
	l.Advance(time.Minute)
	l.Delete("/api/keys/" + id).Want(204)
	l.Get("/api/keys").Has(J{"items.#": 1})
	l.Get("/api/keys?revoked=true").Has(J{"items.#": 1, "items.0.id": id, "items.0.name": "old shop", "items.0.revokedAt": revokedAt})
}

func TestARepeatedReferenceMakesOneKeyAndDoesNotShowItAgain(t *testing.T) {
	l := sandboxtest.Start(t, sandboxtest.Options{})
	request := J{"name": "shop", "role": "server", "reference": "once", "expiresAt": "2099-01-01T00:00:00+07:00"}
	made := l.Post("/api/keys", request).Want(201)
	secret := made.Text("key")
	l.Post("/api/keys", request).Want(200).Has(J{"id": made.Text("id"), "key": nil, "last4": secret[len(secret)-4:]})
	request["role"] = "admin"
	l.Post("/api/keys", request).WantError(422, "REFERENCE_REUSED")
	l.Get("/api/keys").Has(J{"items.#": 2})
}

func TestACustomersTokenEndsWithTheKeyThatIssuedIt(t *testing.T) {
	l := sandboxtest.Start(t, sandboxtest.Options{})
	l.Post("/api/accounts", J{"id": "sari"}).Want(201)
	issue := func(key J) (keyID, token string) {
		made := l.Post("/api/keys", key).Want(201)
		return made.Text("id"), l.As(made.Text("key")).Post("/api/accounts/sari/token", nil).Want(200).Text("token")
	}
	revoked, ofRevoked := issue(J{"name": "a", "role": "server"})
	_, ofExpired := issue(J{"name": "b", "role": "server", "expiresAt": l.Now().Add(30 * time.Second)})
	_, ofLive := issue(J{"name": "c", "role": "server"})

	there := l.Another()
	for _, token := range []string{ofRevoked, ofExpired, ofLive} {
		there.As(token).Get("/api/accounts/sari").Want(200)
	}
	before := there.App.Table.Calls()
	there.As(ofLive).Get("/api/accounts/sari").Want(200)
	if calls := there.App.Table.Calls() - before; calls != 1 {
		t.Errorf("reading an account with a token took %d table calls, want 1", calls)
	}

	l.Delete("/api/keys/" + revoked).Want(204)
	l.Advance(30 * time.Second)
	there.As(ofRevoked).Get("/api/accounts/sari").WantError(401, "UNAUTHORIZED")
	there.As(ofExpired).Get("/api/accounts/sari").WantError(401, "UNAUTHORIZED")
	there.As(ofLive).Get("/api/accounts/sari").Want(200)
}
