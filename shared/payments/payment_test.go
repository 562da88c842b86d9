package payments_test

import (
	"bytes"
	"image/png"
	"strings"
	"testing"
	"time"

	"lunas/shared/platform/awstest"
	"lunas/shared/qris"
	"lunas/shared/sandbox/sandboxtest"
	"lunas/shared/sandbox/shoptest"
)

func takeAPayment(t *testing.T, s shoptest.Shop) {
	p := s.Charge(25_000, J{"metadata": J{"cart": 9007199254740993}}).WantTotal(25_001)
	shown := p.Is("PENDING").Has(J{"uniqueOffset": 1, "paidAt": nil, "scope.provider": s.Provider, "metadata.cart": 9007199254740993})
	if _, err := qris.Parse(shown.Text("qrString")); err != nil || !strings.Contains(shown.Text("qrString"), "540525001") {
		t.Fatalf("the QR %s is not for 25001: %v", shown.Text("qrString"), err)
	}
	s.Tick()
	p.Is("PENDING")

	p.Pay()
	s.Tick()
	s.Tick()
	paid := p.Is("PAID").Has(J{"paidAmount": 25_001, "qrString": nil, "qrUrl": nil})
	s.Rows("").Has(J{"items.#": 1, "items.0.outcome": "settled", "items.0.paymentId": p.ID, "items.0.id": paid.Text("transactionId")})
	s.WantEvents("payment.paid", 1)
}

func TestAPaymentIsPaidOnce(t *testing.T) { shoptest.OnEachProvider(t, takeAPayment) }

func TestAPaymentIsPaidOnceOnAWSEngines(t *testing.T) {
	l := sandboxtest.Start(t, sandboxtest.Options{AWSEndpoint: awstest.Endpoint(t), AWSName: awstest.Name(t)})
	for _, provider := range shoptest.PolledProviders {
		takeAPayment(t, shoptest.Open(l, provider))
	}
}

func TestAReferenceMakesOnePayment(t *testing.T) {
	t.Parallel()
	s := shoptest.Open(shoptest.Start(t), "gopay")
	order := J{"reference": "INV/1 é", "metadata": J{"a": 1, "b": 2}}
	created := 0
	replies := sandboxtest.AtOnce(12, func(int) sandboxtest.Response { return s.Ask(5000, order) })
	for _, reply := range replies {
		reply.Has(J{"id": replies[0].Text("id"), "totalAmount": 5001})
		if reply.Status == 201 {
			created++
		} else if reply.Want(200).Header.Get("Idempotent-Replayed") != "true" {
			t.Error("a repeat is not marked as one")
		}
	}
	if created != 1 {
		t.Errorf("%d requests created the payment", created)
	}

	s.Post("/api/payments", `{"metadata": {"b": 2, "a": 1}, "reference": "INV/1 é", "amount": 5000, "scopeId": "`+s.ID+`"}`).Want(200)
	s.Ask(5001, order).WantError(422, "REFERENCE_REUSED")
	s.After(40 * 24 * time.Hour)
	s.Ask(5000, order).Want(200).Has(J{"status": "EXPIRED"})
	shoptest.Open(s.Lunas, "shopee").Ask(7000, order).Want(201)

	s.Get("/api/payments?reference=INV%2F1+%C3%A9").Has(J{"items.#": 2})
	s.Get("/api/payments?reference=INV%2F1+%C3%A9&status=EXPIRED").Has(J{"items.#": 1, "items.0.scopeId": s.ID})
	s.Get("/api/payments?reference=other").Has(J{"items.#": 0})
}

func TestABadPaymentIsRefusedByItsField(t *testing.T) {
	t.Parallel()
	s := shoptest.Open(shoptest.Start(t), "gopay")
	for name, tt := range map[string]struct {
		field string
		value any
	}{
		"zero":             {"amount", 0},
		"a fraction":       {"amount", 10.5},
		"text":             {"amount", "5000"},
		"no total is left": {"amount", 10_000_000},
		"huge":             {"amount", 1e30},
		"empty reference":  {"reference", ""},
		"long reference":   {"reference", strings.Repeat("r", 129)},
		"too brief":        {"expiresInSeconds", 29},
		"too long":         {"expiresInSeconds", 86_401},
		"a script":         {"returnUrl", "javascript:alert(1)"},
		"no host":          {"returnUrl", "https:///x"},
		"much metadata":    {"metadata", J{"a": strings.Repeat("x", 5000)}},
		"a misspelling":    {"ammount", 5},
	} {
		refusal := s.Ask(5000, J{tt.field: tt.value}).WantError(422, "INVALID")
		if !strings.Contains(refusal.Text("message"), tt.field) {
			t.Errorf("%s: %q does not name %s", name, refusal.Text("message"), tt.field)
		}
	}
	s.Ask(5000, J{"scopeId": "scp_none"}).WantError(404, "NOT_FOUND")
	s.Get("/api/payments").Has(J{"items.#": 0})
	s.Charge(9_999_999).WantTotal(10_000_000)
}

func TestCancelNeverOverwritesPaid(t *testing.T) {
	t.Parallel()
	s := shoptest.Open(shoptest.Start(t), "gopay")
	cancelled := 0
	for i := range int64(15) {
		p := s.Charge(10_000 + 1000*i)
		p.Pay()
		replies := sandboxtest.AtOnce(2, func(i int) sandboxtest.Response {
			if i == 0 {
				return s.Post("/sandbox/tick", nil)
			}
			return p.Cancel()
		})
		s.Tick()
		if replies[1].Status == 200 {
			cancelled++
			p.Is("CANCELLED")
			continue
		}
		replies[1].WantError(409, "ALREADY_PAID")
		p.Is("PAID")
	}
	s.Rows("outcome=late").Has(J{"items.#": cancelled})
	s.WantEvents("payment.cancelled", cancelled)
	s.WantEvents("payment.paid", 15-cancelled)

	paid := s.Charge(3000)
	paid.Pay()
	s.Tick()
	paid.Cancel().WantError(409, "ALREADY_PAID")
	paid.Is("PAID")
}

func TestTheBuyerSeesTheQROnlyWhileItMayBePaid(t *testing.T) {
	t.Parallel()
	s := shoptest.Open(shoptest.Start(t), "gopay")
	p := s.Charge(8000, J{"metadata": J{"cost": "confidential"}, "reference": "confidential"})
	buyer := s.As("")
	p.Is("PENDING").Has(J{"qrUrl": s.URL + "/pay/" + p.ID + "/qr.png"})
	if _, err := png.Decode(bytes.NewReader(buyer.Get("/pay/" + p.ID + "/qr.png").Want(200).Body)); err != nil {
		t.Error(err)
	}
	status := buyer.Get("/pay/" + p.ID + "/status").Has(J{"totalAmount": 8001, "merchantName": "TOKO UJI"})
	if bytes.Contains(status.Body, []byte("confidential")) {
		t.Errorf("the buyer sees %s", status.Body)
	}

	s.After(300 * time.Second)
	p.Is("PENDING").Has(J{"qrString": nil, "qrUrl": nil})
	buyer.Get("/pay/"+p.ID+"/qr.png").WantError(404, "NOT_FOUND")
}

func TestPaymentsAreListedNewestFirstByDayAndAsASpreadsheet(t *testing.T) {
	t.Parallel()
	s := shoptest.Open(shoptest.Start(t), "push")
	s.Advance(14*time.Hour - time.Second) // 23:59:59 in Jakarta
	friday := s.Charge(1000, J{"description": `=HYPERLINK("http://x")`, "reference": "a,b"})
	s.Advance(time.Second)
	saturday := s.Charge(2000)
	saturday.Cancel().Want(200)

	first := s.Get("/api/payments?limit=1").Has(J{"items.0.id": saturday.ID})
	s.Get("/api/payments?limit=1&cursor=" + first.Text("nextCursor")).Has(J{"items.0.id": friday.ID, "nextCursor": nil})
	s.Get("/api/payments?to=2026-03-13").Has(J{"items.#": 1, "items.0.id": friday.ID})
	s.Get("/api/payments?from=2026-03-14&scopeId=" + s.ID).Has(J{"items.#": 1, "items.0.id": saturday.ID})
	for _, query := range []string{"from=13/03/2026", "from=2026-03-14&to=2026-03-13", "cursor=%25", "limit=201", "status=paid"} {
		s.Get("/api/payments?"+query).WantError(422, "INVALID")
	}

	want := "id,scopeId,reference,status,requestedAmount,uniqueOffset,totalAmount,createdAt,expiresAt,paidAt,paidAmount,transactionId,description,metadata,keyId,outlet,cashier,refundedAmount\n" +
		friday.ID + "," + s.ID + `,"a,b",PENDING,1000,1,1001,2026-03-13T23:59:59+07:00,2026-03-14T00:04:59+07:00,,,,"'=HYPERLINK(""http://x"")",,` + s.Get("/api/keys").Text("items.0.id") + ",,,0\n"
	if got := string(s.Get("/api/payments?status=PENDING&format=csv").Want(200).Body); got != want {
		t.Errorf("got\n%swant\n%s", got, want)
	}
}

func TestWhatIsStoredIsWhatWasValidated(t *testing.T) {
	t.Parallel()
	s := shoptest.Open(shoptest.Start(t), "gopay")
	s.Post("/api/payments", `{"scopeId": "`+s.ID+`", "reference": "a", "amount": 1000, "AMOUNT": -5000}`).WantError(422, "INVALID")
	s.Post("/api/payments", `{"scopeId": "`+s.ID+`", "reference": "a", "amount": 1000.0}`).Has(J{"message": "amount: expected a whole number in plain digits"})
	s.Patch("/api/scopes/"+s.ID, `{"settings": {"pollSeconds": 0}, "settings": {}}`).WantError(400, "INVALID")
}

func TestPaymentsAreListedByTheDayPaid(t *testing.T) {
	t.Parallel()
	s := shoptest.Open(shoptest.Start(t), "push")
	s.Advance(14*time.Hour - time.Second) // 23:59:59 in Jakarta
	friday, overnight := s.Charge(1000), s.Charge(2000)
	s.Charge(3000)
	s.Push(J{"id": "a", "amount": friday.Total})
	s.Advance(time.Second)
	s.Push(J{"id": "b", "amount": overnight.Total})

	s.Get("/api/payments?by=paid&to=2026-03-13").Has(J{"items.#": 1, "items.0.id": friday.ID})
	s.Get("/api/payments?by=paid&from=2026-03-14&status=PAID&scopeId=" + s.ID).Has(J{"items.#": 1, "items.0.id": overnight.ID})
	s.Get("/api/payments?by=paid&scopeId=scp_demo").Has(J{"items.#": 0})
	s.Get("/api/payments?by=paid&status=PENDING").WantError(422, "INVALID")
}
