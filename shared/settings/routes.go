package settings

import (
	"context"
	"net/http"

	"lunas/shared/platform"
	"lunas/shared/platform/actor"
	"lunas/shared/platform/httpapi"
	"lunas/shared/platform/reject"
)

// Module returns the package's functions.
func (s *Service) Module() platform.Module {
	admin := []actor.Role{actor.Admin}
	return platform.Module{Routes: []httpapi.Route{
		httpapi.NewRoute(httpapi.Operation{
			Name: "get-settings", Method: http.MethodGet, Path: "/api/settings", Allow: admin,
			Summary: "Read the merchant's prices and limits",
		}, s.getSettings),
		httpapi.NewRoute(httpapi.Operation{
			Name: "update-settings", Method: http.MethodPatch, Path: "/api/settings", Allow: admin,
			Summary: "Change the merchant's prices and limits", Rejects: httpapi.Rejects{reject.NotFound: 404},
		}, s.updateSettings),
	}}
}

func (s *Service) getSettings(ctx context.Context, _ *struct{}) (*httpapi.Reply[WalletSettings], error) {
	current, err := s.Get(ctx)
	return httpapi.OK(current), err
}

func (s *Service) updateSettings(ctx context.Context, in *struct{ Body WalletSettingsChange }) (*httpapi.Reply[WalletSettings], error) {
	changed, err := s.Update(ctx, httpapi.CallerOf(ctx), in.Body)
	return httpapi.OK(changed), err
}
