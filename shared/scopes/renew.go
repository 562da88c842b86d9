package scopes

import (
	"context"

	"lunas/shared/platform/table"
)

// renewCredentials encrypts every store's credentials anew, after the secret has been rotated.
func (s *Service) renewCredentials(ctx context.Context) error {
	return s.ForEachStore(ctx, func(st *Store) error {
		credentials, key := st.Scope.Credentials.Renew(s.Secret, st.Scope.ID), st.Scope.Acquirer.PrivateKey.Renew(s.Secret, st.Scope.ID)
		if !credentials && !key {
			return nil
		}
		return s.Table.Commit(ctx, table.Put(&st.Scope))
	})
}
