// Package acquirersim simulates Midtrans's SNAP API for QRIS. It follows the acquirer's
// documents, checks every signature and header, and shares no code with the client that it tests.
package acquirersim

import (
	"cmp"
	"context"
	"crypto/rand"
	"crypto/rsa"
	"crypto/x509"
	"encoding/pem"
	"errors"
	"net/http"
	"sync"

	"lunas/shared/platform/clock"
	"lunas/shared/platform/ids"
	"lunas/shared/platform/table"
	"lunas/shared/sandbox/sim"
)

// Acquirer is the simulated acquirer.
type Acquirer struct {
	books  *table.Table
	now    clock.Clock
	faults *sim.Faults

	mu     sync.Mutex // held through each call
	quirks Quirks
	calls  map[string]int
	outbox []Notification
}

// Quirks are what the documents allow, or leave open, and a client must bear.
type Quirks struct {
	// RefuseRepeats answers a repeated external id with 409, instead of with the first reply.
	RefuseRepeats bool
	// Intercept may answer a call itself, with a response code, before anything is done. It returns nothing to let the call through.
	Intercept func(call string) (code string)
	// Edit may change a reply, after the call has been carried out.
	Edit func(call string, reply *Reply)
}

// New returns the acquirer whose records the table holds.
func New(books *table.Table, now clock.Clock, faults *sim.Faults) *Acquirer {
	return &Acquirer{books: books, now: now, faults: faults, calls: map[string]int{}}
}

// SetQuirks replaces the quirks.
func (a *Acquirer) SetQuirks(quirks Quirks) {
	a.mu.Lock()
	defer a.mu.Unlock()
	a.quirks = quirks
}

// Calls counts the calls of one kind that got past the faults: token, generate, query, cancel or refund.
func (a *Acquirer) Calls(call string) int {
	a.mu.Lock()
	defer a.mu.Unlock()
	return a.calls[call]
}

// Handler serves the API.
func (a *Acquirer) Handler() http.Handler {
	mux := http.NewServeMux()
	mux.Handle("POST /v1.0/access-token/b2b", a.endpoint("token", "73", a.issueToken))
	mux.Handle("POST /v1.0/qr/qr-mpm-generate", a.endpoint("generate", "47", a.signed(a.generate)))
	mux.Handle("POST /v1.0/qr/qr-mpm-query", a.endpoint("query", "51", a.signed(a.query)))
	mux.Handle("POST /v1.0/qr/qr-mpm-cancel", a.endpoint("cancel", "77", a.signed(a.cancel)))
	mux.Handle("POST /v1.0/qr/qr-mpm-refund", a.endpoint("refund", "78", a.signed(a.refund)))
	return a.faults.Wrap(mux)
}

// ownKey signs notifications.
type ownKey struct {
	table.Stored
	DER []byte
}

func (*ownKey) Place() table.Place { return place("key", "own") }

func place(kind, id string) table.Place {
	return table.Place{Key: table.Key{PK: "acquirersim#" + kind, SK: id}}
}

// newKey is made once in a process, since tests start many simulators.
var newKey = sync.OnceValues(func() (*rsa.PrivateKey, error) { return rsa.GenerateKey(rand.Reader, 2048) })

func (a *Acquirer) key(ctx context.Context) (*rsa.PrivateKey, error) {
	var kept ownKey
	if err := a.books.Load(ctx, &kept); err != nil {
		return nil, err
	}
	if kept.Exists() {
		return x509.ParsePKCS1PrivateKey(kept.DER)
	}
	key, err := newKey()
	if err != nil {
		return nil, err
	}
	kept.DER = x509.MarshalPKCS1PrivateKey(key)
	return key, a.books.Commit(ctx, table.Put(&kept))
}

// Merchant is what a merchant gives the acquirer's dashboard.
type Merchant struct {
	MerchantID      string `json:"merchantId" minLength:"1" maxLength:"64" doc:"The store's."`
	Name            string `json:"name,omitempty" maxLength:"25" pattern:"^[ -~]*$" patternDescription:"ASCII" doc:"As buyers' apps show it."`
	PublicKey       string `json:"publicKey" maxLength:"8192" doc:"The store's, in PEM."`
	NotificationURL string `json:"notificationUrl" maxLength:"2048" doc:"The store's. The sandbox uses only its path."`
}

// Issued is what the dashboard gives back.
type Issued struct {
	ClientID     string `json:"clientId" doc:"For the store's credentials, as are the rest."`
	ClientSecret string `json:"clientSecret" doc:"Signs each call."`
	PartnerID    string `json:"partnerId" doc:"Sent as X-PARTNER-ID."`
	PublicKey    string `json:"acquirerPublicKey" doc:"Checks notifications."`
}

type partner struct {
	table.Stored
	Merchant Merchant
	Issued   Issued
}

func (p *partner) Place() table.Place { return place("partner", ids.Derived(p.Issued.ClientID)) }

// ErrPublicKey refuses an enrolment.
var ErrPublicKey = errors.New("expected an RSA public key in PEM")

func (m Merchant) publicKey() (*rsa.PublicKey, error) {
	block, _ := pem.Decode([]byte(m.PublicKey))
	if block == nil {
		return nil, ErrPublicKey
	}
	parsed, _ := x509.ParsePKIXPublicKey(block.Bytes)
	key, isRSA := parsed.(*rsa.PublicKey)
	if !isRSA {
		return nil, ErrPublicKey
	}
	return key, nil
}

// Enroll exchanges keys with a merchant. Doing so again replaces its key and its address, and keeps its secret.
func (a *Acquirer) Enroll(ctx context.Context, m Merchant) (Issued, error) {
	if _, err := m.publicKey(); err != nil {
		return Issued{}, err
	}
	a.mu.Lock()
	defer a.mu.Unlock()
	key, err := a.key(ctx)
	if err != nil {
		return Issued{}, err
	}
	public, err := x509.MarshalPKIXPublicKey(&key.PublicKey)
	if err != nil {
		return Issued{}, err
	}
	earlier, err := a.partner(ctx, clientOf(m.MerchantID))
	if err != nil {
		return Issued{}, err
	}
	issued := Issued{
		ClientID: earlier.Issued.ClientID, ClientSecret: cmp.Or(earlier.Issued.ClientSecret, ids.Random(24)), PartnerID: "partner-" + ids.Derived(m.MerchantID),
		PublicKey: string(pem.EncodeToMemory(&pem.Block{Type: "PUBLIC KEY", Bytes: public})),
	}
	return issued, a.books.Commit(ctx, table.Put(&partner{Merchant: m, Issued: issued}).Regardless())
}

func clientOf(merchantID string) string { return "client-" + ids.Derived(merchantID) }

func (a *Acquirer) partner(ctx context.Context, clientID string) (*partner, error) {
	p := &partner{Issued: Issued{ClientID: clientID}}
	return p, a.books.Load(ctx, p)
}
