package main

import (
	"encoding/json"
	"path"
	"strconv"
	"strings"

	"lunas/shared/app"
	"lunas/shared/platform/httpapi"
)

// document is as much of the OpenAPI document as a sample request needs.
type document struct {
	Paths      map[string]map[string]operation
	Components struct{ Schemas map[string]schema }
}

type operation struct {
	Parameters []struct {
		Name, In string
		Required bool
		Schema   schema
	}
	RequestBody struct {
		Content map[string]struct{ Schema schema }
	}
}

type schema struct {
	Ref            string `json:"$ref"`
	Type           any    // a name, or a list of them
	Format         string
	Examples, Enum []json.RawMessage
	Minimum        int64
	Required       []string
	Properties     map[string]schema
	Items          *schema
}

func readDocument() (api document, err error) {
	text, err := app.Unconnected().Document()
	if err != nil {
		return api, err
	}
	return api, json.Unmarshal(text, &api)
}

func (api document) operation(route httpapi.Operation) operation {
	return api.Paths[route.Path][strings.ToLower(route.Method)]
}

// sample returns a value for the schema: its example if it has one, and otherwise the simplest.
func (api document) sample(s schema) json.RawMessage {
	switch {
	case len(s.Examples) > 0:
		return s.Examples[0]
	case len(s.Enum) > 0:
		return s.Enum[0]
	case s.Ref != "":
		return api.sample(api.Components.Schemas[path.Base(s.Ref)])
	case s.Type == "object":
		fields := map[string]json.RawMessage{}
		for _, name := range s.Required {
			fields[name] = api.sample(s.Properties[name])
		}
		object, _ := json.Marshal(fields) // each is valid JSON
		return object
	case s.Items != nil:
		return json.RawMessage("[" + string(api.sample(*s.Items)) + "]")
	case s.Type == "integer", s.Type == "number":
		return strconv.AppendInt(nil, max(s.Minimum, 1), 10)
	case s.Type == "boolean":
		return json.RawMessage("true")
	case s.Format == "date":
		return json.RawMessage(`"2026-03-12"`)
	case s.Format == "date-time":
		return json.RawMessage(`"2026-03-12T10:00:00+07:00"`)
	default:
		return json.RawMessage(`"example"`)
	}
}

func (api document) sampleText(s schema) string { return strings.Trim(string(api.sample(s)), `"`) }
