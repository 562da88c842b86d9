package acquirersim

import (
	"bytes"
	"context"
	"crypto"
	"crypto/rsa"
	"crypto/sha256"
	"encoding/base64"
	"encoding/json"
	"errors"
	"net/http"
	"net/http/httptest"
	"net/url"
	"strings"

	"lunas/shared/platform/ids"
	"lunas/shared/platform/table"
)

// ErrUnpayable is what a buyer's app says of a code that has ended.
var ErrUnpayable = errors.New("the code has been paid, has been cancelled or has expired")

// Pay pays a code, as its buyer.
func (a *Acquirer) Pay(ctx context.Context, merchantID, reference string) error {
	a.mu.Lock()
	defer a.mu.Unlock()
	t, err := a.find(ctx, merchantID, Originals{Reference: reference})
	if err != nil {
		return err
	}
	if t.Status(a.now()) != Pending {
		return ErrUnpayable
	}
	t.PaidAt = a.now()
	return a.change(ctx, t)
}

// RefundInDashboard gives money back, as a person would without Lunas.
func (a *Acquirer) RefundInDashboard(ctx context.Context, merchantID, reference string, amount int64) error {
	a.mu.Lock()
	defer a.mu.Unlock()
	t, err := a.find(ctx, merchantID, Originals{Reference: reference})
	if err == nil {
		_, err = a.giveBack(ctx, t, "dashboard-"+ids.Random(12), amount)
	}
	return err
}

// Notification is a signed request to a merchant.
type Notification struct {
	Path      string `json:"path"`
	Timestamp string `json:"timestamp"`
	Signature string `json:"signature"`
	Body      string `json:"body"`
}

// maxWaiting bounds the notifications that nobody takes.
const maxWaiting = 1000

// change stores a transaction, and prepares its notification.
func (a *Acquirer) change(ctx context.Context, t *Transaction) error {
	if err := a.books.Commit(ctx, table.Put(t)); err != nil {
		return err
	}
	return a.announce(ctx, t)
}

// NotifyAgain prepares another notification of a transaction.
func (a *Acquirer) NotifyAgain(ctx context.Context, t Transaction) error {
	a.mu.Lock()
	defer a.mu.Unlock()
	return a.announce(ctx, &t)
}

func (a *Acquirer) announce(ctx context.Context, t *Transaction) error {
	n, err := a.sign(ctx, t.MerchantID, t.report(a.now()))
	if err == nil && len(a.outbox) < maxWaiting {
		a.outbox = append(a.outbox, n)
	}
	return err
}

// Sign makes a notification that says anything.
func (a *Acquirer) Sign(ctx context.Context, merchantID string, body Reply) (Notification, error) {
	a.mu.Lock()
	defer a.mu.Unlock()
	return a.sign(ctx, merchantID, body)
}

func (a *Acquirer) sign(ctx context.Context, merchantID string, body Reply) (n Notification, err error) {
	p, err := a.partner(ctx, clientOf(merchantID))
	if err != nil {
		return n, err
	}
	key, err := a.key(ctx)
	if err != nil {
		return n, err
	}
	address, err := url.Parse(p.Merchant.NotificationURL)
	if err != nil {
		return n, err
	}
	body.MerchantID = merchantID
	encoded, err := json.Marshal(body)
	if err != nil {
		return n, err
	}
	n = Notification{Path: strings.TrimSuffix(address.EscapedPath(), "/") + "/v1.0/qr/qr-mpm-notify", Timestamp: spell(a.now()), Body: string(encoded)}
	digest := sha256.Sum256([]byte("POST:" + n.Path + ":" + hexHash(encoded) + ":" + n.Timestamp))
	signature, err := rsa.SignPKCS1v15(nil, key, crypto.SHA256, digest[:])
	n.Signature = base64.StdEncoding.EncodeToString(signature)
	return n, err
}

// TakeNotifications returns those that have yet to be sent. The simulator dials nobody, so sending them is the caller's part.
func (a *Acquirer) TakeNotifications() []Notification {
	a.mu.Lock()
	defer a.mu.Unlock()
	taken := a.outbox
	a.outbox = nil
	return taken
}

// SendTo gives the notification to a merchant's handler, and returns the status of its answer.
func (n Notification) SendTo(ctx context.Context, merchant http.Handler) int {
	request, answer := httptest.NewRequestWithContext(ctx, http.MethodPost, n.Path, bytes.NewBufferString(n.Body)), httptest.NewRecorder()
	request.Header = http.Header{"Content-Type": {"application/json"}, "X-Timestamp": {n.Timestamp}, "X-Signature": {n.Signature}}
	merchant.ServeHTTP(answer, request)
	return answer.Code
}
