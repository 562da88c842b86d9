package proof

import (
	"fmt"
	"time"

	"lunas/shared/inbox"
	"lunas/shared/payments"
	"lunas/shared/scopes"
)

const day = 24 * time.Hour

// town is shops, buyers and sources as messy as real ones, with the truth about them.
type town struct {
	access
	shops     []*shop
	byPayment map[string]*shopOrder
	// monies has each under its provider's id, and under the name by which the phone calls its payer.
	monies map[string]*money
	habits habits
}

// access is how a town's people reach Lunas. Each step is repeated until it has an answer.
type access interface {
	now() time.Time
	// after does something later, with dice of its own.
	after(d dice, span time.Duration, do func(dice))

	// order returns a payment without a total if the shop could not take it.
	order(d dice, at *shop, price int64, reference string) payments.PaymentView
	// report has a source tell of money.
	report(d dice, m *money, r *telling)
	// importStatement takes a file at a shop, whose ever it is. Only a named one says whose.
	importStatement(d dice, at *shop, lines []statementLine, named bool)
	resolve(d dice, transactionID string, request inbox.ResolveRequest)
	reopen(d dice, transactionID string)
	stored() *memory
}

type shop struct {
	*store
	// expiry and skew are its settings.
	expiry, skew time.Duration
	prices       []int64 // each as likely as the next
	orders       []*shopOrder
	monies       []*money
}

func (s *shop) polled() bool { return s.provider != scopes.Push }

type shopOrder struct {
	id           string
	price, total int64
	at           time.Time
	applied      []string // the transactions that a clerk has tried to pay it with
}

// habits are the shares of orders at which each thing happens. The rest are paid once, exactly and in time.
type habits struct {
	abandoned, late, twice, mistyped float64
	// savedQR is paying the same QR once more, up to a day and a half later.
	savedQR float64
	// walkIns are how many buyers pay at the sticker, for each order.
	walkIns float64
	// trouble is the share of reports that are late by hours, and half of it each are dropped, repeated, mislabelled, pending or reversed.
	trouble float64
}

// money is one attempt to pay, as it really was.
type money struct {
	id, payer string
	shop      *shop
	amount    int64
	at        time.Time
	meantFor  *shopOrder // nil for a walk-in

	// course is how its status changes at the provider.
	course  []change
	reports []*telling
}

type change struct {
	at     time.Time
	status string
}

func (c change) String() string { return c.status + " from " + c.at.Format(time.Stamp) }

// The statuses. A source that mislabels a row gives it one that Lunas does not know.
const (
	success    = "success"
	pending    = "pending"
	failed     = "failed"
	mislabeled = "mislabelled"
)

func (m *money) statusAt(moment time.Time) (status string) {
	for _, c := range m.course {
		if !c.at.After(moment) {
			status = c.status
		}
	}
	return status
}

// real reports whether the money came, and stayed.
func (m *money) real() bool { return m.course[len(m.course)-1].status == success }

func newTown(through access, with habits) *town {
	return &town{access: through, habits: with, byPayment: map[string]*shopOrder{}, monies: map[string]*money{}}
}

// trade has so many orders come to a shop within a span, which begins after a time.
func (t *town) trade(d dice, s *shop, orders int, from, span time.Duration) {
	for range orders {
		t.after(d, from+d.between(0, span), func(d dice) { t.buy(d, s) })
		if d.chance(t.habits.walkIns) {
			t.after(d, from+d.between(0, span), func(d dice) { t.pay(d, s, pick[int64](d, 10_000, 20_000, 25_000, 25_500, 50_000), nil) })
		}
	}
}

func (t *town) buy(d dice, s *shop) {
	price := pick(d, s.prices...)
	p := t.order(d, s, price, fmt.Sprintf("order-%x", d.Uint64()))
	if p.TotalAmount == nil {
		return
	}
	o := &shopOrder{id: p.ID, price: price, total: *p.TotalAmount, at: t.now()}
	s.orders, t.byPayment[o.id] = append(s.orders, o), o
	payAfter := func(least, most time.Duration, amount int64) {
		t.after(d, d.between(least, most), func(d dice) { t.pay(d, s, amount, o) })
	}
	inTime := pick(d, s.expiry/5, s.expiry/5, s.expiry/2, s.expiry)
	switch h, roll := t.habits, d.Float64(); {
	case roll < h.abandoned:
		return
	case roll < h.abandoned+h.late:
		payAfter(s.expiry, pick(d, 2*s.expiry, 30*time.Minute, 3*time.Hour), o.total)
	case roll < h.abandoned+h.late+h.twice:
		payAfter(s.expiry/20, inTime, o.total)
		payAfter(inTime, inTime+s.expiry, o.total)
	case roll < h.abandoned+h.late+h.twice+h.mistyped:
		payAfter(s.expiry/20, inTime, pick(d, o.price, o.price, o.total/10, o.total+1000, o.total+9))
	default:
		payAfter(s.expiry/20, inTime, o.total)
	}
	if d.chance(t.habits.savedQR) {
		soon, tomorrow := d.between(10*time.Minute, 6*time.Hour), day+d.between(-3*time.Hour, 3*time.Hour)
		again := pick(d, soon, tomorrow, d.between(10*time.Minute, day+day/2))
		payAfter(again, again, o.total)
	}
}

// pay is a buyer's attempt. The provider may keep it waiting, refuse it, or take it back.
func (t *town) pay(d dice, s *shop, amount int64, meantFor *shopOrder) {
	number := d.Int64N(8e17)
	m := &money{id: fmt.Sprint(1e17 + number), payer: fmt.Sprintf("BANK %X", number), shop: s, amount: amount, at: t.now().Truncate(time.Second), meantFor: meantFor}
	s.monies, t.monies[m.id], t.monies[m.payer] = append(s.monies, m), m, m

	later := m.at.Add(d.between(10*time.Second, pick(d, time.Minute, 15*time.Minute, 20*time.Hour)))
	m.course = []change{{m.at, success}}
	if d.chance(t.habits.trouble) {
		first, last := pick(d, pending, pending, failed, success), pick(d, success, failed)
		m.course = []change{{m.at, first}, {later, last}}
		if first == last {
			m.course = m.course[:1]
		}
	}
	if s.polled() {
		t.list(d, m)
	} else {
		t.push(d, m)
		t.notify(d, m)
	}
}
