package proof

import (
	"fmt"
	"net/http"
	"slices"
	"sync"
	"time"

	"lunas/shared/matching/transaction"
	"lunas/shared/platform/httpapi"
	"lunas/shared/sandbox/feedsim"
	"lunas/shared/scopes"
)

// Short windows let many payments live and end in one world.
const (
	expiry    = 60 * time.Second
	storeSkew = 20 * time.Second
)

type store struct {
	id, provider, merchantID, accountID string
	// rests is false where totals are issued again as soon as their quarantine ends.
	rests bool

	mu       sync.Mutex
	payments []string // ids that the merchant has been told
	sales    []*sale
}

func (w *world) openStore(provider string, rests bool, pollSeconds int) *store {
	s := &store{provider: provider, merchantID: fmt.Sprint(1001 + len(w.stores)), rests: rests}
	settings := object{"expirySeconds": expiry.Seconds(), "clockSkewSeconds": storeSkew.Seconds(), "pollSeconds": pollSeconds}
	if !rests {
		settings["reuseAfterSeconds"] = 0
	}
	acquirer := provider
	if provider == scopes.Push {
		acquirer = "dana" // whose app notifies
	}
	request := object{"provider": provider, "merchantId": s.merchantID, "staticQris": feedsim.Sticker(acquirer, s.merchantID, "TOKO", "JAKARTA"), "settings": settings}
	if provider != scopes.Push {
		request["credentials"] = object{"token": "simulation"}
	}
	if provider == "shopee" {
		s.accountID = "77"
		request["accountId"] = s.accountID
	}
	s.id = expect[scopes.ScopeView](w.actor(), http.MethodPost, "/api/scopes", request).ID
	w.stores = append(w.stores, s)
	return s
}

func (w *world) store(id string) *store {
	return w.stores[slices.IndexFunc(w.stores, func(s *store) bool { return s.id == id })]
}

// sale is money that really came to a store, or that failed to.
type sale struct {
	id       string
	amount   int64
	at       time.Time
	status   string // in the end: success, failed or refunded
	fee      *int64 // in sen, if the provider reports one
	refunded int64  // at the provider
	// backByInvoice is what a refund of its invoice paid back in cash.
	backByInvoice int64
	// knownAt is from when Lunas could know that it had succeeded.
	knownAt time.Time
	// meantFor is the payment whose QR the buyer scanned, or empty for a walk-in.
	meantFor string
}

// receive has money come to the store. Its provider lists it, or its phone pushes it until Lunas has taken it.
func (s *store) receive(a *actor, amount int64, meantFor string, lag time.Duration, statuses []string) *sale {
	paid := &sale{id: fmt.Sprint(1e17 + a.Int64N(8e17)), amount: amount, at: now().Truncate(time.Second), meantFor: meantFor, status: statuses[len(statuses)-1]}
	if paid.status == "refunded" {
		paid.refunded = amount
	}
	if s.provider == "gopay" {
		paid.fee = new(amount * 7 / 10)
	}
	s.mu.Lock()
	s.sales = append(s.sales, paid)
	s.mu.Unlock()
	phone := *a
	phone.patience = tireless
	for _, status := range statuses {
		a.wait(lag)
		a.did("%s tells of sale %s, Rp%d at %s for %s: %s", s.provider, paid.id, amount, paid.at.Format(time.TimeOnly), meantFor, status)
		if s.provider == scopes.Push {
			row := object{"id": paid.id, "amount": amount, "time": paid.at, "status": status}
			phone.insist(http.MethodPost, "/api/scopes/"+s.id+"/transactions", object{"transactions": []object{row}})
		} else {
			s.list(a, paid, status)
		}
		if status == "success" {
			paid.knownAt = now()
		}
		lag = a.between(2*maxSkew, 40*time.Second) // any sooner, and the instances' clocks could not put the two in order
	}
	return paid
}

// list has the store's feed show a sale.
func (s *store) list(a *actor, paid *sale, status string) {
	row := feedsim.Sale{Provider: s.provider, AccountID: s.accountID, MerchantID: s.merchantID, ID: paid.id, Amount: paid.amount, Time: paid.at, Status: status, Fee: paid.fee}
	if status == "PARTIAL_REFUND" {
		row.Refunded = paid.refunded
	}
	_, err := a.w.outside.feeds.Add(a.w.ctx, row)
	a.w.must(err)
}

// find is a person who looks for a sale's transaction, for as long as they have patience.
func (s *store) find(a *actor, paid *sale) transaction.TransactionView {
	for range a.patience {
		a.wait(30 * time.Second)
		listed := a.send(http.MethodGet, fmt.Sprintf("/api/transactions?scopeId=%s&amount=%d", s.id, paid.amount), nil)
		for _, row := range read[httpapi.Page[transaction.TransactionView]](listed).Items {
			if row.ProviderID != nil && *row.ProviderID == paid.id {
				return row
			}
		}
	}
	return transaction.TransactionView{}
}

// notify has a second source tell of a sale, with no id: the notification of the merchant's app.
func (s *store) notify(a *actor, amount int64, at time.Time) {
	a.patience = tireless
	a.insist(http.MethodPost, "/api/scopes/"+s.id+"/notifications", object{
		"app": "id.dana", "title": "Pembayaran Masuk", "text": fmt.Sprintf("Rp%d.%03d diterima DANA Bisnis.", amount/1000, amount%1000), "time": at,
	})
}

// keepHeartbeat has a push store's phone send heartbeats from now on. In bad weather it may fall silent for minutes.
func (w *world) keepHeartbeat(s *store) {
	phone, path := w.actor(), "/api/scopes/"+s.id+"/heartbeat"
	expect[object](phone, http.MethodPost, path, nil)
	w.spawn(w.dice, func(d dice) {
		for d.sleep(w.ctx, 40*time.Second) {
			if phone.send(http.MethodPost, path, nil); w.faults.strikes(d, "phone falls silent", 1) {
				d.sleep(w.ctx, d.between(time.Minute, 8*time.Minute))
			}
		}
	})
}
