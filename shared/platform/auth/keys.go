// Package auth keeps API keys, as hashes, signs customer tokens, and tells who is calling.
package auth

import (
	"context"
	"crypto/sha256"
	"crypto/subtle"
	"slices"
	"strings"
	"time"

	lru "github.com/hashicorp/golang-lru/v2"

	"lunas/shared/platform"
	"lunas/shared/platform/actor"
	"lunas/shared/platform/ids"
	"lunas/shared/platform/reject"
	"lunas/shared/platform/table"
)

// trustFor is how long a key that was found good is not looked up again, and so how long a revoked one may last.
const trustFor = 25 * time.Second

// Keys issues, checks and revokes keys.
type Keys struct {
	platform.Platform
	configured string // the first admin key, if the operator chose it
	checkScope func(ctx context.Context, id string) error
	trusted    *lru.Cache[string, trustedKey]
}

// New returns the keys. The first admin key is the configured one or, if that is empty, is derived from the secret.
func New(p platform.Platform, configured string) *Keys {
	trusted, _ := lru.New[string, trustedKey](4096) // fails only for a size below one
	return &Keys{Platform: p, configured: configured, trusted: trusted}
}

type storedKey struct {
	table.Stored
	Key
	Hash    []byte `json:"hash"`
	Revoked bool   `json:"revoked,omitzero"`
}

type trustedKey struct {
	storedKey
	until time.Time
}

func (k *storedKey) Place() table.Place {
	place := table.Place{Key: table.Key{PK: "key#" + k.ID, SK: "key"}}
	if !k.Revoked {
		place.IndexA = table.Key{PK: "keys", SK: table.TimeKey(k.CreatedAt) + k.ID}
	}
	return place
}

func keyFor(token string) storedKey {
	hash := sha256.Sum256([]byte(token))
	return storedKey{Key: Key{ID: "key_" + ids.Derived("key id", token)[:16]}, Hash: hash[:]}
}

// Authenticate implements httpapi.Authenticate.
func (k *Keys) Authenticate(ctx context.Context, token string) (actor.Actor, error) {
	if signed, isToken := strings.CutPrefix(token, customerPrefix); isToken {
		return k.customer(signed)
	}
	offered := keyFor(token)
	known, cached := k.trusted.Get(offered.ID)
	if now := k.Now(); !cached || !now.Before(known.until) || known.until.Sub(now) > trustFor {
		stored, found, err := k.find(ctx, offered.ID)
		if err != nil {
			return actor.Actor{}, err
		}
		known = trustedKey{stored, now.Add(trustFor)}
		if found {
			k.trusted.Add(offered.ID, known)
		}
	}
	if known.Revoked || subtle.ConstantTimeCompare(known.Hash, offered.Hash) != 1 {
		return actor.Actor{}, reject.Unauthorized.Because("unknown_key", "the key is unknown or has been revoked")
	}
	return actor.Actor{Role: known.Role, KeyID: known.ID, Name: known.Name, ScopeID: known.ScopeID, Outlet: known.Outlet}, nil
}

func (k *Keys) find(ctx context.Context, id string) (key storedKey, found bool, err error) {
	key.ID = id
	if err := k.Table.Load(ctx, &key); err != nil {
		return key, false, err
	}
	if key.Exists() {
		return key, true, nil
	}
	first, err := k.first(ctx)
	if at := slices.IndexFunc(first, func(f storedKey) bool { return f.ID == id }); at >= 0 {
		return first[at], true, nil
	}
	return key, false, err
}
