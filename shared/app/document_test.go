package app_test

import (
	"encoding/json"
	"maps"
	"slices"
	"testing"

	"lunas/shared/app"
)

func TestTheDocumentExplainsEveryFieldAndShowsEveryOperation(t *testing.T) {
	type body struct {
		Description string
		Content     map[string]struct{ Example json.RawMessage }
	}
	var document struct {
		Paths map[string]map[string]struct {
			OperationID string
			Parameters  []struct {
				Name, Description string
				Required          bool
				Example           json.RawMessage
			}
			RequestBody struct {
				body
				Required bool
			}
			Responses map[string]body
		}
		Components struct {
			Schemas map[string]struct {
				Properties map[string]struct{ Description string }
			}
		}
	}
	text, err := app.Unconnected().Document()
	if err != nil {
		t.Fatal(err)
	}
	if err := json.Unmarshal(text, &document); err != nil {
		t.Fatal(err)
	}

	for name, schema := range document.Components.Schemas {
		for field, property := range schema.Properties {
			if property.Description == "" {
				t.Errorf("give %s's %s a doc tag", name, field)
			}
		}
	}
	const record = "call it in the tour of proof/figures, and run make examples"
	isJSON := func(b body) bool { _, is := b.Content["application/json"]; return is }
	hasExample := func(b body) bool { return b.Content["application/json"].Example != nil }
	for _, methods := range document.Paths {
		for _, op := range methods {
			for _, parameter := range op.Parameters {
				if parameter.Description == "" {
					t.Errorf("give %s's parameter %s a doc tag", op.OperationID, parameter.Name)
				}
				if parameter.Required && parameter.Example == nil {
					t.Errorf("%s has no example of %s: %s", op.OperationID, parameter.Name, record)
				}
			}
			if op.RequestBody.Required && isJSON(op.RequestBody.body) && !hasExample(op.RequestBody.body) {
				t.Errorf("%s has no example of a request: %s", op.OperationID, record)
			}
			repliesInJSON := isJSON(op.Responses["200"]) || isJSON(op.Responses["201"]) || isJSON(op.Responses["202"])
			if repliesInJSON && op.OperationID != "get-openapi" && !slices.ContainsFunc(slices.Collect(maps.Values(op.Responses)), hasExample) {
				t.Errorf("%s has no example of a reply: %s", op.OperationID, record)
			}
		}
	}
	if got := document.Paths["/api/holds"]["post"].Responses; got["409"].Description != "INSUFFICIENT" || got["422"].Description != "INVALID, REFERENCE_REUSED" {
		t.Errorf("a hold's errors are %q and %q", got["409"].Description, got["422"].Description)
	}
}
