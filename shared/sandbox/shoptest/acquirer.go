package shoptest

import (
	"fmt"
	"sync"

	"lunas/shared/acquirers/snap"
	"lunas/shared/sandbox/acquirersim"
	"lunas/shared/sandbox/sandboxtest"
	"lunas/shared/scopes"
)

// MerchantKey is one key pair for all of a test binary's stores, since making one is slow.
var MerchantKey = sync.OnceValues(func() (private, public string) {
	key, err := snap.NewKey()
	if err != nil {
		panic(err)
	}
	return snap.PrivatePEM(key), snap.PublicPEM(&key.PublicKey)
})

// OpenAtAcquirer registers a new store at the simulated acquirer, and returns its credentials too.
func OpenAtAcquirer(l *sandboxtest.Lunas) (Shop, J) {
	l.T.Helper()
	merchantID := fmt.Sprint("G", 5_100_000+serial.Add(1))
	private, public := MerchantKey()
	// The acquirer needs the store's address, so the store comes first, with credentials that are yet to be issued.
	unissued := J{"clientId": "none", "clientSecret": "none", "partnerId": "none", "privateKey": private}
	id := l.Post("/api/scopes", J{"provider": "snap", "acquirer": "midtrans", "merchantId": merchantID, "credentials": unissued}).Want(201).Text("id")
	var credentials J
	l.Post("/sandbox/acquirer/merchants", acquirersim.Merchant{MerchantID: merchantID, PublicKey: public, NotificationURL: l.URL + scopes.NotificationPath(id)}).
		Want(200).Into(&credentials)
	s := Shop{l, id, "snap", merchantID}
	s.Change(J{"credentials": credentials}).Has(J{"feed.state": "ok"})
	l.Drain()
	return s, credentials
}
