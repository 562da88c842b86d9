// Package smsactivate rents phone numbers over the SMS-Activate protocol, in its
// classic dialect and in HeroSMS's. A call ends in one of three ways: done (no
// error), refused (a *Refusal: nothing changed), or unknown (any other error).
// No error quotes the request, which holds the key, or the provider's free text.
package smsactivate

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"net"
	"net/http"
	"net/url"
	"strings"
	"time"

	"lunas/shared/platform/upstream"
)

const (
	handlerPath    = "/stubs/handler_api.php"
	noConnection   = "NO_CONNECTION"
	defaultTimeout = 8 * time.Second
)

// Config names the provider. There is no default one.
type Config struct {
	URL  string `env:"NUMBERS_URL"`
	Key  string `env:"NUMBERS_KEY"`
	Zone Zone   `env:"NUMBERS_ZONE"`
	// Timeout bounds one call; 8 s if zero.
	Timeout time.Duration
}

// Client calls one account at one provider.
type Client struct {
	config Config
	pooled *http.Client
	// once never sends a request twice. A purchase is a GET, which net/http resends
	// by itself when a reused connection or an HTTP/2 stream fails.
	once *http.Client
}

// New returns a client. It calls nothing.
func New(config Config) *Client {
	timeout := cmp.Or(config.Timeout, defaultTimeout)
	fresh := &http.Transport{Proxy: http.ProxyFromEnvironment, DisableKeepAlives: true, Protocols: new(http.Protocols)}
	fresh.Protocols.SetHTTP1(true)

	c := &Client{config: config, pooled: upstream.NewClient(timeout), once: upstream.NewClient(timeout)}
	c.once.Transport = fresh
	return c
}

// Configured reports whether there is a provider to call: a key, and a web address to send it to.
func (c *Client) Configured() bool {
	address, err := url.Parse(c.config.URL)
	return err == nil && address.Host != "" && (address.Scheme == "https" || address.Scheme == "http") && c.config.Key != ""
}

// Zone returns the zone in which the provider's times are read.
func (c *Client) Zone() Zone { return c.config.Zone }

// call returns the provider's answer, unless that is a refusal or a failure.
func (c *Client) call(ctx context.Context, via *http.Client, action string, query url.Values) (answer, error) {
	if !c.Configured() {
		return answer{}, &Refusal{Cause: NotSent, Token: "NOT_CONFIGURED"}
	}
	query.Set("action", action)
	query.Set("api_key", c.config.Key)
	base := strings.TrimSuffix(strings.TrimRight(c.config.URL, "/"), handlerPath)

	reply, err := upstream.Send(ctx, via, upstream.Request{Method: http.MethodGet, URL: base + handlerPath + "?" + query.Encode()})
	// On a pooled connection, the dial that failed may have been for a second attempt.
	if failure, ok := errors.AsType[*net.OpError](err); ok && failure.Op == "dial" && via == c.once {
		return answer{}, &Refusal{Cause: NotSent, Token: noConnection}
	}
	if err != nil {
		return answer{}, unanswered{fmt.Errorf("%s: %w", action, err)}
	}
	return readAnswer(action, reply, c.config.Zone)
}
