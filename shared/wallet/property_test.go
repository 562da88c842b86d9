package wallet_test

import (
	"errors"
	"fmt"
	"math/rand/v2"
	"testing"
	"time"

	"lunas/shared/platform/table"
	"lunas/shared/sandbox/sandboxtest"
)

// model is what a merchant who kept their own books would expect of one account.
type model struct {
	id      string
	balance int64
	open    []modelHold
}

type modelHold struct {
	path    string
	amount  int64
	expires time.Time
}

func (m *model) held(now time.Time) (sum int64) {
	for _, hold := range m.open {
		if now.Before(hold.expires) {
			sum += hold.amount
		}
	}
	return sum
}

func TestAnyMixOfOperationsAndFaultsConservesMoney(t *testing.T) {
	for seed := range uint64(4) {
		t.Run(fmt.Sprint("seed ", seed), func(t *testing.T) {
			r := &randomRun{Rand: rand.New(rand.NewPCG(seed, 1))}
			r.shop = startWith(t, sandboxtest.Options{Storage: r.tamper.Wrap})
			models := []*model{{id: "sari"}, {id: "budi"}}
			for _, m := range models {
				r.open(m.id, 0)
			}
			for step := range 150 {
				m := models[r.IntN(len(models))]
				r.act(m, fmt.Sprint(step))
				r.wantMoney(m.id, m.balance, m.held(r.Now()))
			}
			r.wantVerified()
			r.wantTotalsAsExported("2026-03-13", "2026-06-12", "sari", "budi")
		})
	}
}

type randomRun struct {
	shop
	*rand.Rand
	tamper sandboxtest.Tamper
}

// send often makes a first attempt whose commit fails, or lands unanswered, and returns the reply to the repeat.
func (r *randomRun) send(url string, body any, succeeds bool) Response {
	if r.IntN(3) == 0 {
		lands := r.IntN(2) == 0
		r.tamper.OnCommit(func(_ []table.Change, apply func() error) error {
			if lands {
				_ = apply()
			}
			return errors.New("no answer")
		})
		r.Post(url, body)
		r.tamper.OnCommit(nil)
	}
	reply := r.Post(url, body)
	if succeeds != (reply.Status/100 == 2) || reply.Status >= 500 {
		r.T.Fatalf("%s %v: got %d %s, want success to be %t", url, body, reply.Status, reply.Body, succeeds)
	}
	return reply
}

func (r *randomRun) act(m *model, reference string) {
	available, amount := m.balance-m.held(r.Now()), 1+r.Int64N(20_000)
	switch choice := r.IntN(10); {
	case choice == 0:
		topUp := r.topUp(m.id, 10_000+amount, reference).Want(201)
		r.Fault("feed", []string{"none", "down", "garbage", "drop-reply"}[r.IntN(4)])
		r.pay(topUp)
		r.Fault("feed", "none")
		r.Tick()
		m.balance += 10_000 + amount
	case choice == 1:
		r.Advance(time.Duration(r.IntN(10*3600)) * time.Second)
		r.Tick()
	case choice <= 3:
		amount *= []int64{1, -1}[choice%2]
		fits := available+amount >= 0
		if r.send(path(m.id)+"/adjustments", JSON{"amount": amount, "reference": reference, "reason": "chance"}, fits); fits {
			m.balance += amount
		}
	case choice <= 6 || len(m.open) == 0:
		seconds, fits := 1+r.IntN(12*3600), amount <= available
		if reply := r.send("/api/holds", JSON{"accountId": m.id, "amount": amount, "reference": reference, "expiresInSeconds": seconds}, fits); fits {
			m.open = append(m.open, modelHold{"/api/holds/" + reply.Text("id"), amount, r.Now().Add(time.Duration(seconds) * time.Second)})
		}
	default:
		hold := m.open[0]
		m.open = m.open[1:]
		if choice == 7 {
			r.send(hold.path+"/release", nil, true)
			return
		}
		taken, live := min(amount, hold.amount), r.Now().Before(hold.expires)
		if r.send(hold.path+"/capture", JSON{"amount": taken}, live); live {
			m.balance -= taken
		}
	}
}
