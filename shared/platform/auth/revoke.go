package auth

import (
	"context"

	"lunas/shared/platform/actor"
	"lunas/shared/platform/audit"
	"lunas/shared/platform/reject"
	"lunas/shared/platform/table"
)

// revoke ends a key, and keeps its record. A repeat changes nothing.
func (k *Keys) revoke(ctx context.Context, by actor.Actor, id string) error {
	if id == by.KeyID {
		return ErrKeyInUse.Because("key_in_use", "a key cannot revoke itself, so that one admin key always remains; use another")
	}
	own, _, err := k.recall(ctx, by.KeyID)
	if err != nil {
		return err
	}
	defer k.trusted.Remove(id)
	return table.Retry(ctx, func() error {
		key, found, err := k.find(ctx, id)
		switch {
		case err != nil:
			return err
		case !found:
			return reject.Missing("key", id)
		case key.Revoked:
			return nil
		case key.Role == actor.Admin && key.ExpiresAt.IsZero() && !own.ExpiresAt.IsZero():
			return ErrKeyInUse.Because("key_outlasts_own", "a key that expires cannot revoke an admin key that does not, so that one always remains; use another")
		}
		key.Revoked, key.RevokedAt = true, k.Now()
		return k.Table.Commit(ctx, append([]table.Write{table.Put(&key)}, audit.Record(by, key.RevokedAt, "key.revoke", id, key.describe())...)...)
	})
}
