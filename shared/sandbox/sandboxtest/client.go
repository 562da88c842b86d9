package sandboxtest

import (
	"bytes"
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"strconv"
	"strings"
	"testing"
)

// JSON is an object in a request, or the fields expected of one in a reply.
type JSON map[string]any

// Client calls Lunas over HTTP. A failed expectation ends the test, so other goroutines only make calls.
type Client struct {
	T        testing.TB
	URL, Key string
}

var httpClient = &http.Client{Transport: &http.Transport{MaxIdleConnsPerHost: 128}}

// As returns a client that holds another key, or none.
func (c Client) As(key string) Client {
	c.Key = key
	return c
}

// Get sends a GET.
func (c Client) Get(path string) Response { return c.Do(http.MethodGet, path, nil) }

// Post sends a POST.
func (c Client) Post(path string, body any) Response { return c.Do(http.MethodPost, path, body) }

// Patch sends a PATCH.
func (c Client) Patch(path string, body any) Response { return c.Do(http.MethodPatch, path, body) }

// Delete sends a DELETE.
func (c Client) Delete(path string) Response { return c.Do(http.MethodDelete, path, nil) }

// Do sends a request. A string or []byte body goes as it is, and any other as JSON.
// If no reply comes, the status is 0 and the body tells why.
func (c Client) Do(method, path string, body any) Response {
	response := Response{t: c.T, request: method + " " + path}
	if err := c.exchange(method, path, body, &response); err != nil {
		response.Body = []byte(err.Error())
	}
	return response
}

func (c Client) exchange(method, path string, body any, into *Response) (err error) {
	var content []byte
	switch body := body.(type) {
	case nil:
	case string:
		content = []byte(body)
	case []byte:
		content = body
	default:
		content, err = json.Marshal(body)
		if err != nil {
			return err
		}
	}
	request, err := http.NewRequestWithContext(c.T.Context(), method, c.URL+path, bytes.NewReader(content))
	if err != nil {
		return err
	}
	if c.Key != "" {
		request.Header.Set("Authorization", "Bearer "+c.Key)
	}
	reply, err := httpClient.Do(request)
	if err != nil {
		return err
	}
	defer reply.Body.Close()
	into.Status, into.Header = reply.StatusCode, reply.Header
	into.Body, err = io.ReadAll(reply.Body)
	return err
}

func (c Client) must(err error) {
	c.T.Helper()
	if err != nil {
		c.T.Fatal(err)
	}
}

// Response is a reply. Its fields are named by paths such as "items.0.status"; "items.#" is a length.
type Response struct {
	Status int
	Header http.Header
	Body   []byte

	t       testing.TB
	request string
}

// Want ends the test unless the status is the one given.
func (r Response) Want(status int) Response {
	r.t.Helper()
	if r.Status != status {
		r.t.Fatalf("%s: got %d %.2000s, want %d", r.request, r.Status, r.Body, status)
	}
	return r
}

// WantError ends the test unless the reply is that refusal.
func (r Response) WantError(status int, code string) Response {
	r.t.Helper()
	return r.Want(status).Has(JSON{"code": code})
}

// Has ends the test unless each field prints as the value given; nil stands for null or absent.
func (r Response) Has(fields JSON) Response {
	r.t.Helper()
	for path, want := range fields {
		if got := r.Text(path); got != fmt.Sprint(want) {
			r.t.Fatalf("%s: %s is %s, want %v, in %.2000s", r.request, path, got, want, r.Body)
		}
	}
	return r
}

// Text prints a field.
func (r Response) Text(path string) string {
	r.t.Helper()
	var value any
	r.Into(&value)
	for step := range strings.SplitSeq(path, ".") {
		list, isList := value.([]any)
		object, _ := value.(map[string]any)
		switch index, err := strconv.Atoi(step); {
		case isList && step == "#":
			value = len(list)
		case isList && err == nil && index < len(list):
			value = list[index]
		default:
			value = object[step]
		}
	}
	return fmt.Sprint(value)
}

// Int returns a field that is a whole number.
func (r Response) Int(path string) int64 {
	r.t.Helper()
	n, err := strconv.ParseInt(r.Text(path), 10, 64)
	if err != nil {
		r.t.Fatalf("%s: %s is no whole number in %.2000s", r.request, path, r.Body)
	}
	return n
}

// Into decodes the body.
func (r Response) Into(target any) {
	r.t.Helper()
	decoder := json.NewDecoder(bytes.NewReader(r.Body))
	decoder.UseNumber()
	if err := decoder.Decode(target); err != nil {
		r.t.Fatalf("%s: %v in %d %.2000s", r.request, err, r.Status, r.Body)
	}
}
