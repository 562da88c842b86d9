package httpapi

import (
	"net/http"
	"slices"
	"strings"

	"github.com/rs/cors"

	"lunas/shared/platform/actor"
)

// Preflight answers browsers that ask whether they may call the routes. It serves nothing else.
func (a API) Preflight(routes ...Route) http.Handler {
	return a.allowOrigins(routes, http.HandlerFunc(noRoute))
}

// ForBrowsers reports whether the route is meant for a customer's or a buyer's browser.
// The others take keys that no browser should hold.
func (op Operation) ForBrowsers() bool {
	return slices.Contains(op.Allow, actor.Customer) || strings.HasPrefix(op.Path, "/pay/") || strings.HasPrefix(op.Path, "/i/{id}/")
}

// allowOrigins lets the configured origins call the routes that are for browsers.
func (a API) allowOrigins(routes []Route, next http.Handler) http.Handler {
	if len(a.Origins) == 0 {
		return next
	}
	allowed := cors.New(cors.Options{
		AllowedOrigins: a.Origins,
		AllowedMethods: []string{http.MethodGet, http.MethodPost},
		AllowedHeaders: []string{"Authorization", "Content-Type"},
		ExposedHeaders: []string{"Idempotent-Replayed", "Lunas-Time"},
		MaxAge:         600,
	}).Handler(next)

	forBrowsers := http.NewServeMux()
	for _, route := range routes {
		if route.ForBrowsers() {
			forBrowsers.Handle(route.Method+" "+route.Path, allowed)
		}
	}
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		intended := *r
		if r.Method == http.MethodOptions {
			intended.Method = r.Header.Get("Access-Control-Request-Method")
		}
		if _, pattern := forBrowsers.Handler(&intended); pattern != "" {
			allowed.ServeHTTP(w, r)
		} else {
			next.ServeHTTP(w, r)
		}
	})
}
