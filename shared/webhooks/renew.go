package webhooks

import (
	"context"

	"lunas/shared/platform/table"
)

// renewKeys encrypts every endpoint's key anew, after the secret has been rotated. The keys themselves stay.
func (s *Service) renewKeys(ctx context.Context) error {
	var all registry
	if err := s.Table.Load(ctx, &all); err != nil {
		return err
	}
	changed := false
	for i := range all.Endpoints {
		if e := &all.Endpoints[i]; e.Key.Renew(s.Secret, e.ID) {
			changed = true
		}
	}
	if !changed {
		return nil
	}
	return s.Table.Commit(ctx, table.Put(&all))
}
