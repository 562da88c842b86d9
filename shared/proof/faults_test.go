package proof

import (
	"context"
	"errors"
	"maps"
	"net"
	"sync"
	"time"
)

// fault is what goes wrong with one call to the table, a queue or an upstream.
type fault string

const (
	noFault     fault = ""
	failBefore  fault = "fails, with nothing done"
	failAfter   fault = "is done, but reports failure"
	landsLate   fault = "reports failure, and is done later"
	crashBefore fault = "crashes before it"
	crashAfter  fault = "crashes after it"
	stallBefore fault = "is slow to arrive"
	stallAfter  fault = "is slow to answer"
)

const (
	// longestStall is how long the AWS SDK may spend on its own retries.
	longestStall = 7 * time.Second
	// longestDetour is how late a request may reach an upstream: past a member's lock, a purchase's flight and a notAfter.
	longestDetour = 100 * time.Second
)

var (
	errCrashed  = errors.New("the function has crashed")
	errInjected = errors.New("the connection was reset")
	// errNoConnection is the one failure from which a caller may conclude that nothing was done.
	errNoConnection error = &net.OpError{Op: "dial", Err: errors.New("connection refused")}
)

// call describes an outside call.
type call struct {
	verb, object string
	changes      bool   // false if it only reads
	detail       string // tells it from other calls on the object
}

const callUpstream = "call"

// faults decides what goes wrong. The zero value is fair weather.
type faults struct {
	mu sync.Mutex
	// rate is the share of calls and messages that meet a random fault.
	rate float64
	// aim, if set, chooses the calls' faults instead.
	aim func(*invocation, call) fault

	injected map[string]int
}

func (f *faults) set(rate float64, aim func(*invocation, call) fault) {
	f.mu.Lock()
	defer f.mu.Unlock()
	f.rate, f.aim = rate, aim
}

// strikes reports whether a fault happens that is so many times as likely as the rate, and counts it.
func (f *faults) strikes(d dice, name string, weight float64) bool {
	f.mu.Lock()
	struck := d.chance(weight * f.rate)
	f.mu.Unlock()
	if struck {
		f.count(name)
	}
	return struck
}

func (f *faults) count(name string) {
	f.mu.Lock()
	defer f.mu.Unlock()
	if f.injected == nil {
		f.injected = map[string]int{}
	}
	f.injected[name]++
}

func (f *faults) counts() map[string]int {
	f.mu.Lock()
	defer f.mu.Unlock()
	return maps.Clone(f.injected)
}

// copies is how often a message arrives.
func (f *faults) copies(d dice) int {
	switch {
	case f.strikes(d, "message is lost", 1):
		return 0
	case f.strikes(d, "message is repeated", 3):
		return 2
	default:
		return 1
	}
}

func (f *faults) of(d dice, inv *invocation, c call) fault {
	f.mu.Lock()
	defer f.mu.Unlock()
	switch {
	case f.aim != nil:
		return f.aim(inv, c)
	case !d.chance(f.rate):
		return noFault
	case c.changes:
		return pick(d, failBefore, failAfter, failAfter, landsLate, crashBefore, crashAfter, stallBefore, stallAfter)
	default:
		return pick(d, noFault, noFault, failBefore, crashBefore, stallBefore, stallAfter)
	}
}

// makeCall is the way of every outside call. Each takes time, in which all other invocations go on.
func makeCall(ctx context.Context, c call, effect func(dice) error) error {
	jostle()
	inv := invocationOf(ctx)
	if !inv.alive() {
		return errCrashed
	}
	w, d := inv.w, inv.diceFor(c)
	fault := w.faults.of(d, inv, c)
	travel := pick(d, tick, tick, tick, 2*tick)
	if fault == stallBefore {
		travel = d.between(time.Second, longestStall)
	}
	if !d.sleep(ctx, travel) {
		return ctx.Err()
	}
	if fault != noFault {
		w.faults.count("call " + string(fault))
		w.history.note(inv, "FAULT: %s %s %s", c.verb, c.object, fault)
	}
	switch {
	case !inv.alive(), fault == crashBefore:
		return inv.crash()
	case fault == failBefore:
		return pick(d, errInjected, errNoConnection)
	case fault == landsLate:
		latest := longestStall
		if c.verb == callUpstream {
			latest = longestDetour
		}
		w.spawn(d, func(d dice) {
			if d.sleep(w.ctx, d.between(tick, latest)) {
				_ = effect(d) // nobody is left to hear
			}
		})
		return errInjected
	}

	err := effect(d)
	switch {
	case fault == crashAfter:
		return inv.crash()
	case fault == failAfter:
		return errInjected
	case fault == stallAfter && !d.sleep(ctx, d.between(time.Second, longestStall)):
		return ctx.Err()
	default:
		return err
	}
}
