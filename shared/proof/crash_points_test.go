package proof

import (
	"fmt"
	"net/http"
	"slices"
	"strings"
	"testing"
	"time"

	"lunas/shared/sandbox/sim"
)

// flow is one way in which money or points move.
type flow struct {
	name string
	// prepare sets up, in fair weather, what the story needs.
	prepare func(*world) story
	// events are those that it causes when nothing fails, in order.
	events string
}

var succeeds = []string{"success"}

func paidAfter(s *store, account string, after time.Duration, then clerk) story {
	return &purchase{store: s, account: account, price: 10_000, paysAfter: []time.Duration{after}, statuses: succeeds, clerk: then}
}

// despite is a story whose client never repeats a request, while an upstream has a fault for a time.
type despite struct {
	story
	target     string
	fault      sim.Fault
	from, span time.Duration
}

func (s despite) play(a *actor) {
	a.patience = 1
	a.together(s.story.play, func(a *actor) {
		a.wait(s.from)
		a.spell(s.target, s.fault, s.span)
	})
}

var flows = []flow{
	{"payment by feed", func(w *world) story {
		return paidAfter(w.openStore("gopay", true, 10), "", time.Second, ignores)
	}, "payment.paid"},
	{"payment by push", func(w *world) story {
		return paidAfter(w.openStore("push", true, 10), "", time.Second, ignores)
	}, "payment.paid"},
	{"payment pushed as its window closes", func(w *world) story {
		return paidAfter(w.openStore("push", true, 10), "", expiry+storeSkew-3*maxSkew, ignores)
	}, "payment.paid"},
	{"payment cancelled", func(w *world) story {
		return &purchase{store: w.openStore("push", true, 10), price: 10_000, cancelsAfter: time.Second}
	}, "payment.cancelled"},
	{"payment expired, and late money resolved", func(w *world) story {
		return paidAfter(w.openStore("shopee", true, 60), "", 4*expiry, applies)
	}, "payment.expired transaction.late payment.paid"},
	{"top-up", func(w *world) story {
		return paidAfter(w.openStore("gopay", true, 10), w.openAccount(1), time.Second, ignores)
	}, "wallet.credited"},
	{"adjustment", func(w *world) story {
		return &adjustment{account: w.openAccount(5000), amount: -5000}
	}, ""},
	{"hold captured", func(w *world) story {
		return &hold{account: w.openAccount(5000), amount: 5000, captures: 3000, life: time.Hour, capturesAfter: time.Second}
	}, ""},
	{"hold released", func(w *world) story {
		return &hold{account: w.openAccount(5000), amount: 5000, life: time.Hour, releasesAfter: time.Second}
	}, ""},
	{"hold expired", func(w *world) story {
		return &hold{account: w.openAccount(5000), amount: 5000, life: 10 * time.Second}
	}, ""},
	{"deduction", func(w *world) story {
		return &receipt{member: w.addMember(100_00), points: 30_00, deductsAfter: []time.Duration{0}}
	}, "points.deducted"},
	{"void", func(w *world) story {
		return &receipt{member: w.addMember(100_00), points: 30_00, deductsAfter: []time.Duration{0}, voidsAfter: 5 * time.Second}
	}, "points.deducted points.voided"},
	{"deduction found by the resolver", func(w *world) story {
		r := &receipt{member: w.addMember(100_00), points: 30_00, deductsAfter: []time.Duration{time.Second}}
		return despite{r, "as400", sim.DropReply, 0, 5 * time.Second}
	}, "points.deducted"},
	{"void sent again by the resolver", func(w *world) story {
		r := &receipt{member: w.addMember(100_00), points: 30_00, deductsAfter: []time.Duration{0}, voidsAfter: 5 * time.Second}
		w.actor().wait(70 * time.Second) // for the day's first comparison, which would report the void as unknown
		return despite{r, "as400", sim.Down, 4 * time.Second, 5 * time.Second}
	}, "points.deducted points.voided"},
	{"return, and a void of the rest", func(w *world) story {
		part := &partReturn{points: 10_00, after: 5 * time.Second}
		return &receipt{member: w.addMember(100_00), points: 30_00, deductsAfter: []time.Duration{0}, returns: []*partReturn{part}, voidsAfter: 10 * time.Second}
	}, "points.deducted points.returned points.voided"},
	{"return found by the resolver", func(w *world) story {
		part := &partReturn{points: 10_00, after: 5 * time.Second}
		r := &receipt{member: w.addMember(100_00), points: 30_00, deductsAfter: []time.Duration{0}, returns: []*partReturn{part}}
		return despite{r, "as400", sim.DropReply, 4 * time.Second, 5 * time.Second}
	}, "points.deducted points.returned"},
	{"deduction that waits on a record lock, on a host in another zone", func(w *world) story {
		r := &receipt{member: w.addMember(100_00), points: 30_00, deductsAfter: []time.Duration{0}}
		w.actor().wait(70 * time.Second) // for the day's first comparison, which would report it as unknown
		return wrongZone{r, 110 * time.Second}
	}, "points.deducted"},
	{"order that adopts its number", func(w *world) story {
		r := &rental{account: w.openAccount(6000), service: "wa", smsAfter: time.Second, completes: true}
		expect[object](w.actor(), http.MethodGet, "/api/catalog?country=6", nil) // so that the purchase is the first call
		return despite{r, "numbers", sim.DropReply, 0, 3 * time.Second}
	}, "order.active order.code_received order.completed"},
	{"order refused", func(w *world) story {
		return despite{&rental{account: w.openAccount(6000), service: "wa"}, "numbers", sim.SoldOut, 0, time.Minute}
	}, "order.failed"},
	{"order completed", func(w *world) story {
		return &rental{account: w.openAccount(6000), service: "wa", smsAfter: time.Second, completes: true}
	}, "order.active order.code_received order.completed"},
	{"order completed at its deadline", func(w *world) story {
		return &rental{account: w.openAccount(6000), service: "wa", smsAfter: time.Second}
	}, "order.active order.code_received order.completed"},
	{"order cancelled", func(w *world) story {
		return &rental{account: w.openAccount(6000), service: "wa", cancelsAfter: 130 * time.Second}
	}, "order.active order.cancelled"},
	{"order expired", func(w *world) story {
		return &rental{account: w.openAccount(6000), service: "wa"}
	}, "order.active order.expired"},
}

// point is one fault at one call of a flow.
type point struct {
	nth   int
	fault fault
}

// inFlow leaves out the work that goes on every minute whatever else happens, which the simulation breaks instead.
// Delivering events and posting entries are alike for every flow, so they are broken in one of them.
func (f flow) inFlow(inv *invocation) bool {
	alike := inv.function == "webhook-jobs" || strings.Contains(inv.subject, `"post-entries"`)
	return !inv.routine() && (!alike || f.name == "payment by push")
}

// run plays the flow in a new world, and returns that with the flow's calls.
func (f flow) run(t *testing.T, at point) (w *world, calls []call) {
	return inWorld(t, 1, friday, func(w *world) {
		w.listen()
		s := f.prepare(w)
		w.actor().wait(5 * time.Second)
		w.faults.set(0, func(inv *invocation, c call) fault {
			if !f.inFlow(inv) {
				return noFault
			}
			if calls = append(calls, c); len(calls) == at.nth {
				return at.fault
			}
			return noFault
		})
		s.enrol(w)
		s.play(w.actor())
		if w.settle() {
			w.faults.set(0, nil)
			w.check()
		}
	}), calls
}

// TestEveryCrashPoint breaks each call of each flow in turn.
func TestEveryCrashPoint(t *testing.T) {
	for _, f := range flows {
		t.Run(f.name, func(t *testing.T) {
			w, calls := f.run(t, point{})
			if verdict, events := w.verdict(), w.eventTypes(); verdict != "" || events != f.events {
				t.Fatalf("with no fault, the events are %q, and should be %q\n%s", events, f.events, verdict)
			}
			var points int
			for i, c := range calls {
				// Whether a read took effect makes no difference, and a crash at one leaves what a crash at the nearest change does.
				faults := []fault{failBefore}
				if c.changes {
					faults = append(faults, crashBefore, failAfter, crashAfter)
				}
				for _, fault := range faults {
					points++
					where := fmt.Sprintf("call %d of %d, %s %s, %s", i+1, len(calls), c.verb, c.object, fault)
					w, made := f.run(t, point{i + 1, fault})
					if len(made) <= i || made[i].verb != c.verb {
						t.Fatalf("%s: the flow did not come that way again", where)
					}
					if verdict := w.verdict(); verdict != "" {
						t.Fatalf("when %s:\n%s", where, verdict)
					}
				}
			}
			t.Logf("%d calls, %d crash points", len(calls), points)
		})
	}
}

// eventTypes lists the events in the order of their commits, and those of one commit by name, since their ids are random.
func (w *world) eventTypes() string {
	var types []string
	for _, m := range w.history.all() {
		earlier := len(types)
		for _, e := range m.edits {
			if event, written := eventIn(e); written {
				types = append(types, event.Type)
			}
		}
		slices.Sort(types[earlier:])
	}
	return strings.Join(types, " ")
}
