package proof

import (
	"context"
	"fmt"
	"net/http"
	"time"

	"github.com/aws/aws-lambda-go/events"

	"lunas/shared/acquirers/snap"
	"lunas/shared/payments"
	"lunas/shared/platform/table"
	"lunas/shared/sandbox/acquirersim"
	"lunas/shared/sandbox/shoptest"
	"lunas/shared/sandbox/sim"
	"lunas/shared/scopes"
)

const acquirerMerchant = "G5000001"

func init() {
	// Both key pairs are made now, because making one would use up a world's randomness.
	_, public := shoptest.MerchantKey()
	if _, err := acquirersim.New(table.New(newMemory()), now, nil).Enroll(context.Background(), acquirersim.Merchant{PublicKey: public}); err != nil {
		panic(err)
	}

	targets = append(targets, "acquirer")
	spells["acquirer"] = []sim.Fault{sim.Down, sim.Garbage, sim.Unauthorized, sim.DropReply, sim.DropReply, sim.Slow, sim.Slow}
	rareStates = append(rareStates, "code made, and never shown", "code paid with no notification", "cancel crossed a payment", "refund refused by the acquirer")
	trades = append(trades, func(w *world) trade {
		w.acquired = &acquiredStore{w: w, acquirer: acquirersim.New(table.New(w.outside.books), now, w.outside.faults["acquirer"])}
		w.outside.servers[acquirerURL] = w.acquired.acquirer.Handler()
		s := w.acquired
		return trade{open: func() { s.open(w.dice.chance(0.5)) }, share: 0.08, story: s.randomSale, unfinished: s.unfinished, check: s.check}
	})

	sale := func(refusesRepeats bool, like acquiredSale) func(*world) story {
		return func(w *world) story {
			w.acquired.open(refusesRepeats)
			story := like
			story.store = w.acquired
			return &story
		}
	}
	lost := func(w *world) story {
		return despite{sale(true, acquiredSale{})(w), "acquirer", sim.DropReply, 0, 6 * time.Second}
	}
	flows = append(flows,
		flow{"payment by an acquirer, partly refunded", sale(false, acquiredSale{paysAfter: time.Second, notifies: 1, refunds: true}), "payment.paid refund.done"},
		flow{"acquirer's payment cancelled", sale(false, acquiredSale{cancelsAfter: time.Second}), "payment.cancelled"},
		flow{"acquirer's code lost", lost, "feed.failing feed.recovered payment.failed"},
	)
}

// acquiredStore is a store at the simulated acquirer.
type acquiredStore struct {
	w        *world
	acquirer *acquirersim.Acquirer
	id       string
	sales    []*acquiredSale
}

func (s *acquiredStore) open(refusesRepeats bool) {
	admin := s.w.actor()
	private, public := shoptest.MerchantKey()
	s.acquirer.SetQuirks(acquirersim.Quirks{RefuseRepeats: refusesRepeats})
	merchant := acquirersim.Merchant{MerchantID: acquirerMerchant, PublicKey: public}
	issued, err := s.acquirer.Enroll(s.w.ctx, merchant)
	s.w.must(err)
	s.id = expect[scopes.ScopeView](admin, http.MethodPost, "/api/scopes", object{
		"provider": "snap", "acquirer": "midtrans", "merchantId": acquirerMerchant, "settings": object{"clockSkewSeconds": 10},
		"credentials": scopes.Credentials{
			ClientID: issued.ClientID, ClientSecret: issued.ClientSecret, PartnerID: issued.PartnerID, AcquirerPublicKey: issued.PublicKey, PrivateKey: private,
		},
	}).ID
	merchant.NotificationURL = scopes.NotificationPath(s.id)
	_, err = s.acquirer.Enroll(s.w.ctx, merchant)
	s.w.must(err)
}

// notify delivers the acquirer's notifications, each as many times as is asked. Those of other sales go with them.
func (s *acquiredStore) notify(a *actor, times int) {
	for _, n := range s.acquirer.TakeNotifications() {
		for range times {
			event := events.APIGatewayV2HTTPRequest{RawPath: n.Path, Body: n.Body, Headers: map[string]string{"x-timestamp": n.Timestamp, "x-signature": n.Signature}}
			event.RequestContext.DomainName, event.RequestContext.HTTP.Method = "lunas.example", http.MethodPost
			var answer events.APIGatewayV2HTTPResponse
			a.wait(tick)
			s.w.lambdas.invoke(a.dice, "notify-acquirer-payment", n.Body, requestTimeout, event, &answer)
			a.did("the acquirer notifies %s → %d", n.Body, answer.StatusCode)
		}
	}
}

// acquiredSale is a payment through the acquirer. A zero time means never.
type acquiredSale struct {
	store                   *acquiredStore
	ref                     string
	paysAfter, cancelsAfter time.Duration
	notifies                int
	refunds                 bool
	// emptied has a person refund all of it in the dashboard first, so that the acquirer refuses the refund.
	emptied bool

	created, cancelled, refunded replies
}

const (
	acquiredPrice  = 25_000 // for every sale, so that only its reference tells it apart
	acquiredRefund = 10_000
)

func (s *acquiredStore) randomSale(d dice) story {
	sale := &acquiredSale{store: s, notifies: pick(d, 0, 1, 1, 2), refunds: d.chance(0.5), emptied: d.chance(0.3)}
	if d.chance(0.8) {
		sale.paysAfter = d.between(tick, pick(d, 10*time.Second, 10*time.Second, 50*time.Second))
	}
	if d.chance(0.3) {
		sale.cancelsAfter = max(tick, sale.paysAfter+d.between(0, 4*time.Second)-2*time.Second)
	}
	return sale
}

func (p *acquiredSale) enrol(*world) {
	p.store.sales = append(p.store.sales, p)
	p.ref = fmt.Sprintf("acquired-%04d", len(p.store.sales))
}

func (p *acquiredSale) play(a *actor) {
	p.created = a.insist(http.MethodPost, "/api/payments", object{"scopeId": p.store.id, "amount": acquiredPrice, "reference": p.ref, "expiresInSeconds": 40})
	if !p.created.last().ok() {
		return
	}
	id := read[payments.PaymentView](p.created.last()).ID
	a.together(func(a *actor) {
		if p.paysAfter > 0 {
			a.wait(p.paysAfter)
			p.pay(a, id)
		}
	}, func(a *actor) {
		if p.cancelsAfter > 0 {
			a.wait(p.cancelsAfter)
			p.cancelled = a.insist(http.MethodPost, "/api/payments/"+id+"/cancel", nil)
		}
	})
}

// pay scans the code, if the buyer has been shown one.
func (p *acquiredSale) pay(a *actor, id string) {
	shown := read[payments.PaymentView](p.created.last()).QRString
	for tries := 0; shown == nil && tries < 5; tries++ {
		a.wait(2 * time.Second)
		shown = read[payments.PaymentView](a.send(http.MethodGet, "/api/payments/"+id, nil)).QRString
	}
	acquirer, code := p.store.acquirer, p.store.codes()[snap.Reference(id)]
	if shown == nil || len(code) == 0 || acquirer.Pay(a.w.ctx, acquirerMerchant, code[0].Reference) != nil {
		return
	}
	a.did("the code of %s is paid", id)
	p.store.notify(a, p.notifies)
	if !p.refunds {
		return
	}
	a.wait(a.between(5*time.Second, 20*time.Second))
	if p.emptied {
		a.w.must(acquirer.RefundInDashboard(a.w.ctx, acquirerMerchant, code[0].Reference, acquiredPrice))
		a.did("all of %s is refunded in the dashboard", id)
	}
	a.patience = tireless
	p.refunded = a.insist(http.MethodPost, "/api/refunds", object{"paymentId": id, "amount": acquiredRefund, "method": "provider", "reference": p.ref})
}

// codes are the acquirer's transactions, by Lunas's reference.
func (s *acquiredStore) codes() map[string][]acquirersim.Transaction {
	all, err := s.acquirer.Transactions(s.w.ctx, acquirerMerchant)
	s.w.must(err)
	return groupBy(all, func(t acquirersim.Transaction) string { return t.PartnerReference })
}
