package local

import (
	"context"
	"crypto/tls"
	"fmt"
	"path/filepath"
	"time"

	"golang.org/x/crypto/acme"
	"golang.org/x/crypto/acme/autocert"

	"lunas/shared/platform/clock"
)

// Certificate keeps a domain's certificate. It proves the domain within the TLS handshake, so it needs no port 80.
type Certificate struct {
	domain  string
	manager *autocert.Manager
}

// NewCertificate returns one that comes from the client's authority, whose terms it accepts, and is kept in the data directory.
func NewCertificate(domain, dir string, authority *acme.Client) *Certificate {
	return &Certificate{domain: domain, manager: &autocert.Manager{
		Prompt: autocert.AcceptTOS, HostPolicy: autocert.HostWhitelist(domain), Client: authority,
		Cache: autocert.DirCache(filepath.Join(dir, CertificatesDir)),
	}}
}

// check fetches the certificate before the first visitor needs it, and notices a renewal that is not happening.
func (c *Certificate) check(ctx context.Context, now time.Time) error {
	verdict := make(chan error, 1)
	go func() { verdict <- c.lasts(now) }() // autocert takes no context
	select {
	case err := <-verdict:
		return err
	case <-ctx.Done():
		return ctx.Err()
	}
}

func (c *Certificate) lasts(now time.Time) error {
	browser := &tls.ClientHelloInfo{ServerName: c.domain, CipherSuites: []uint16{tls.TLS_ECDHE_ECDSA_WITH_AES_128_GCM_SHA256}}
	certificate, err := c.manager.GetCertificate(browser)
	if err != nil {
		return err
	}
	// Renewal begins with a third of its life left, or with 30 days if that is less.
	leaf := certificate.Leaf
	if leaf.NotAfter.Sub(now) < min(leaf.NotAfter.Sub(leaf.NotBefore)/6, 15*24*time.Hour) {
		return fmt.Errorf("the present one has not been renewed, and ends on %s", clock.Date(leaf.NotAfter))
	}
	return nil
}
