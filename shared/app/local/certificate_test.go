package local

import (
	"context"
	"crypto/tls"
	"crypto/x509"
	"io"
	"log"
	"net"
	"net/http"
	"net/http/httptest"
	"testing"
	"time"

	"github.com/letsencrypt/pebble/v2/ca"
	"github.com/letsencrypt/pebble/v2/db"
	"github.com/letsencrypt/pebble/v2/va"
	"github.com/letsencrypt/pebble/v2/wfe"
	"github.com/miekg/dns"
	"golang.org/x/crypto/acme"
)

const domain = "pay.example"

// startPebble runs a certificate authority on loopback. To it every name is 127.0.0.1, where it validates on that port.
func startPebble(t *testing.T, port int) (*httptest.Server, *x509.CertPool) {
	t.Setenv("PEBBLE_VA_NOSLEEP", "1")
	t.Setenv("PEBBLE_WFE_NONCEREJECT", "0")
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	must(t, err)
	names := &dns.Server{Listener: listener, Handler: dns.HandlerFunc(func(w dns.ResponseWriter, query *dns.Msg) {
		reply := new(dns.Msg).SetReply(query)
		if q := query.Question[0]; q.Qtype == dns.TypeA {
			reply.Answer = []dns.RR{&dns.A{Hdr: dns.RR_Header{Name: q.Name, Rrtype: dns.TypeA, Class: dns.ClassINET}, A: net.IPv4(127, 0, 0, 1)}}
		}
		_ = w.WriteMsg(reply)
	})}
	go func() { _ = names.ActivateAndServe() }()
	t.Cleanup(func() { _ = names.Shutdown() })

	quiet, store := log.New(io.Discard, "", 0), db.NewMemoryStore()
	issuer := ca.New(quiet, store, "", "ecdsa", 0, 1, map[string]ca.Profile{"default": {ValidityPeriod: 90 * 86_400}})
	validator := va.New(quiet, port, port, false, listener.Addr().String(), store)
	front := wfe.New(quiet, store, validator, issuer, []string{"pebble.example"}, false, false, 0, 0)
	server := httptest.NewTLSServer(front.Handler())
	t.Cleanup(server.Close)
	roots := x509.NewCertPool()
	roots.AddCert(issuer.GetRootCert(0).Cert)
	return server, roots
}

func TestAServerGetsItsOwnCertificateAndKeepsIt(t *testing.T) {
	s := tend(t).Server
	listener, serve := listen(t)
	pebble, roots := startPebble(t, listener.Addr().(*net.TCPAddr).Port)
	authority := func() *acme.Client {
		return &acme.Client{DirectoryURL: pebble.URL + wfe.DirectoryPath, HTTPClient: pebble.Client()}
	}
	s.Certificate = NewCertificate(domain, s.Storage.at.Dir, authority())
	serve(s)

	browser := http.Client{Transport: &http.Transport{
		TLSClientConfig: &tls.Config{RootCAs: roots}, DisableKeepAlives: true,
		DialContext: func(context.Context, string, string) (net.Conn, error) {
			return net.Dial("tcp", listener.Addr().String())
		},
	}}
	must(t, s.Certificate.check(t.Context(), time.Now()))
	reply, err := browser.Get("https://" + domain + "/health")
	must(t, err)
	defer reply.Body.Close()
	if reply.StatusCode != 200 {
		t.Errorf("got %s", reply.Status)
	}
	if other, err := browser.Get("https://other.example/health"); err == nil {
		t.Errorf("it got a certificate for another name: %v", other.Body.Close())
	}

	pebble.Close()
	restarted := NewCertificate(domain, s.Storage.at.Dir, authority())
	must(t, restarted.check(t.Context(), time.Now().AddDate(0, 0, 70)))
	wantError(t, restarted.check(t.Context(), time.Now().AddDate(0, 0, 80)), "has not been renewed")
}

func TestACertificateThatCannotBeHadIsTold(t *testing.T) {
	s := tend(t)
	authority := httptest.NewServer(http.NotFoundHandler())
	defer authority.Close()
	s.Certificate = NewCertificate(domain, s.Storage.at.Dir, &acme.Client{DirectoryURL: authority.URL})
	s.wantTold("Problem: There is no lasting certificate for pay.example")
	s.Certificate = nil
	s.wantTold("Mended")
}
