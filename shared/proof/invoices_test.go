package proof

import (
	"fmt"
	"net/http"
	"time"

	"lunas/shared/invoices"
	"lunas/shared/payments"
	"lunas/shared/sandbox/sim"
)

func init() {
	trades = append(trades, func(w *world) trade {
		return trade{open: w.pricePoints, share: 0.1, story: w.randomBill, owes: w.invoiceEvents}
	})
	rareStates = append(rareStates, "invoice paid by three tenders", "invoice paid by a later attempt", "invoice gave points back",
		"invoice could not use money", "invoice refunded in parts")

	threeTenders := func(w *world) *bill {
		w.pricePoints()
		return &bill{
			stores: []*store{w.openStore("push", true, 10)}, member: w.addMember(100_00), account: w.openAccount(5000),
			amount: 30_000, points: 2000, balance: 3000, life: 90 * time.Second, paysAfter: []time.Duration{time.Second},
		}
	}
	flows = append(flows,
		flow{"invoice paid by three tenders", func(w *world) story { return threeTenders(w) }, "points.deducted invoice.paid"},
		flow{"invoice abandoned", func(w *world) story {
			b := threeTenders(w)
			b.paysAfter = []time.Duration{never}
			return b
		}, "points.deducted invoice.expired points.voided"},
		flow{"invoice cancelled", func(w *world) story {
			b := threeTenders(w)
			b.paysAfter, b.cancelsAfter = []time.Duration{never}, 20*time.Second
			return b
		}, "points.deducted invoice.cancelled points.voided"},
		flow{"invoice refunded", func(w *world) story {
			b := threeTenders(w)
			b.refunds = []int64{6000}
			return b
		}, "points.deducted invoice.paid refund.done refund.done points.returned refund.done"},
		flow{"invoice whose points are found by the resolver", func(w *world) story {
			b := threeTenders(w)
			b.amount, b.balance, b.paysAfter = b.points, 0, nil
			w.actor().wait(70 * time.Second) // for the day's first comparison, which would report it as unknown
			return despite{b, "as400", sim.DropReply, 0, 5 * time.Second}
		}, "points.deducted invoice.paid"},
	)
}

// pricePoints makes a hundredth of a point worth a rupiah, so that the checks need no rate.
func (w *world) pricePoints() {
	expect[object](w.actor(), http.MethodPatch, "/api/settings", object{"rupiahPerCp": 100})
}

// never is a QR that the buyer does not pay.
const never time.Duration = -1

// bill is the story of one invoice.
type bill struct {
	stores       []*store
	member       *member
	account, ref string

	amount, points, balance int64 // in rupiah; a tender of zero is not made
	life                    time.Duration
	atOnce                  bool            // its points and its balance race
	balanceLast             bool            // the balance is tendered only after the first QR
	paysAfter               []time.Duration // for each QR that the buyer asks for
	lag                     time.Duration   // until the provider tells of the money
	cancelsAfter            time.Duration   // zero for never
	refunds                 []int64         // which race

	id                                             string
	created, byPoints, byBalance, asked, cancelled replies
	refunded                                       []replies
}

func (w *world) randomBill(d dice) story {
	first := d.IntN(len(w.stores))
	b := &bill{
		stores: []*store{w.stores[first], w.stores[(first+1)%len(w.stores)]}, member: pick(d, w.members...), account: pick(d, w.accounts...),
		points: pick(d, 0, 500, 10*(1+d.Int64N(200))), balance: pick(d, 0, 1000, 1+d.Int64N(3000)),
		life: pick(d, 30*time.Second, 90*time.Second, 5*time.Minute), atOnce: d.chance(0.3), balanceLast: d.chance(0.15),
		lag: pick(d, 0, 0, d.between(0, 15*time.Second), d.between(0, 3*time.Minute)),
	}
	b.amount = max(1, b.points+b.balance+pick[int64](d, 25_000, 25_000, 25_000, 25_000, 0, -1)) // the last has room for only one tender
	inTime, late := d.between(0, expiry), d.between(2*expiry, 4*expiry)
	b.paysAfter = pick(d, [][]time.Duration{{never}, {inTime}, {inTime}, {inTime}, {late}, {never, inTime}, {inTime, inTime}}...)
	if b.amount < 25_000 {
		b.paysAfter = nil
	}
	if d.chance(0.25) {
		b.cancelsAfter = pick(d, d.between(tick, 3*time.Second), inTime+d.between(tick, 4*time.Second))
	}
	for d.chance(0.4) {
		b.refunds = append(b.refunds, 1+d.Int64N(b.amount))
	}
	return b
}

func (b *bill) enrol(w *world) {
	w.bills = append(w.bills, b)
	b.ref = fmt.Sprintf("bill-%04d", len(w.bills))
	b.refunded = make([]replies, len(b.refunds))
}

func (b *bill) path() string { return "/api/invoices/" + b.id }

func (b *bill) refundRef(nth int) string { return fmt.Sprintf("refund-%d-of-%s", nth, b.ref) }

func (b *bill) play(a *actor) {
	var scopeIDs []string
	for _, s := range b.stores {
		scopeIDs = append(scopeIDs, s.id)
	}
	b.created = a.insist(http.MethodPost, "/api/invoices", object{"amount": b.amount, "reference": b.ref, "scopeIds": scopeIDs, "expiresInSeconds": b.life.Seconds()})
	b.id = read[invoices.InvoiceView](b.created.last()).ID
	if b.id == "" {
		return
	}
	a.together(b.tender, func(a *actor) {
		if b.cancelsAfter > 0 {
			a.wait(b.cancelsAfter)
			b.cancelled = a.insist(http.MethodPost, b.path()+"/cancel", nil)
		}
	})

	var clerks []func(*actor)
	for nth, amount := range b.refunds {
		clerks = append(clerks, func(a *actor) {
			a.wait(20 * time.Second)
			b.refunded[nth] = a.insist(http.MethodPost, "/api/refunds", object{"invoiceId": b.id, "amount": amount, "method": "cash", "reference": b.refundRef(nth)})
		})
	}
	a.together(clerks...)
}

func (b *bill) tender(a *actor) {
	switch {
	case b.balanceLast:
		b.tenderPoints(a)
	case b.atOnce:
		a.together(b.tenderPoints, b.tenderBalance)
	default:
		b.tenderPoints(a)
		b.tenderBalance(a)
	}
	const untilItExpires = expiry + 2*maxSkew + time.Second
	var codes []func(*actor)
	for nth, after := range b.paysAfter {
		codes = append(codes, func(a *actor) {
			a.wait(time.Duration(nth) * untilItExpires)
			b.scan(a, after)
		})
	}
	a.together(append(codes, func(a *actor) {
		if b.balanceLast {
			a.wait(untilItExpires - time.Second)
			b.tenderBalance(a)
		}
	})...)
}

func (b *bill) tenderPoints(a *actor) {
	if b.points > 0 {
		b.byPoints = a.insist(http.MethodPost, b.path()+"/tenders", object{"type": "points", "memberId": b.member.id, "cp": asCP(b.points), "reference": "points"})
	}
}

func (b *bill) tenderBalance(a *actor) {
	if b.balance > 0 {
		b.byBalance = a.insist(http.MethodPost, b.path()+"/tenders", object{"type": "wallet", "accountId": b.account, "amount": b.balance, "reference": "balance"})
	}
}

// scan is the buyer, who has no key, asking for a QR and perhaps paying it.
func (b *bill) scan(a *actor, paysAfter time.Duration) {
	buyer := *a
	buyer.key = ""
	told := buyer.insist(http.MethodPost, "/i/"+b.id+"/qris", nil)
	b.asked = append(b.asked, told...)
	shown := read[invoices.Bill](told.last()).Payment
	if shown == nil || shown.QRString == nil || paysAfter == never {
		return
	}
	attempt := stored[payments.Payment](a.w.table.memory, "payment#"+shown.ID)[0] // whose QR says which store it pays
	a.wait(paysAfter)
	a.w.store(attempt.ScopeID).receive(a, *shown.TotalAmount, shown.ID, b.lag, succeeds)
}
