package httpapi

import (
	"encoding/json"
	"fmt"
	"maps"
	"net/http"
	"net/url"
	"reflect"
	"slices"
	"strconv"
	"strings"

	"github.com/danielgtaylor/huma/v2"

	"lunas/shared/platform/reject"
)

const schemaPrefix = "#/components/schemas/"

// Example is a request of a route that succeeded, and its reply.
type Example struct {
	Path  string `json:"path"`
	Query string `json:"query,omitempty"`
	// Request and Reply are JSON. A request in text is a string, and any other body is left out.
	Request json.RawMessage `json:"request,omitempty"`
	Status  int             `json:"status"`
	Reply   json.RawMessage `json:"reply,omitempty"`
}

// Document describes the routes in OpenAPI 3.1. The examples are a JSON object with an Example under each route's name.
// What only the document needs is added here, so that no route's Lambda spends its start on it.
func (a API) Document(examples []byte, routes ...Route) ([]byte, error) {
	var exampleOf map[string]Example
	if err := json.Unmarshal(examples, &exampleOf); err != nil {
		return nil, fmt.Errorf("read the examples: %w", err)
	}
	document := a.mount(http.NewServeMux(), routes).OpenAPI()
	for name, schema := range document.Components.Schemas.Map() {
		allowNullObjects(schema, document.Components.Schemas.TypeFromRef(schemaPrefix+name))
		// patternDescription words huma's errors, but is no keyword of OpenAPI, and strict tools refuse it.
		for _, property := range schema.Properties {
			property.PatternDescription = ""
		}
	}
	for _, route := range routes {
		path := document.Paths[route.Path]
		described := map[string]*huma.Operation{
			http.MethodGet: path.Get, http.MethodPost: path.Post, http.MethodPut: path.Put, http.MethodPatch: path.Patch, http.MethodDelete: path.Delete,
		}[route.Method]
		for _, parameter := range described.Parameters {
			parameter.Schema.PatternDescription = ""
		}
		route.describeRejections(described, document.Components.Schemas)
		if example, known := exampleOf[route.Name]; known {
			example.addTo(described)
		}
	}
	return json.Marshal(document)
}

// allowNullObjects says of each pointer to a struct that it may be null, which huma says only of other pointers.
func allowNullObjects(schema *huma.Schema, of reflect.Type) {
	if of.Kind() != reflect.Struct {
		return
	}
	for _, field := range reflect.VisibleFields(of) {
		name := field.Tag.Get("json") // with omitempty it names no property, and is never null
		if property := schema.Properties[name]; property != nil && property.Ref != "" && field.Type.Kind() == reflect.Pointer {
			schema.Properties[name] = &huma.Schema{Description: property.Description, AnyOf: []*huma.Schema{{Ref: property.Ref}, {Type: "null"}}}
		}
	}
}

// describeRejections gives each status of an error its codes.
func (op Operation) describeRejections(described *huma.Operation, schemas huma.Registry) {
	codes := Rejects{}
	shared := func(some ...reject.Code) {
		for _, code := range some {
			codes[code] = sharedRejects[code]
		}
	}
	shared(reject.Unavailable)
	if !op.public() {
		shared(reject.Unauthorized, reject.Forbidden, reject.Invalid)
	}
	if strings.Contains(op.Path, "{") {
		shared(reject.NotFound)
	}
	if described.RequestBody != nil {
		shared(reject.Invalid, reject.TooLarge)
		if body := described.RequestBody.Content[jsonType]; body != nil && body.Schema.Ref != "" {
			fields := schemas.SchemaFromRef(body.Schema.Ref).Properties
			if fields["reference"] != nil {
				shared(reject.ReferenceReused)
			}
		}
	}
	maps.Copy(codes, op.Rejects)

	ofStatus := map[int][]string{}
	for _, code := range slices.Sorted(maps.Keys(codes)) {
		ofStatus[codes[code]] = append(ofStatus[codes[code]], string(code))
	}
	delete(described.Responses, "default")
	for status, names := range ofStatus {
		described.Responses[strconv.Itoa(status)] = &huma.Response{
			Description: strings.Join(names, ", "),
			Content:     map[string]*huma.MediaType{jsonType: {Schema: &huma.Schema{Ref: schemaPrefix + "Error"}}},
		}
	}
}

func (e Example) addTo(described *huma.Operation) {
	values, _ := url.ParseQuery(e.Query) // the route has read it
	given := strings.Split(e.Path, "/")
	for i, segment := range strings.Split(described.Path, "/") {
		if strings.HasPrefix(segment, "{") && i < len(given) {
			values.Set(strings.Trim(segment, "{}"), given[i])
		}
	}
	for _, parameter := range described.Parameters {
		switch value := values.Get(parameter.Name); {
		case value == "":
		case parameter.Schema.Type == huma.TypeString:
			parameter.Example = value
		default:
			parameter.Example = json.RawMessage(value)
		}
	}
	if described.RequestBody != nil && e.Request != nil {
		for _, body := range described.RequestBody.Content {
			body.Example = e.Request
			if body.Schema.Type == huma.TypeString && e.Request[0] != '"' { // JSON that the route reads as bytes
				body.Example = string(e.Request)
			}
		}
	}
	if response := described.Responses[strconv.Itoa(e.Status)]; response != nil && response.Content[jsonType] != nil && e.Reply != nil {
		// A route's statuses of success share their content.
		response.Content = maps.Clone(response.Content)
		response.Content[jsonType] = &huma.MediaType{Schema: response.Content[jsonType].Schema, Example: e.Reply}
	}
}
