package main

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"net/http"
	"strings"
	"time"

	"lunas/shared/platform/httpapi"
	"lunas/shared/platform/upstream"
)

// remote is the flags of a command that calls a running Lunas.
type remote struct {
	URL string `name:"url" env:"LUNAS_URL" default:"http://127.0.0.1:8080" help:"Where Lunas is (${default})."`
	Key string `env:"LUNAS_KEY,LUNAS_ADMIN_KEY" help:"An API key. The environment keeps it out of your shell's history."`
}

var errNoKey = errors.New("give a key in LUNAS_KEY or with --key")

// call sends a request and decodes its answer. A rejection comes back as an *httpapi.Error.
func call[Answer any](ctx context.Context, to remote, method, path string, body []byte) (answer Answer, err error) {
	if to.Key == "" {
		return answer, errNoKey
	}
	return exchange[Answer](ctx, to, method, path, body)
}

// exchange is call, with or without a key.
func exchange[Answer any](ctx context.Context, to remote, method, path string, body []byte) (answer Answer, err error) {
	reply, err := to.send(ctx, method, path, body)
	if err != nil {
		return answer, err
	}
	defer reply.Body.Close()
	err = json.NewDecoder(reply.Body).Decode(&answer)
	return answer, err
}

// send returns the reply to a request that succeeded. The caller closes its body.
func (to remote) send(ctx context.Context, method, path string, body []byte) (*http.Response, error) {
	request, err := http.NewRequestWithContext(ctx, method, strings.TrimSuffix(to.URL, "/")+path, bytes.NewReader(body))
	if err != nil {
		return nil, err
	}
	if to.Key != "" {
		request.Header.Set("Authorization", "Bearer "+to.Key)
	}
	reply, err := upstream.NewClient(time.Minute).Do(request)
	if err != nil || reply.StatusCode/100 == 2 {
		return reply, err
	}
	defer reply.Body.Close()
	rejection := &httpapi.Error{Status: reply.StatusCode}
	if json.NewDecoder(reply.Body).Decode(rejection) != nil || rejection.Code == "" {
		return nil, fmt.Errorf("%s answered %s", to.URL, reply.Status)
	}
	return nil, rejection
}
