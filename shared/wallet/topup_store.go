package wallet

import (
	"context"
	"errors"

	"lunas/shared/platform/problems"
	"lunas/shared/platform/reject"
)

var topUpStoreArchived = problems.Kind{
	Name: "topup_store_archived", Severity: problems.Fault, Page: "settings",
	English:    "Customers cannot top up, because the store that took top-ups has been archived. Choose another in the settings.",
	Indonesian: "Pelanggan tidak dapat mengisi saldo karena toko penerimanya sudah diarsipkan. Pilih toko lain di pengaturan.",
}

// noteTopUpStore is the minute schedule's part. A merchant who has chosen no store wants no top-ups.
func (s *Service) noteTopUpStore(ctx context.Context) error {
	settings := DefaultSettings()
	if err := s.Table.Load(ctx, &settings); err != nil || !settings.Exists() {
		return err
	}
	var found []problems.Problem
	if settings.TopUpScopeID != "" {
		_, err := s.payments.Scopes.Scope(ctx, settings.TopUpScopeID)
		if errors.Is(err, reject.NotFound) {
			found = append(found, topUpStoreArchived.About(settings.TopUpScopeID, s.Now(), nil))
		} else if err != nil {
			return err
		}
	}
	return s.Problems.Set(ctx, found, topUpStoreArchived)
}
