package acquirersim_test

import (
	"bytes"
	"encoding/json"
	"errors"
	"io"
	"net/http"
	"net/http/httptest"
	"os"
	"os/exec"
	"testing"
	"time"

	"lunas/shared/acquirers/snap"
	"lunas/shared/platform/clock"
	"lunas/shared/platform/upstream"
	"lunas/shared/qris"
	"lunas/shared/sandbox"
	"lunas/shared/sandbox/acquirersim"
	"lunas/shared/sandbox/shoptest"
)

type J = shoptest.J

const merchantID = "G123456789"

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func start(t *testing.T) (*acquirersim.Acquirer, acquirersim.Issued) {
	world, err := sandbox.Open(t.Context(), t.TempDir(), clock.System)
	must(t, err)
	t.Cleanup(func() { must(t, world.Close()) })
	_, public := shoptest.MerchantKey()
	issued, err := world.Acquirer.Enroll(t.Context(), acquirersim.Merchant{MerchantID: merchantID, PublicKey: public, NotificationURL: "https://shop.example/acquirer/scp_1"})
	must(t, err)
	return world.Acquirer, issued
}

// TestMidtranssOwnClientAgrees runs under make test-midtrans-client, which installs it.
func TestMidtranssOwnClientAgrees(t *testing.T) {
	modules := os.Getenv("LUNAS_TEST_NODE_MODULES")
	if modules == "" {
		t.Skip("run make test-midtrans-client")
	}
	acquirer, issued := start(t)
	server := httptest.NewServer(acquirer.Handler())
	defer server.Close()
	private, _ := shoptest.MerchantKey()
	config := J{
		"snapBiClientId": issued.ClientID, "snapBiClientSecret": issued.ClientSecret, "snapBiPartnerId": issued.PartnerID,
		"snapBiChannelId": "12345", "snapBiPrivateKey": private, "snapBiPublicKey": issued.PublicKey,
	}
	run := func(call J, result any) {
		t.Helper()
		input, err := json.Marshal(shoptest.With(call, J{"url": server.URL, "config": config}))
		must(t, err)
		node := exec.CommandContext(t.Context(), "node", "testdata/official_client.cjs")
		node.Env, node.Stdin, node.Stderr = []string{"NODE_PATH=" + modules}, bytes.NewReader(input), os.Stderr // and so no proxy
		output, err := node.Output()
		must(t, err)
		must(t, json.Unmarshal(output, result))
	}
	call := func(method, externalID string, body J, wantCode string) (reply acquirersim.Reply) {
		t.Helper()
		run(J{"method": method, "externalId": externalID, "body": shoptest.With(body, J{"merchantId": merchantID})}, &reply)
		if reply.Code != wantCode {
			t.Fatalf("%s: got %+v, want %s", method, reply, wantCode)
		}
		return reply
	}
	generate := func(id string) acquirersim.Reply {
		return call("createPayment", id, J{
			"partnerReferenceNo": id, "amount": acquirersim.Rupiah(25000), "validityPeriod": time.Now().Add(time.Hour).Format(time.RFC3339),
			"additionalInfo": J{"acquirer": "gopay", "items": []J{{"name": "Kopi & Teh 1/2 ☕"}}},
		}, "2004700")
	}

	if call("getAccessToken", "", J{}, "2007300").AccessToken == "" {
		t.Error("got no token")
	}
	unwanted, sold := generate("order-1"), generate("488fd30e-64d7-4236-9e7a-82d55d9efad3")
	if code, err := qris.Parse(sold.QRContent); err != nil || !code.Asks(25000) {
		t.Errorf("got the code %q, %v", sold.QRContent, err)
	}
	call("cancel", "cancel-1", J{"originalReferenceNo": unwanted.ReferenceNo, "reason": "Changed their mind"}, "2007700")
	must(t, acquirer.Pay(t.Context(), merchantID, sold.ReferenceNo))
	original := J{"originalReferenceNo": sold.ReferenceNo, "originalPartnerReferenceNo": sold.PartnerReferenceNo}
	call("refund", "refund-1", shoptest.With(original, J{"partnerRefundNo": "refund-1", "refundAmount": acquirersim.Rupiah(100), "reason": "Spilt"}), "2007800")
	if got := call("getStatus", "query-1", shoptest.With(original, J{"serviceCode": "47"}), "2005100"); got.Status != acquirersim.Refunded {
		t.Errorf("got the status %s, want %s", got.Status, acquirersim.Refunded)
	}

	notifications := acquirer.TakeNotifications()
	if len(notifications) != 3 {
		t.Fatalf("got %d notifications, want one each of the cancel, the payment and the refund", len(notifications))
	}
	altered := notifications[1]
	altered.Body = notifications[0].Body
	for _, n := range append(notifications, altered) {
		var verified bool
		run(J{"method": "verify", "notification": n}, &verified)
		if verified != (n != altered) {
			t.Errorf("verified is %t for %+v", verified, n)
		}
	}
	config["snapBiClientSecret"] = "another"
	call("getStatus", "query-2", shoptest.With(original, J{"serviceCode": "47"}), "4015100")
}

func TestTheSimulatorChecksEverySignatureAndHeader(t *testing.T) {
	acquirer, issued := start(t)
	var spoil func(*http.Request)
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		spoil(r)
		acquirer.Handler().ServeHTTP(w, r)
	}))
	defer server.Close()
	private, _ := shoptest.MerchantKey()
	key, err := snap.ParsePrivateKey(private)
	must(t, err)
	session := snap.Session{
		Client:  snap.Client{Profile: snap.Midtrans, URL: server.URL, HTTP: upstream.NewClient(time.Minute), Now: clock.System},
		Partner: snap.Partner{MerchantID: merchantID, ClientID: issued.ClientID, ClientSecret: issued.ClientSecret, PartnerID: issued.PartnerID},
	}
	fetchToken := func() (err error) {
		_, _, err = session.Client.Token(t.Context(), issued.ClientID, key)
		return err
	}
	generate := func() error {
		_, err := session.Generate(t.Context(), snap.Reference("order"), 25000, time.Now().Add(time.Hour))
		return err
	}
	spoil = func(*http.Request) {}
	session.Token, _, err = session.Client.Token(t.Context(), issued.ClientID, key)
	must(t, err)

	refused := func(err error) bool {
		return errors.Is(err, snap.ErrRefused) || errors.Is(err, snap.ErrCredentials) || errors.Is(err, snap.ErrToken)
	}
	for _, tt := range []struct {
		call    func() error
		headers []string
	}{
		{fetchToken, []string{"Content-Type", "X-Client-Key", "X-Timestamp", "X-Signature"}},
		{generate, []string{"Content-Type", "Authorization", "X-Timestamp", "X-Signature", "X-Partner-Id", "X-External-Id", "Channel-Id"}},
	} {
		for _, header := range tt.headers {
			for _, value := range []string{"", "2020-01-01T00:00:00+07:00"} {
				spoil = func(r *http.Request) { r.Header.Set(header, value) }
				if err := tt.call(); !refused(err) {
					t.Errorf("with %s: %q, got %v", header, value, err)
				}
			}
		}
	}
	spoil = func(r *http.Request) {
		body, _ := io.ReadAll(r.Body)
		r.Body = io.NopCloser(bytes.NewReader(bytes.Replace(body, []byte("25000"), []byte("25001"), 1)))
	}
	if err := generate(); !errors.Is(err, snap.ErrCredentials) {
		t.Errorf("with an altered body, got %v", err)
	}
	spoil = func(*http.Request) {}
	must(t, generate())
}
