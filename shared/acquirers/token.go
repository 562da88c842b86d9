package acquirers

import (
	"context"
	"errors"
	"time"

	"lunas/shared/acquirers/snap"
	"lunas/shared/platform/secret"
	"lunas/shared/platform/table"
	"lunas/shared/scopes"
)

const (
	// fetchTerm outlasts the call for a token.
	fetchTerm = callTimeout + 4*time.Second
	// renewEarly is how long before its end a token is renewed. The others go on using it meanwhile.
	renewEarly = time.Minute
)

// errTokenAwaited says nothing about the acquirer.
var errTokenAwaited = errors.New("another function is still fetching the access token")

// accessToken is a store's token, which all its functions share.
type accessToken struct {
	table.Stored
	ScopeID string                `json:"scopeId"`
	SignIn  string                `json:"signIn,omitempty"` // the scope's, when it was fetched
	Token   secret.Sealed[string] `json:"token,omitempty"`
	EndsAt  time.Time             `json:"endsAt,omitzero"`
	Fetch   table.Lease           `json:"fetchEnds,omitzero"`
}

func (a *accessToken) Place() table.Place {
	return table.Place{Key: table.Key{PK: "scope#" + a.ScopeID, SK: "access-token"}}
}

// usable returns the token, or nothing if it is over, is of other credentials, or is the one that was rejected.
func (l *link) usable(rejected string) string {
	token, _ := l.token.Token.Open(l.Secret, l.token.ScopeID) // one that cannot be opened is fetched anew
	if token == rejected || l.token.SignIn != l.store.Scope.SignIn || !l.Now().Before(l.token.EndsAt) {
		return ""
	}
	return token
}

// accessToken returns a token. One function at a time fetches it, and the others wait.
func (l *link) accessToken(ctx context.Context, credentials scopes.Credentials, rejected string) (string, error) {
	usable := l.usable(rejected)
	if usable != "" && l.token.EndsAt.Sub(l.Now()) > renewEarly {
		return usable, nil
	}
	if l.token.Fetch.Take(l.Now(), fetchTerm) {
		err := l.Table.Commit(ctx, table.Put(&l.token))
		if err == nil {
			return l.fetchToken(ctx, credentials)
		}
		if !table.Lost(err) {
			return "", err
		}
	}
	if usable != "" {
		return usable, nil
	}
	if err := l.Table.Load(ctx, &l.token); err != nil {
		return "", err
	}
	l.Table.Await(ctx, l.TokenWait, func() bool { return !l.token.Fetch.Held(l.Now(), fetchTerm) }, &l.token)
	if usable = l.usable(rejected); usable == "" {
		return "", errTokenAwaited
	}
	return usable, nil
}

func (l *link) fetchToken(ctx context.Context, credentials scopes.Credentials) (string, error) {
	scope, asked := &l.store.Scope, l.Now()
	text, err := scope.Acquirer.PrivateKey.Open(l.Secret, scope.ID)
	if err != nil {
		return "", unusable(err)
	}
	key, err := snap.ParsePrivateKey(text)
	if err != nil {
		return "", unusable(err)
	}

	token, life, failure := l.client.Token(ctx, credentials.ClientID, key)
	l.token.Fetch.Release()
	if failure == nil {
		l.token.SignIn, l.token.EndsAt = scope.SignIn, asked.Add(life)
		l.token.Token, err = secret.Seal(l.Secret, scope.ID, token)
		if err != nil {
			return "", err
		}
	}
	if err := l.Table.Commit(ctx, table.Put(&l.token)); err != nil && !table.Lost(err) {
		return "", err
	}
	return token, answerOf(failure)
}
