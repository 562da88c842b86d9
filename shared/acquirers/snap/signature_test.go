package snap

import (
	"strings"
	"testing"
	"time"
)

func TestSymmetricSignaturesMatchOthersVectors(t *testing.T) {
	type note struct {
		Note string `json:"note"`
	}
	ampersand, err := minified(struct {
		Reference string `json:"partnerReferenceNo"`
		Amount    money  `json:"amount"`
		Info      note   `json:"additionalInfo"`
	}{"1001", rupiah(25000), note{"Kopi & Teh 1/2"}})
	if err != nil {
		t.Fatal(err)
	}
	for _, tt := range []struct{ from, secret, token, body, timestamp, want string }{
		{
			"Midtrans/SNAP-BI-Signature-Demo", "myclientsecret", "myaccesstoken",
			`{"partnerReferenceNo":"2020102900000000000001","amount":{"value":"12345678.00","currency":"IDR"},"feeAmount":{"value":"12345678.00","currency":"IDR"},` +
				`"merchantId":"00007100010926","terminalId":"213141251124","validityPeriod":"2009-07-03T12:08:56-07:00"}`,
			"2024-03-05T10:37:16.196Z", "wmzT7yjg1SxxCsxNsFgCR9SYXiZGGbceF6fV8xe97sAMHxZ+7OEBMIBmvb6Sj6GcksGp3iv77DiomgSbcST3XQ==",
		},
		{
			"midtrans-client and OpenSSL", "test-secret", "test-token", string(ampersand),
			timestamp(time.Date(2026, 10, 1, 3, 0, 0, 0, time.UTC)), "yJW7Yz7PFqVuf37NS5Bow4rtRr30m95gXpb7ojhqt6g4YeXTUGForUHOeM0bbUF9lcJ2YuE49vdkEFupIpIkXQ==",
		},
	} {
		if got := symmetricSignature(tt.secret, generate.path, tt.token, []byte(tt.body), tt.timestamp); got != tt.want {
			t.Errorf("%s: got %s, want %s", tt.from, got, tt.want)
		}
	}
}

// The key and the notification are published in Midtrans/SNAP-BI-Signature-Demo.
const publishedKey = `-----BEGIN PUBLIC KEY-----
MIIBIjANBgkqhkiG9w0BAQEFAAOCAQ8AMIIBCgKCAQEAlWbtlh3eM+bW3n5AFj42
wddC4L7tQqbLiCFbTv8K67yng9iwK5mEn+UMXiRhvB2JVWFafCPPxFamsiVG3Mjn
eGjC0BYgmpmw4qXnAnyO3nCdCuPtmZ3ljhKvSTPdWZxrcLi1Xa9V/+Pzb8hrjb5i
wMn6SZFNeMmZYgFKiSeueo6TPln2PoTqXCzs1HtsM8eUVe8GAsjJe/3dYl992nyX
OpG21GgNu8o5T3WOptPg6GdDTWkTWUu483yRbVVy04Pz4L8DDZTDv+WcsAViDn1r
A/jB1Auj/UGKx2ovGcBH/a/hor5TbABbODU6cPTHT54K3sSZtvZNV4eFDB1f/4wd
fwIDAQAB
-----END PUBLIC KEY-----`

var publishedNotification = Signed{
	Timestamp: "2024-05-02T14:43:08+07:00",
	Signature: "RoJnP2tH/YiOhHM/lMVBMSAuzRmS8VrWdIy04Qqyb56daV7oWFMFoMMzqnjQ+q0MIUalYgU094GWQnCx2c29xb1kkqHhv2+iJ9xl6NjGmFGYqyvcKvUDAV83Y1Mw9JnsEcjcupdGw9/MRv/mm2GMrQ+BCZGfc4a46JDyPZbcY294vDGqs5rFBN6iYer5ro4cAQGo9hET2G82Y+j50vCyO/79GFE4vB1rvtu6PK2Bxi+vTYV8k7P7PS8tOPWM2O+kjiVWjwvLR99Botou+a8sxlQqZaihfWMKcByzV+Lgkr9cptpjys+1NIRWT1ad/sJBSLHyldzC3q2oRn5z5oZmyg==",
	Body: []byte(`{"originalPartnerReferenceNo":"GP24043015193402809","originalReferenceNo":"A120240430081940S9vu8gSjaRID","merchantId":"G099333790",` +
		`"amount":{"value":"102800.00","currency":"IDR"},"latestTransactionStatus":"00","transactionStatusDesc":"SUCCESS","additionalInfo":{"refundHistory":[]}}`),
}

func TestMidtranssPublishedNotificationIsVerifiedAndRead(t *testing.T) {
	lines := strings.Split(publishedKey, "\n")
	for _, pasted := range []string{publishedKey, strings.Join(lines, "\r\n"), strings.Join(lines, `\n`), strings.Join(lines[1:len(lines)-1], "")} {
		key, err := ParsePublicKey(pasted)
		if err != nil {
			t.Fatalf("%q: %v", pasted, err)
		}
		if !publishedNotification.By(key, "/v1.0/debit/notify") || publishedNotification.By(key, "/v1.0/qr/notify") {
			t.Error("the signature should hold for its own path, and for no other")
		}
	}
	got, err := Midtrans.ReadNotification(publishedNotification.Body)
	if err != nil || got.Status != Paid || got.Amount != 102800 || got.References != (References{"GP24043015193402809", "A120240430081940S9vu8gSjaRID"}) {
		t.Errorf("got %+v, %v", got, err)
	}
}
