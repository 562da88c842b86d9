package main

import (
	"encoding/json"
	"net/url"
	"slices"

	"lunas/shared/app/wiring"
	"lunas/shared/platform/actor"
	"lunas/shared/platform/httpapi"
)

// The events have only the fields that Lunas reads, so that they are short enough to edit.
type (
	routeEvent struct {
		Version        string            `json:"version"`
		RouteKey       string            `json:"routeKey"`
		RawPath        string            `json:"rawPath"`
		RawQueryString string            `json:"rawQueryString"`
		Headers        map[string]string `json:"headers"`
		RequestContext struct {
			DomainName string `json:"domainName"`
			HTTP       struct {
				Method string `json:"method"`
				Path   string `json:"path"`
			} `json:"http"`
		} `json:"requestContext"`
		Body string `json:"body,omitempty"`
	}
	queueEvent struct{ Records []message }
	message    struct {
		MessageID     string            `json:"messageId"`
		ReceiptHandle string            `json:"receiptHandle"`
		EventSource   string            `json:"eventSource"`
		Attributes    map[string]string `json:"attributes"`
		Body          string            `json:"body"`
	}
)

// firstEvent invokes the function with the least that its declaration allows.
func firstEvent(f wiring.Function, api document) []byte {
	var event any = struct{}{}
	switch {
	case f.Route != nil:
		event = requestTo(*f.Route, api)
	case f.Queue != "":
		event = messageTo(f)
	}
	text, _ := json.MarshalIndent(event, "", "  ") // it holds only strings
	return append(text, '\n')
}

func requestTo(route httpapi.Operation, api document) routeEvent {
	path := pathParameter.ReplaceAllString(route.Path, "example")
	event := routeEvent{Version: "2.0", RouteKey: route.Method + " " + route.Path, RawPath: path, Headers: map[string]string{}}
	event.RequestContext.DomainName = "lunas.example"
	event.RequestContext.HTTP.Method, event.RequestContext.HTTP.Path = route.Method, path
	if !slices.Contains(route.Allow, actor.Anyone) {
		event.Headers["authorization"] = "Bearer local-admin-key"
	}
	described, query := api.operation(route), url.Values{}
	for _, parameter := range described.Parameters {
		if parameter.In == "query" && parameter.Required {
			query.Set(parameter.Name, api.sampleText(parameter.Schema))
		}
	}
	event.RawQueryString = query.Encode()
	if body, isJSON := described.RequestBody.Content["application/json"]; isJSON {
		event.Body = string(api.sample(body.Schema))
	}
	return event
}

func messageTo(f wiring.Function) queueEvent {
	m := message{
		MessageID: "00000000-0000-4000-8000-000000000001", ReceiptHandle: "example", EventSource: "aws:sqs",
		Attributes: map[string]string{"ApproximateReceiveCount": "1"}, Body: "{}",
	}
	if f.Queue.FIFO() {
		m.Attributes["MessageGroupId"] = "example"
	}
	if f.JobKinds != nil {
		m.Body = `{"kind": "` + f.JobKinds[0] + `", "subject": "example"}`
	}
	return queueEvent{[]message{m}}
}
