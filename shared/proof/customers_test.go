package proof

import (
	"errors"
	"fmt"
	"net/http"
	"slices"
	"strings"
	"time"

	"lunas/shared/orders"
	"lunas/shared/sandbox/numbersim"
	"lunas/shared/wallet"
)

func (w *world) openAccount(opening int64) string {
	id := fmt.Sprint("customer-", len(w.accounts))
	expect[object](w.actor(), http.MethodPost, "/api/accounts", object{"id": id})
	w.accounts = append(w.accounts, id)
	gift := &adjustment{account: id, amount: opening}
	gift.enrol(w)
	gift.play(w.actor())
	return id
}

// adjustment is the story of an admin's correction.
type adjustment struct {
	account, ref string
	amount       int64
	replies      replies
}

func (c *adjustment) enrol(w *world) {
	w.gifts = append(w.gifts, c)
	c.ref = fmt.Sprintf("adjustment-%04d", len(w.gifts))
}

func (c *adjustment) play(a *actor) {
	c.replies = a.insist(http.MethodPost, "/api/accounts/"+c.account+"/adjustments", object{"amount": c.amount, "reference": c.ref, "reason": "goodwill"})
}

// hold is the story of money set aside for the merchant's own goods. Its capture, release and expiry may race.
type hold struct {
	account, ref     string
	amount, captures int64
	life             time.Duration
	refundedBy       string // a method, or empty

	capturesAfter, releasesAfter time.Duration // zero for never

	placed, captured, released replies
}

func (w *world) randomHold(d dice) *hold {
	h := &hold{account: pick(d, w.accounts...), amount: 1000 + d.Int64N(20_000), life: pick(d, 10*time.Second, time.Minute, 5*time.Minute)}
	h.captures = pick(d, h.amount, 1+d.Int64N(h.amount))
	h.refundedBy = pick(d, "", "", "", "", "wallet", "cash")
	moment := pick(d, d.between(tick, 30*time.Second), h.life)
	h.capturesAfter, h.releasesAfter = pick(d, moment, moment, 0), pick(d, moment, 0)
	return h
}

// holdAll has a customer set aside all that they have, for two minutes.
func (a *actor) holdAll(account string) {
	available := read[wallet.AccountView](a.send(http.MethodGet, "/api/accounts/"+account, nil)).Available
	if available > 0 {
		h := &hold{account: account, amount: available, life: 2 * time.Minute}
		a.w.mu.Lock()
		h.enrol(a.w)
		a.w.mu.Unlock()
		h.play(a)
	}
}

func (h *hold) enrol(w *world) {
	w.holds = append(w.holds, h)
	h.ref = fmt.Sprintf("goods-%04d", len(w.holds))
}

func (h *hold) play(a *actor) {
	h.placed = a.insist(http.MethodPost, "/api/holds", object{"accountId": h.account, "amount": h.amount, "reference": h.ref, "expiresInSeconds": h.life.Seconds()})
	id := read[wallet.HoldView](h.placed.last()).ID
	settle := func(after time.Duration, verb string, body any, told *replies) func(*actor) {
		return func(a *actor) {
			if id != "" && after > 0 {
				a.wait(after)
				*told = a.insist(http.MethodPost, "/api/holds/"+id+"/"+verb, body)
			}
		}
	}
	a.together(settle(h.capturesAfter, "capture", object{"amount": h.captures}, &h.captured), settle(h.releasesAfter, "release", nil, &h.released))
	if h.refundedBy != "" && h.captured.any(reply.ok) && h.captures >= 100 {
		a.refundThrice("holdId", id, h.captures, handRefund{ref: h.ref, method: h.refundedBy, account: h.account})
	}
}

// rental is the story of one order.
type rental struct {
	account, ref, service string

	smsAfter, cancelsAfter time.Duration // from seeing the number; zero for never
	completes              bool          // or the customer closes the browser
	looks                  int           // each of which may have the provider asked

	created, told replies // the latter to reads, cancels and completions
}

func (w *world) randomRental(d dice) *rental {
	r := &rental{account: pick(d, w.accounts...), service: pick(d, "wa", "wa", "ig"), completes: d.chance(0.7), looks: d.IntN(7)}
	canCancel, deadline := 2*time.Minute+d.between(-4*time.Second, 10*time.Second), 18*time.Minute+d.between(-10*time.Second, 10*time.Second)
	r.smsAfter = pick(d, 0, 0, d.between(tick, time.Minute), d.between(tick, time.Minute), canCancel+d.between(-time.Second, time.Second), deadline)
	r.cancelsAfter = pick(d, 0, canCancel)
	return r
}

func (r *rental) enrol(w *world) {
	w.rentals = append(w.rentals, r)
	r.ref = fmt.Sprintf("rental-%04d", len(w.rentals))
}

// code is what the SMS for this customer says.
func (r *rental) code() string { return "77" + strings.TrimPrefix(r.ref, "rental-") }

func (r *rental) play(a *actor) {
	r.created = a.insist(http.MethodPost, "/api/orders", object{"accountId": r.account, "service": r.service, "country": 6, "reference": r.ref})
	order := read[orders.OrderView](r.created.last())
	path := "/api/orders/" + order.ID
	for looks := 0; order.IsPreparing && looks < a.patience; looks++ {
		a.wait(20 * time.Second)
		if r.told = append(r.told, a.send(http.MethodGet, path, nil)); r.told.last().ok() {
			order = read[orders.OrderView](r.told.last())
		}
	}
	if order.Phone == nil || order.IsPreparing {
		return
	}
	var seen, cancelled, completed replies
	a.together(func(a *actor) {
		seen = a.watch(path, r.looks, 3*time.Minute)
	}, func(a *actor) {
		if r.cancelsAfter > 0 {
			a.wait(r.cancelsAfter)
			cancelled = a.insist(http.MethodPost, path+"/cancel", nil)
		}
	}, func(a *actor) {
		if r.smsAfter == 0 {
			return
		}
		a.wait(r.smsAfter)
		err := a.w.outside.numbers.Deliver(a.w.ctx, *order.Phone, r.code(), "Your code is "+r.code())
		if a.did("an SMS for %s is sent to %s: %v", r.ref, *order.Phone, err); !errors.Is(err, numbersim.ErrNotRented) {
			a.w.must(err)
		}
		if r.completes {
			a.wait(a.between(0, 10*time.Second))
			completed = a.insist(http.MethodPost, path+"/complete", nil)
		}
	})
	r.told = slices.Concat(r.told, seen, cancelled, completed)
}

const strayCode = "990000"

// straySMS was meant for whoever had a number before. The provider charges for it all the same.
// It comes to a number that no order owns, if there is one, since there it does most harm.
type straySMS struct{}

func (straySMS) enrol(*world) {}

func (straySMS) play(a *actor) {
	sold, err := a.w.outside.numbers.Activations(a.w.ctx)
	a.w.must(err)
	for _, number := range sold {
		if number.State == numbersim.Waiting && !a.w.owned(number) {
			a.did("a stray SMS comes to activation %d", number.ID)
			a.w.must(a.w.outside.numbers.Deliver(a.w.ctx, number.Phone, strayCode, "Your code is "+strayCode))
			return
		}
	}
}

func (w *world) owned(number numbersim.Activation) bool {
	return len(w.table.under(fmt.Sprint("activation#", number.ID))) > 0
}

// ruleOnOrders is an admin who releases the orders that are in doubt because the provider has charged for a number that
// no order owns. Lunas cannot know whose it was, and must wait for a person (O2). Any other order must end by itself.
func (a *actor) ruleOnOrders() {
	sold, err := a.w.outside.numbers.Activations(a.w.ctx)
	a.w.must(err)
	sold = slices.DeleteFunc(sold, func(n numbersim.Activation) bool { return n.State != numbersim.Finished || a.w.owned(n) })
	if len(sold) == 0 {
		return
	}
	for _, o := range stored[order](a.w.table.memory, "order#") {
		blamed := func(n numbersim.Activation) bool { return strings.Contains(o.Doubt, fmt.Sprint(n.ID)) }
		if o.State == "PURCHASING" && slices.ContainsFunc(sold, blamed) {
			a.insist(http.MethodPost, "/api/orders/"+o.ID+"/settle", object{"outcome": "release", "reason": "the store bears the cost"})
		}
	}
}
