package proof

import (
	"fmt"
	"math/rand/v2"
	"net/http"
	"strings"
	"sync"
	"testing"
	"testing/cryptotest"
	"time"

	"lunas/shared/inbox"
	"lunas/shared/matching/transaction"
	"lunas/shared/payments"
	"lunas/shared/platform/clock"
	"lunas/shared/sandbox/feedsim"
	"lunas/shared/scopes"
)

// badHabits make a small town meet all that a large one does.
var badHabits = habits{abandoned: 0.2, late: 0.1, twice: 0.05, mistyped: 0.05, savedQR: 0.15, walkIns: 0.15, trouble: 0.25}

const rush = 8 * time.Minute

var (
	// rushes are when a small town buys. At the last, the first one's totals have had their rest.
	rushes     = []time.Duration{0, 2 * time.Hour, day + 30*time.Minute}
	rushPrices = []int64{25_000, 25_000, 25_000, 10_000, scarcePrice}
)

// planRushes gives each shop so many orders in each rush, with its clerk's and its owner's work.
func (t *town) planRushes(d dice, orders int) {
	for _, from := range rushes {
		for _, s := range t.shops {
			t.trade(d, s, orders, from, rush)
			for _, after := range []time.Duration{d.between(0, 2*rush), d.between(0, 6*time.Hour)} {
				t.after(d, from+after, func(d dice) { t.tidy(d, s) })
			}
			if d.chance(0.5) {
				t.after(d, from+d.between(rush/2, pick(d, rush, 6*time.Hour)), func(d dice) { t.checkBooksOf(d, s, 7*time.Hour) })
			}
		}
	}
}

// TestAMessyTown leaves out the faults, so it can afford many towns.
func TestAMessyTown(t *testing.T) {
	var sum tally
	first := setting(t, "LUNAS_SOAK_SEED", 1)
	for seed := first; seed < first+setting(t, "LUNAS_TOWNS", 6); seed++ {
		d, lunas := newDice(seed), newDirect(t)
		cryptotest.SetGlobalRandom(t, seed)
		town := newTown(lunas, badHabits)
		for _, provider := range []string{"gopay", scopes.Push, scopes.Push} {
			s := lunas.open(provider, scopes.SettingsChange{CounterSales: new(d.chance(0.5))})
			town.shops, s.prices = append(town.shops, s), rushPrices
		}
		town.planRushes(d, 20)
		lunas.run()
		town.moveMisplaced(d)
		judged := town.audit()
		judged.tell(t, seed)
		sum.add(judged.tally)
	}
	t.Log(sum)
}

// simulateTown runs a messy town on Lunas as it is deployed: three rushes in two days, with faults throughout.
func simulateTown(t *testing.T, seed uint64) (w *world, counted tally) {
	w = inWorld(t, seed, friday, func(w *world) {
		d, api := w.dice, &throughAPI{w: w}
		town := newTown(api, badHabits)
		w.listen()
		for _, provider := range []string{"gopay", "shopee", scopes.Push, scopes.Push} {
			s := &shop{store: w.openStore(provider, true, 20), expiry: expiry, skew: storeSkew, prices: rushPrices}
			expect[object](w.actor(), http.MethodPatch, "/api/scopes/"+s.id, object{"settings": object{"counterSales": d.chance(0.5)}})
			town.shops = append(town.shops, s)
		}
		w.faults.set(faultRate(seed)/2, nil)
		api.turn.Lock()
		town.planRushes(d, 20)
		api.turn.Unlock()

		clockKeeper := w.actor()
		for _, from := range rushes {
			clockKeeper.wait(w.began.Add(from).Sub(now()) - time.Minute)
			w.lambdas.lull.Store(false)
			clockKeeper.wait(rush + 4*time.Minute)
			w.lambdas.lull.Store(true)
		}
		api.busy.Wait()
		w.faults.set(0, nil)
		clockKeeper.wait(day + 2*time.Hour) // for the poller's last look
		w.lambdas.lull.Store(false)
		api.turn.Lock()
		town.moveMisplaced(d)
		api.turn.Unlock()

		w.played = w.operations.Load()
		if w.settle() {
			w.checkWebhooks()
			w.checkCommits()
			judged := town.audit()
			judged.tell(t, seed)
			w.failures = append(w.failures, judged.failures...)
			w.checkTownBooks(judged)
			counted = judged.tally
		}
	})
	return w, counted
}

// checkTownBooks sees that each shop's clearing is its counted money, no more and no less.
func (w *world) checkTownBooks(judged *audit) {
	balances := w.balances()
	for _, s := range judged.shops {
		var want int64
		for _, row := range judged.rows {
			if row.ScopeID == s.id && counted(row) {
				want += 100 * row.Amount
			}
		}
		w.about(s.id)(balances["clearing:"+s.id] == want, "B3: its clearing is %d sen, and its counted money %d", balances["clearing:"+s.id], want)
	}
}

// throughAPI is access by requests, and by the providers' simulators.
type throughAPI struct {
	w    *world
	busy sync.WaitGroup
	// turn guards the town. It is never held while time passes.
	turn sync.Mutex
}

func (*throughAPI) now() time.Time    { return now() }
func (x *throughAPI) stored() *memory { return x.w.table.memory }

func (x *throughAPI) after(d dice, span time.Duration, do func(dice)) {
	x.busy.Add(1)
	x.w.spawn(d, func(d dice) {
		defer x.busy.Done()
		d.sleep(x.w.ctx, span)
		x.turn.Lock()
		defer x.turn.Unlock()
		do(d)
	})
}

func (x *throughAPI) post(d dice, target string, body any) reply {
	x.turn.Unlock()
	defer x.turn.Lock()
	return (&actor{d, x.w, adminKey, tireless}).insist(http.MethodPost, target, body).last()
}

func (x *throughAPI) mustPost(d dice, target string, body any) reply {
	r := x.post(d, target, body)
	if !r.ok() {
		x.w.must(fmt.Errorf("%s answered %d %s", target, r.status, r.body))
	}
	return r
}

func (x *throughAPI) order(d dice, at *shop, price int64, reference string) payments.PaymentView {
	return read[payments.PaymentView](x.post(d, "/api/payments", object{"scopeId": at.id, "amount": price, "reference": reference}))
}

func (x *throughAPI) report(d dice, m *money, r *telling) {
	s := m.shop
	x.w.history.note(nil, "%s tells of sale %s by %s, Rp%d at %s, as %s; it is really %v", r.source, m.id, m.payer, m.amount, m.at.Format(time.TimeOnly), r.status, m.course)
	switch r.source {
	case transaction.FeedSource:
		x.w.operations.Add(1)
		_, err := x.w.outside.feeds.Add(x.w.ctx, feedsim.Sale{
			Provider: s.provider, AccountID: s.accountID, MerchantID: s.merchantID, ID: m.id, Amount: m.amount, Time: m.at, Status: r.status,
		})
		x.w.must(err)
	case transaction.PushSource:
		row := object{"id": m.id, "amount": m.amount, "time": m.at, "status": r.status}
		x.mustPost(d, "/api/scopes/"+s.id+"/transactions", object{"transactions": []object{row}})
	default:
		title, text := m.notification(r.status)
		x.mustPost(d, "/api/scopes/"+s.id+"/notifications", object{"app": "id.dana", "title": title, "text": text, "time": r.shownAt})
	}
}

func (x *throughAPI) importStatement(d dice, at *shop, lines []statementLine, named bool) {
	var file strings.Builder
	if at.provider == "shopee" {
		file.WriteString("Transaction ID,Entity ID,Transaction Amount,Create Time,Status,Transaction Type\n")
	} else {
		file.WriteString("Transaction ID,Merchant ID,Amount,Transaction time,Status,Transaction Type\n")
	}
	for _, line := range lines {
		store := ""
		if named {
			store = line.shop.merchantID
		}
		fmt.Fprintf(&file, "%s,%s,%d,%s,%s,Payment\n", line.id, store, line.amount, line.at.In(clock.Jakarta).Format(time.RFC3339), line.status)
	}
	for offset := new(0); offset != nil; {
		page := x.mustPost(d, fmt.Sprintf("/api/scopes/%s/statements?offset=%d", at.id, *offset), []byte(file.String()))
		offset = read[struct{ NextOffset *int }](page).NextOffset
	}
}

func (x *throughAPI) resolve(d dice, transactionID string, request inbox.ResolveRequest) {
	x.post(d, "/api/transactions/"+transactionID+"/resolve", request) // the row or the payment may have moved on
}

func (x *throughAPI) reopen(d dice, transactionID string) {
	x.mustPost(d, "/api/transactions/"+transactionID+"/reopen", nil)
}

// TestSimulationOfAMessyTown has a third of TestSimulation's length in a soak.
func TestSimulationOfAMessyTown(t *testing.T) {
	wanted, seed := setting(t, "LUNAS_SOAK_OPERATIONS", 0), setting(t, "LUNAS_SOAK_SEED", rand.Uint64N(1e15))
	if wanted == 0 {
		wanted, seed = 3, setting(t, "LUNAS_SOAK_SEED", 1)
	}
	var sum tally
	for operations := uint64(0); 3*operations < wanted && !t.Failed(); seed++ {
		t.Run(fmt.Sprint(seed), func(t *testing.T) {
			w, counted := simulateTown(t, seed)
			reportFailures(t, w, seed)
			operations += uint64(w.played)
			sum.add(counted)
		})
	}
	t.Log(sum)
}
