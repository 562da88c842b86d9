package main

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"net/http"
	"net/url"
	"time"

	"lunas/shared/app/local"
	"lunas/shared/app/wiring"
	"lunas/shared/books"
	"lunas/shared/platform/auth"
	"lunas/shared/wallet"
)

// lunasAnswers looks before any key is sent to an address that the user did not give.
func lunasAnswers(ctx context.Context, address string) bool {
	ctx, cancel := context.WithTimeout(ctx, 5*time.Second)
	defer cancel()
	health, err := exchange[wiring.Health](ctx, remote{URL: address}, http.MethodGet, "/health", nil)
	return err == nil && health.Status == "ok"
}

// ask has a running Lunas verify itself, page by page.
func (v *verification) ask(ctx context.Context, address string) error {
	server, err := url.Parse(address)
	if err != nil || (server.Scheme != "http" && server.Scheme != "https") || server.Host == "" {
		return fmt.Errorf("--url: expected an address such as %s", defaultURL)
	}
	to, installation := remote{address, v.Key}, ""
	if s, err := local.ReadSecret(ctx, v.Data, v.secret); v.Data != "" && err == nil {
		to.Key, installation = cmp.Or(v.Key, auth.FirstAdminKey(s)), wallet.Installation(s)
	}
	for cursor := new(""); cursor != nil; {
		page, err := call[wallet.WalletVerification](ctx, to, http.MethodGet, wallet.VerificationPath+"?cursor="+url.QueryEscape(*cursor), nil)
		if err == nil && page.Installation == "" {
			err = errors.New("the answer is not a verification")
		}
		if err != nil {
			return fmt.Errorf("ask %s: %w", server.Redacted(), err)
		}
		// One key may open two servers, and the other one's verdict says nothing of this data.
		if installation != "" && page.Installation != installation {
			return fmt.Errorf("the Lunas at %s is not the one that uses %s; give that one's address with --url", server.Redacted(), v.Data)
		}
		v.add(page.WalletFindings)
		cursor = page.NextCursor
	}
	v.books, err = books.Verify(func(cursor string) (books.AuditPage, error) {
		return whenCaughtUp(func() (books.AuditPage, error) {
			return call[books.AuditPage](ctx, to, http.MethodGet, books.AuditPath+"?cursor="+url.QueryEscape(cursor), nil)
		})
	})
	if err != nil {
		return fmt.Errorf("ask %s: %w", server.Redacted(), err)
	}
	return v.conclude(server.Redacted())
}
