package sandbox

import (
	"context"

	"lunas/shared/app"
	"lunas/shared/platform/actor"
	"lunas/shared/platform/httpapi"
	"lunas/shared/settings"
)

// walletPart only seeds: the wallet has no upstream. It follows the feeds, which add the demo store.
func walletPart() part {
	return part{
		configure: func(*app.Config) {},
		seed:      seedTopUpScope,
		routes:    func(*app.App) []httpapi.Route { return nil },
	}
}

func seedTopUpScope(ctx context.Context, a *app.App) error {
	current, err := a.Settings.Get(ctx)
	if err != nil || current.TopUpScopeID != nil {
		return err
	}
	_, err = a.Settings.Update(ctx, actor.Lunas, settings.WalletSettingsChange{TopUpScopeID: new(DemoScope)})
	return err
}
