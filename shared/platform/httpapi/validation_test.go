package httpapi_test

import (
	"context"
	"encoding/json"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"

	"lunas/shared/platform/actor"
	"lunas/shared/platform/clock"
	"lunas/shared/platform/httpapi"
)

func TestABrokenRuleGivesAFieldAReasonAndValues(t *testing.T) {
	type input struct {
		Day  string `query:"day" format:"date"`
		Body struct {
			Amount int64    `json:"amount" minimum:"1" maximum:"9999999"`
			Name   string   `json:"name,omitempty" minLength:"1" maxLength:"3" pattern:"^[a-z]*$"`
			Role   string   `json:"role,omitempty" enum:"admin,pos"`
			Tags   []string `json:"tags,omitempty" maxItems:"1"`
			Email  *struct {
				Host string `json:"host"`
			} `json:"email,omitempty"`
		}
	}
	op := httpapi.Operation{Name: "try", Method: http.MethodPost, Path: "/try", Allow: []actor.Role{actor.Anyone}, MaxBodyBytes: 100}
	handler := httpapi.API{Now: clock.System}.Handler(httpapi.NewRoute(op, func(context.Context, *input) (*struct{}, error) { return nil, nil }))

	for _, c := range []struct{ query, body, field, reason, limit string }{
		{"", `{}`, "amount", "required", ""},
		{"", `{"amount": 0}`, "amount", "below_minimum", "1"},
		{"", `{"amount": 10000000}`, "amount", "above_maximum", "9999999"},
		{"", `{"amount": 1.5}`, "amount", "not_a_whole_number", ""},
		{"", `{"amount": 1.0}`, "amount", "not_a_whole_number", ""},
		{"", `{"amount": 1, "name": "abcd"}`, "name", "too_long", "3"},
		{"", `{"amount": 1, "name": "A"}`, "name", "wrong_format", ""},
		{"", `{"amount": 1, "role": "boss"}`, "role", "not_a_choice", ""},
		{"", `{"amount": 1, "tags": ["a", "b"]}`, "tags", "too_many_items", "1"},
		{"", `{"amount": 1, "email": {}}`, "email.host", "required", ""},
		{"", `{"amount": 1, "colour": 1}`, "colour", "unknown_field", ""},
		{"", `{"amount": 1,`, "body", "body_unreadable", ""},
		{"", ``, "", "body_unreadable", ""},
		{"", strings.Repeat(" ", 101), "", "body_too_large", ""},
		{"?day=13-03", `{"amount": 1}`, "day", "not_a_date", ""},
	} {
		reply := httptest.NewRecorder()
		handler.ServeHTTP(reply, httptest.NewRequestWithContext(t.Context(), http.MethodPost, "/try"+c.query, strings.NewReader(c.body)))
		var got httpapi.Error
		if err := json.Unmarshal(reply.Body.Bytes(), &got); err != nil || got.Field != c.field || got.Reason != c.reason || got.Values["limit"] != c.limit {
			t.Errorf("%s %s: got %s", c.query, c.body, reply.Body)
		}
	}
}
