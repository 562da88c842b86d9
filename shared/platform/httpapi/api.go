package httpapi

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"log/slog"
	"net/http"
	"net/url"
	"slices"
	"strings"
	"time"

	"github.com/danielgtaylor/huma/v2"
	"github.com/danielgtaylor/huma/v2/adapters/humago"

	"lunas/shared/platform/actor"
	"lunas/shared/platform/clock"
	"lunas/shared/platform/reject"
)

// API serves routes.
type API struct {
	Authenticate Authenticate
	Now          clock.Clock
	// PublicURL is where links start. If empty, they start where the request was sent.
	PublicURL string
	// Origins are the sites whose pages may call the customer's and the buyer's routes.
	Origins []string
}

// Handler serves the routes, and answers NOT_FOUND to anything else.
func (a API) Handler(routes ...Route) http.Handler {
	mux := http.NewServeMux()
	a.mount(mux, routes)
	for _, route := range routes {
		if route.IsPage() {
			mux.HandleFunc("GET "+route.Path+"/{$}", dropSlash)
		}
	}
	mux.HandleFunc("/", noRoute)
	return a.allowOrigins(routes, mux)
}

// dropSlash sends a browser on to the page. The browser keeps the fragment, and so a link's token.
func dropSlash(w http.ResponseWriter, r *http.Request) {
	page := url.URL{Path: strings.TrimSuffix(r.URL.Path, "/"), RawQuery: r.URL.RawQuery}
	http.Redirect(w, r, page.String(), http.StatusPermanentRedirect)
}

func noRoute(w http.ResponseWriter, r *http.Request) {
	writeError(w, shown(r.Context(), Operation{}, reject.Missing("route", r.Method+" "+r.URL.Path)))
}

func (a API) mount(mux *http.ServeMux, routes []Route) huma.API {
	api := humago.New(mux, huma.Config{
		OpenAPI: &huma.OpenAPI{
			OpenAPI: "3.1.0",
			Info:    &huma.Info{Title: "Lunas", Version: "1"},
			Servers: []*huma.Server{{URL: "/"}},
			Components: &huma.Components{
				SecuritySchemes: map[string]*huma.SecurityScheme{"key": {Type: "http", Scheme: "bearer"}},
			},
		},
		Formats:       map[string]huma.Format{jsonType: jsonFormat, formType: formFormat, "text/csv": fileFormat, "text/plain": fileFormat},
		DefaultFormat: jsonType,
	})
	for _, route := range routes {
		route.add(api, a.guard(route.Operation))
	}
	return api
}

// guard runs before the body is read, so a caller without the right learns nothing from validation.
func (a API) guard(op Operation) func(huma.Context, func(huma.Context)) {
	return func(call huma.Context, next func(huma.Context)) {
		began := time.Now()
		r, w := humago.Unwrap(call)
		w.Header().Set("Cache-Control", "no-store")
		w.Header().Set("Lunas-Time", a.Now().Format(time.RFC3339Nano)) // for pages' countdowns; a gateway may replace Date
		w.Header().Set("X-Content-Type-Options", "nosniff")
		// Bodies are JSON whatever they are labelled: curl -d says they are a form.
		r.Header.Set("Content-Type", jsonType)
		if op.TakesForm {
			r.Header.Set("Content-Type", formType)
		}
		r.Header.Del("Accept")

		var (
			status  int
			subject string
		)
		caller, err := a.admit(r, op)
		if err == nil && !op.public() {
			err = checkQuery(r.URL.RawQuery)
		}
		if err != nil {
			rejection := shown(r.Context(), op, err)
			writeError(w, rejection)
			status = rejection.Status
		} else {
			ctx := context.WithValue(r.Context(), callerKey{}, caller)
			ctx = context.WithValue(ctx, subjectKey{}, &subject)
			call = huma.WithContext(call, context.WithValue(ctx, originKey{}, a.origin(r)))
			next(call)
			status = call.Status()
		}
		slog.InfoContext(r.Context(), "request", "route", op.Name, "id", fmt.Sprintf("%.128s", cmp.Or(subject, call.Param("id"))), "status", status, "key", caller.KeyID, "ms", time.Since(began).Milliseconds())
	}
}

func (a API) admit(r *http.Request, op Operation) (actor.Actor, error) {
	if op.public() {
		return actor.Actor{Role: actor.Anyone}, nil
	}
	scheme, token, _ := strings.Cut(r.Header.Get("Authorization"), " ")
	token = strings.TrimSpace(token)
	if token == "" || !strings.EqualFold(scheme, "Bearer") {
		return actor.Actor{}, reject.Unauthorized.Because("no_key", "send a key in the header Authorization: Bearer KEY")
	}
	caller, err := a.Authenticate(r.Context(), token)
	if err != nil {
		return caller, err
	}
	if !caller.ExpiredAt.IsZero() && !op.AdmitsExpired {
		return caller, actor.ErrTokenExpired
	}
	if caller.Role != actor.Admin && !slices.Contains(op.Allow, caller.Role) {
		return caller, reject.Forbidden.Because("role_not_allowed", "the role {role} may not call {route}; these may: {roles}", caller.Role, op.Method+" "+op.Path, op.roles())
	}
	return caller, op.Confines.admit(caller)
}

func (a API) origin(r *http.Request) string {
	return cmp.Or(strings.TrimSuffix(a.PublicURL, "/"), cmp.Or(r.URL.Scheme, "http")+"://"+r.Host)
}

func writeError(w http.ResponseWriter, rejection *Error) {
	w.Header().Set("Content-Type", jsonType)
	if rejection.Status == http.StatusUnauthorized {
		w.Header().Set("WWW-Authenticate", "Bearer")
	}
	w.WriteHeader(rejection.Status)
	_ = json.NewEncoder(w).Encode(rejection) // fails only if the caller has left
}
