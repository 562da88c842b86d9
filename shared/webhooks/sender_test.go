package webhooks

import (
	"net/http"
	"testing"
	"time"

	"lunas/shared/platform/egress"
)

func TestNoProxyStandsBetweenTheGuardAndTheEndpoint(t *testing.T) {
	if newSender(egress.Guard{}, time.Second).client.Transport.(*http.Transport).Proxy != nil {
		t.Error("the client would take a proxy from the environment")
	}
}
