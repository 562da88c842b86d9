// Package web serves the pages from embedded files. Their scripts call only the public API.
package web

import (
	"net/http"

	"lunas/shared/payments"
	"lunas/shared/platform"
	"lunas/shared/platform/actor"
	"lunas/shared/platform/httpapi"
	"lunas/shared/platform/needs"
)

// Config is how the pages present themselves.
type Config struct {
	// Sandbox makes every page say so (X4), and gives the console its controls.
	Sandbox bool
}

type pages struct {
	Config
	payments *payments.Service
}

// Module returns the pages' routes. The pages themselves hold nothing private, so none needs a key.
func Module(config Config, service *payments.Service) platform.Module {
	p := pages{config, service}
	page := func(name, path, summary string) httpapi.Operation {
		return httpapi.Operation{
			Name: name, Method: http.MethodGet, Path: path, Summary: summary, Allow: []actor.Role{actor.Anyone}, Produces: "text/html",
		}
	}
	static := func(name, path, summary string) httpapi.Operation {
		op := page(name, path, summary)
		op.Needs.Table = needs.NoTable
		return op
	}
	asset := static("get-asset", "/assets/{version}/{file}", "A script, style or icon of the pages")
	asset.Produces = "*/*"
	return platform.Module{Routes: append(consoleRoutes(),
		httpapi.NewRoute(page("show-checkout", "/pay/{id}", "The buyer's page"), p.checkout),
		httpapi.NewRoute(static("show-app", "/app", "The customer's page"), p.shell("app")),
		httpapi.NewRoute(static("show-console", "/console", "The merchant's console"), p.shell("console")),
		httpapi.NewRoute(static("show-docs", "/docs", "The API reference"), p.shell("docs")),
		httpapi.NewRoute(asset, serveAsset),
	)}
}
