package proof

import (
	"fmt"
	"maps"
	"math/rand/v2"
	"os"
	"path"
	"slices"
	"strconv"
	"testing"
	"time"
)

// story is what one person does, with their notes of it.
type story interface {
	// enrol names the story, and gives it to the checks.
	enrol(*world)
	play(*actor)
}

// friday is 10:00 in Jakarta.
var friday = time.Date(2026, 3, 13, 3, 0, 0, 0, time.UTC)

func (w *world) randomStory(d dice) story {
	for _, t := range w.trades {
		if t.story != nil && d.chance(t.share) {
			return t.story(d)
		}
	}
	switch roll := d.IntN(100); {
	case roll < 22:
		return w.randomPurchase(d, "")
	case roll < 32:
		return w.randomPurchase(d, pick(d, w.accounts...))
	case roll < 34:
		return walkIn{pick(d, w.stores...)}
	case roll < 35:
		return &payout{store: pick(d, w.stores...), amount: 1 + d.Int64N(100_000)}
	case roll < 60:
		return w.randomReceipt(d)
	case roll < 65:
		return earning{pick(d, w.members...)}
	case roll < 66:
		return comparison{}
	case roll < 81:
		return w.randomHold(d)
	case roll < 86:
		return &adjustment{account: pick(d, w.accounts...), amount: pick[int64](d, -1, 1, 1) * (1 + d.Int64N(30_000))}
	case roll < 87:
		return straySMS{}
	default:
		return w.randomRental(d)
	}
}

// faultRate is the share of calls that go wrong. Seeds in a row have every rate.
func faultRate(seed uint64) float64 {
	rates := []float64{0.002, 0.05, 0.01, 0.1, 0.02}
	return rates[seed%uint64(len(rates))]
}

// simulate runs one world: ten minutes of all three jobs in a storm, and then fair weather.
func simulate(t *testing.T, seed uint64, stories int) *world {
	const (
		span = 10 * time.Minute
		// The storm lasts until the last order has met its deadline, or given up looking for its number.
		stormSpan = span + 21*time.Minute
	)
	// Some worlds pass the full hour, and some Jakarta's midnight.
	start := friday.Add(pick(newDice(seed), 0, 55*time.Minute, 13*time.Hour+55*time.Minute))
	return inWorld(t, seed, start, func(w *world) {
		d := w.dice
		w.listen()
		for _, provider := range []string{"gopay", "shopee", "push"} {
			if s := w.openStore(provider, d.chance(0.6), pick(d, 3, 10)); provider == "push" && d.chance(0.5) {
				w.keepHeartbeat(s)
			}
		}
		// Members and accounts are few and not rich, so requests collide and balances run out.
		for range 3 {
			w.addMember(500_00)
			w.openAccount(100_000)
		}
		for _, t := range w.trades {
			if t.open != nil {
				t.open()
			}
		}
		expect[object](w.actor(), "PATCH", "/api/settings", object{"maxOpenOrders": 25, "maxOpenTopups": 8, "maxUnpaidTopupsPerDay": 100})

		acts := []func(*actor){func(a *actor) { a.storm(faultRate(seed), stormSpan) }}
		for range stories {
			s, after, patience := w.randomStory(d), d.between(0, span), pick(d, 1, 2, 4, 8)
			s.enrol(w)
			acts = append(acts, func(a *actor) {
				a.patience = patience
				a.wait(after)
				s.play(a)
			})
		}
		w.actor().together(acts...)
		w.played = w.operations.Load()
		if w.settle() {
			w.check()
			w.checkReport()
			w.checkLossIsNoticed()
		}
	})
}

// maxShortWorlds bounds the short run, which goes on until it has seen every fault, event and rare state.
const maxShortWorlds = 12

func TestSimulation(t *testing.T) {
	wanted, seed := setting(t, "LUNAS_SOAK_OPERATIONS", 0), setting(t, "LUNAS_SOAK_SEED", rand.Uint64N(1e15))
	short := wanted == 0
	if short { // it has the same seeds every time
		wanted, seed = 12_000, setting(t, "LUNAS_SOAK_SEED", 1)
	}
	var (
		operations, worlds uint64
		seen               = map[string]int{}
	)
	for ; (operations < wanted || (short && len(unreached(seen)) > 0)) && !t.Failed(); worlds++ {
		if short && worlds == maxShortWorlds {
			t.Fatalf("%d worlds never came to %q", worlds, unreached(seen))
		}
		t.Run(fmt.Sprint(seed+worlds), func(t *testing.T) {
			w := simulate(t, seed+worlds, 600)
			reportFailures(t, w, seed+worlds)
			operations += uint64(w.played)
			w.countInto(seen)
		})
	}
	t.Logf("seed %d: %d operations in %d worlds", seed, operations, worlds)
	for _, name := range slices.Sorted(maps.Keys(seen)) {
		t.Logf("%8d  %s", seen[name], name)
	}
}

func reportFailures(t *testing.T, w *world, seed uint64) {
	if verdict := w.verdict(); verdict != "" {
		t.Errorf("%s\nTo replay this world: LUNAS_SOAK_SEED=%d LUNAS_SOAK_OPERATIONS=1 go test -run '^%s$' ./shared/proof", verdict, seed, path.Dir(t.Name()))
	}
}

func setting(t testing.TB, name string, otherwise uint64) uint64 {
	text := os.Getenv(name)
	if text == "" {
		return otherwise
	}
	value, err := strconv.ParseUint(text, 10, 64)
	if err != nil {
		t.Fatalf("%s: expected a whole number, not %q", name, text)
	}
	return value
}
