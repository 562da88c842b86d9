package proof

import (
	"net/http"
	"slices"
	"time"

	"lunas/shared/platform/problems"
	"lunas/shared/sandbox/sim"
)

// targets are the upstreams that have spells of the sandbox's faults.
var targets = []string{"feed", "as400", "numbers", "merchant"}

// The number provider also refuses because of what its books hold.
const (
	outOfFunds sim.Fault = "out of funds"
	dearer     sim.Fault = "dearer"
)

var spells = map[string][]sim.Fault{
	"feed":    {sim.Down, sim.Garbage, sim.Unauthorized, sim.DropReply, sim.Slow},
	"as400":   {sim.Down, sim.Garbage, sim.Unauthorized, sim.DropReply, sim.DropReply, sim.Slow, sim.Slow},
	"numbers": {sim.Down, sim.Garbage, sim.Unauthorized, sim.DropReply, sim.DropReply, sim.Slow, sim.SoldOut, outOfFunds, dearer},
	// An endpoint that answers 200 has taken the event, so it has no garbage.
	"merchant": {sim.Down, sim.DropReply, sim.Slow},
}

// storm makes a share of all calls and messages go wrong, and gives each upstream its bad spells, for a time.
func (a *actor) storm(rate float64, span time.Duration) {
	w, end := a.w, now().Add(span)
	w.faults.set(rate, nil)
	var weather []func(*actor)
	for _, target := range targets {
		weather = append(weather, func(a *actor) { a.dealSpells(target, end) })
	}
	a.together(weather...)
	w.faults.set(0, nil)
}

// dealSpells gives an upstream each of its faults, in any order, before it gives one again.
func (a *actor) dealSpells(target string, end time.Time) {
	longestCalm := pick(a.dice, time.Minute, time.Minute, 4*time.Minute)
	for {
		for _, i := range a.Perm(len(spells[target])) {
			if a.wait(min(a.between(0, longestCalm), time.Until(end))); !now().Before(end) {
				return
			}
			longest := pick(a.dice, 20*time.Second, 40*time.Second, time.Minute, time.Minute, 8*time.Minute)
			a.spell(target, spells[target][i], min(a.between(longest/4, longest), time.Until(end)))
		}
	}
}

func (a *actor) spell(target string, fault sim.Fault, span time.Duration) {
	// The longest delay takes a deduction past its notAfter. Half a tick keeps it from tying with a timeout.
	delay := a.between(time.Second, pick(a.dice, 4*time.Second, 15*time.Second, 100*time.Second)).Truncate(tick) + tick/2
	a.w.faults.count(target + " is " + string(fault))
	a.w.history.note(nil, "WEATHER: %s is %s (delay %s)", target, fault, delay)
	mend := a.afflict(target, fault, delay)
	a.wait(span)
	a.w.history.note(nil, "WEATHER: %s is well", target)
	a.w.must(mend())
	if target == "as400" && fault == sim.Unauthorized {
		a.insist(http.MethodPost, "/api/as400/sign-in", nil) // as the admin must, once the profile is mended
	}
}

// signInIfAsked is for a rejection that was stored after the profile had been mended, and stopped the calls again.
func (a *actor) signInIfAsked() {
	open := stored[problems.Problem](a.w.table.memory, "problems")
	if slices.ContainsFunc(open, func(p problems.Problem) bool { return p.Kind == "as400_password" }) {
		a.insist(http.MethodPost, "/api/as400/sign-in", nil)
	}
}

func (a *actor) afflict(target string, fault sim.Fault, delay time.Duration) (mend func() error) {
	const usualCost = 2500
	ctx, numbers, faults := a.w.ctx, a.w.outside.numbers, a.w.outside.faults[target]
	switch fault {
	case outOfFunds:
		funds, err := numbers.Funds(ctx)
		a.w.must(err)
		a.w.must(numbers.SetFunds(ctx, 0))
		return func() error { return numbers.SetFunds(ctx, funds) }
	case dearer:
		a.w.must(numbers.SetPrice(ctx, "6", "wa", usualCost+500))
		return func() error { return numbers.SetPrice(ctx, "6", "wa", usualCost) }
	default:
		a.w.must(faults.Set(ctx, fault, delay))
		return func() error { return faults.Set(ctx, sim.None, 0) }
	}
}
