package web_test

import (
	"encoding/json"
	"regexp"
	"testing"

	"lunas/shared/sandbox/sandboxtest"
)

func TestALinkOpensAnOperationWhoseExampleRuns(t *testing.T) {
	t.Parallel()
	l := sandboxtest.Start(t, sandboxtest.Options{})
	b := newTab(t).open(l.URL + "/docs?lang=en#create-payment")
	b.sees("curl -X POST '"+l.URL+"/api/payments'", "HTTP 201", "NO_FREE_AMOUNT", "The price, in rupiah.")
	l.Post("/api/payments", json.RawMessage(regexp.MustCompile(`(?s)-d '(.*?)'`).FindStringSubmatch(b.text())[1])).Want(201)

	b.untilTrue(`location.hash = "#get-payment"`)
	b.sees("curl '" + l.URL + "/api/payments/pay_")
}
