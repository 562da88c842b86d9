package figures

import (
	"bytes"
	"encoding/json"
	"flag"
	"maps"
	"os"
	"regexp"
	"slices"
	"testing"
	"unicode/utf8"

	"lunas/shared/app/wiring"
	"lunas/shared/platform/httpapi"
)

const examplesFile = "../../app/parts/examplespart/examples.json"

var recordExamples = flag.Bool("record-examples", false, "write the OpenAPI document's examples from the tour")

var (
	ownAddress = regexp.MustCompile(`https://abcdefghij\.execute-api[\w.-]+`)
	loopback   = regexp.MustCompile(`http://127\.0\.0\.1:\d+`)
	secrets    = regexp.MustCompile(`("(?:secret|key|token)":"|#token=)([\w.+/=-]{6})[\w.+/=-]{20,}`)
	fieldNames = regexp.MustCompile(`"\w+":`)
	queryNames = regexp.MustCompile(`\w+=`)
	emptyList  = []byte(`{"items":[]`)
)

// examples are, for each route, the tour's first ordinary call that succeeded.
type examples map[string]httpapi.Example

func (all examples) note(call request, path string, body []byte, got reply) {
	earlier, known := all[call.route]
	if call.route == wiring.PreflightFunction || got.status >= 400 || (known && !bytes.HasPrefix(earlier.Reply, emptyList)) {
		return
	}
	example := httpapi.Example{Path: path, Query: call.query, Status: got.status}
	switch {
	case json.Valid(body):
		example.Request = presentable(body)
	case len(body) > 0 && utf8.Valid(body):
		example.Request, _ = json.Marshal(string(body))
	}
	if json.Valid(got.body) && call.route != "get-openapi" {
		example.Reply = presentable(firstItem(got.body))
	}
	all[call.route] = example
}

// presentable takes out the test's own addresses, and whatever looks like a live secret.
func presentable(body []byte) []byte {
	body = ownAddress.ReplaceAll(body, []byte("https://lunas.example"))
	body = loopback.ReplaceAll(body, []byte(shopOrigin))
	return secrets.ReplaceAll(body, []byte("${1}${2}EXAMPLE"))
}

// firstItem cuts a list to one item.
func firstItem(body []byte) []byte {
	var page struct {
		Items      []json.RawMessage `json:"items"`
		NextCursor *string           `json:"nextCursor"`
	}
	decoder := json.NewDecoder(bytes.NewReader(body))
	decoder.DisallowUnknownFields()
	if decoder.Decode(&page) != nil || len(page.Items) < 2 {
		return body
	}
	page.Items = page.Items[:1]
	cut, _ := json.Marshal(page)
	return cut
}

// shape is what stays the same from one tour to the next, as ids and times do not.
func shape(e httpapi.Example) []string {
	return append(queryNames.FindAllString(e.Query, -1), fieldNames.FindAllString(string(e.Request), -1)...)
}

// wantPublished checks that the document's examples are requests that the tour has just made.
func (all examples) wantPublished(t *testing.T) {
	if *recordExamples {
		text, err := json.MarshalIndent(all, "", " ")
		must(t, err)
		must(t, os.WriteFile(examplesFile, append(text, '\n'), 0o644))
	}
	text, err := os.ReadFile(examplesFile)
	must(t, err)
	var published examples
	must(t, json.Unmarshal(text, &published))
	for _, route := range slices.Sorted(maps.Keys(all)) {
		if published[route].Status != all[route].Status || !slices.Equal(shape(published[route]), shape(all[route])) {
			t.Errorf("the example of %s is missing, or is not the tour's request: run make examples", route)
		}
	}
}
