package wiring

import (
	"context"
	"net/http"
	"slices"
	"sync"

	"lunas/shared/platform/actor"
	"lunas/shared/platform/httpapi"
	"lunas/shared/platform/needs"
)

// Health is the answer of a Lunas that is running.
type Health struct {
	Status string `json:"status" enum:"ok" doc:"Always ok."`
}

// Routes returns every route, with any extra ones, and the two that describe the whole.
func (w *Wiring) Routes(extra ...httpapi.Route) (routes []httpapi.Route) {
	for _, m := range w.modules {
		routes = append(routes, m.Routes...)
	}
	document := sync.OnceValues(func() ([]byte, error) { return w.api.Document(w.examples(), routes...) })
	return slices.Concat(routes, extra, []httpapi.Route{
		httpapi.NewRoute(getHealth, func(context.Context, *struct{}) (*httpapi.Reply[Health], error) {
			return httpapi.OK(Health{"ok"}), nil
		}),
		httpapi.NewRoute(getOpenAPI, func(context.Context, *struct{}) (*httpapi.File, error) {
			body, err := document()
			return &httpapi.File{ContentType: "application/json", Body: body}, err
		}),
	})
}

var (
	getHealth = httpapi.Operation{
		Name: "get-health", Method: http.MethodGet, Path: "/health", Allow: []actor.Role{actor.Anyone},
		Summary: "See that Lunas is running",
		Needs:   needs.Needs{Table: needs.NoTable},
	}
	getOpenAPI = httpapi.Operation{
		Name: "get-openapi", Method: http.MethodGet, Path: "/openapi.json", Allow: []actor.Role{actor.Anyone},
		Summary: "Download this document", Produces: "application/json",
		Needs: needs.Needs{Table: needs.NoTable},
	}
	preflight = httpapi.Operation{
		Name: PreflightFunction, Method: http.MethodOptions, Allow: []actor.Role{actor.Anyone},
		Path:  "/{proxy+}", // the one greedy name that SAM turns into * in the permission
		Needs: needs.Needs{Table: needs.NoTable},
	}
)

// Document describes every route in OpenAPI 3.1.
func (w *Wiring) Document() ([]byte, error) { return w.api.Document(w.examples(), w.Routes()...) }

func (w *Wiring) examples() []byte {
	for _, m := range w.modules {
		if m.Examples != nil {
			return m.Examples
		}
	}
	return []byte("{}")
}

// Handler serves every route in one process.
func (w *Wiring) Handler(extra ...httpapi.Route) http.Handler {
	return w.api.Handler(w.Routes(extra...)...)
}
