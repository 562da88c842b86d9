package app

import (
	"context"
	"net/http"
	"slices"
	"sync"

	"lunas/shared/platform/actor"
	"lunas/shared/platform/httpapi"
)

// Health is the answer of a Lunas that is running.
type Health struct {
	Status string `json:"status" enum:"ok"`
}

// Routes returns every route, with any extra ones, and the two that describe the whole.
func (a *App) Routes(extra ...httpapi.Route) (routes []httpapi.Route) {
	document := sync.OnceValues(func() ([]byte, error) { return a.api.Document(routes...) })
	anyone := []actor.Role{actor.Anyone}
	return slices.Concat(a.modules.Routes, extra, []httpapi.Route{
		httpapi.NewRoute(httpapi.Operation{
			Name: "get-health", Method: http.MethodGet, Path: "/health", Allow: anyone,
			Summary: "See that Lunas is running",
		}, func(context.Context, *struct{}) (*httpapi.Reply[Health], error) {
			return httpapi.OK(Health{"ok"}), nil
		}),
		httpapi.NewRoute(httpapi.Operation{
			Name: "get-openapi", Method: http.MethodGet, Path: "/openapi.json", Allow: anyone,
			Summary: "Download this document", Produces: "application/json",
		}, func(context.Context, *struct{}) (*httpapi.File, error) {
			body, err := document()
			return &httpapi.File{ContentType: "application/json", Body: body}, err
		}),
	})
}

// Document describes every route in OpenAPI 3.1.
func (a *App) Document() ([]byte, error) { return a.api.Document(a.Routes()...) }

// Handler serves every route in one process.
func (a *App) Handler(extra ...httpapi.Route) http.Handler {
	return a.api.Handler(a.Routes(extra...)...)
}
