package numbersim

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"net/url"
	"time"

	"lunas/shared/sandbox/sim"
)

// Dialect is a provider's way to spell the protocol.
type Dialect int

const (
	// HeroSMS refuses with an HTTP status and a JSON object.
	HeroSMS Dialect = iota
	// Classic refuses with a bare token under HTTP 200, and writes numbers as strings.
	Classic
	// Tiger refuses with a JSON object under HTTP 200, and has two tokens of its own.
	Tiger
)

var tigerTokens = map[string]string{"NO_NUMBERS": "NO_PROVIDERS", "WRONG_MAX_PRICE": "BAD_MAX_PRICE"}

// refusal is a token with the HTTP status that HeroSMS gives it.
type refusal struct {
	status     int
	token      string
	detail     string        // follows the token in the classic dialect
	info       info          // HeroSMS's alone
	retryAfter time.Duration // sent as a header
}

type info struct {
	MinActivationTime int    `json:"minActivationTime,omitzero"` // seconds
	RetryAfter        int    `json:"retry_after_seconds,omitzero"`
	Scope             string `json:"scope,omitempty"`
}

// request is one call. An action answers it with a token (a string), a refusal, or anything else as JSON.
type request struct {
	*visit
	url.Values
	dialect Dialect
}

var actions = map[string]func(request, context.Context) (any, error){
	"getBalance":           request.balance,
	"getCountries":         request.countries,
	"getServicesList":      request.services,
	"getPrices":            request.prices,
	"getNumberV2":          request.sell,
	"getStatusV2":          request.status,
	"setStatus":            request.setStatus,
	"getActiveActivations": request.listLive,
	"getHistory":           request.history,
}

// Handler serves the provider in a dialect, behind the sandbox's faults.
func (p *Provider) Handler(dialect Dialect) http.Handler {
	mux := http.NewServeMux()
	mux.HandleFunc("GET /stubs/handler_api.php", func(w http.ResponseWriter, r *http.Request) {
		var answer any
		err := p.visit(r.Context(), func(v *visit) (err error) {
			w.Header().Set("Date", v.at.UTC().Format(http.TimeFormat))
			answer, err = request{v, r.URL.Query(), dialect}.answer(r.Context())
			return err
		})
		if err != nil {
			http.Error(w, "ERROR_SQL", http.StatusInternalServerError)
			return
		}
		dialect.write(w, answer)
	})
	return p.faults.Wrap(mux)
}

func (r request) answer(ctx context.Context) (any, error) {
	switch action, known := actions[r.Get("action")]; {
	case r.Get("api_key") == "" || r.faults.Is(sim.Unauthorized):
		return refusal{status: http.StatusUnauthorized, token: "BAD_KEY"}, nil
	case !known:
		return refusal{status: http.StatusNotFound, token: "BAD_ACTION"}, nil
	default:
		return action(r, ctx)
	}
}

func (d Dialect) write(w http.ResponseWriter, answer any) {
	w.Header().Set("Content-Type", "text/html; charset=UTF-8") // whatever the body is
	if refused, ok := answer.(refusal); ok {
		answer = d.spell(w, refused)
	}
	if token, ok := answer.(string); ok {
		_, _ = io.WriteString(w, token)
	} else {
		_ = json.NewEncoder(w).Encode(answer)
	}
}

// spell writes a refusal's headers, and returns its body.
func (d Dialect) spell(w http.ResponseWriter, refused refusal) any {
	if refused.retryAfter > 0 {
		w.Header().Set("Retry-After", fmt.Sprint(int(refused.retryAfter.Seconds())))
	}
	switch d {
	case Classic:
		return refused.token + refused.detail
	case Tiger:
		refused.token = cmp.Or(tigerTokens[refused.token], refused.token)
	case HeroSMS:
		w.WriteHeader(refused.status)
	}
	return struct {
		Title   string `json:"title"`
		Details string `json:"details"`
		Info    info   `json:"info"`
	}{refused.token, http.StatusText(refused.status), refused.info}
}

// number is a JSON number, or in the classic dialect a string.
func (d Dialect) number(value any) any {
	if d == Classic {
		return fmt.Sprint(value)
	}
	return json.Number(fmt.Sprint(value))
}

func dollars(cost int64) json.Number {
	return json.Number(fmt.Sprintf("%d.%04d", cost/10_000, cost%10_000))
}
