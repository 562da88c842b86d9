package proof

import (
	"fmt"
	"slices"

	"lunas/shared/matching/transaction"
	"lunas/shared/webhooks"
)

// rareStates are those that a change to the workload could put out of reach, with no check failing.
var rareStates = []string{
	"transaction unmatched", "transaction dismissed", "transaction ignored", "transaction paired", "transaction applied by hand",
	"transaction reversed", "part refunded at the provider", "refund over the cap", "account in debt",
	"total issued again", "resting total issued again", "round total issued", "sale refused by a blind store",
	"deduction in doubt, then done", "deduction in doubt, then not_sent", "void in doubt, then done", "void in doubt, then not_sent",
	"return in doubt, then done", "return in doubt, then not_sent",
	"number adopted", "purchase shown never to have happened", "cancellation in doubt",
	"purchase refused: NO_NUMBERS", "purchase refused: NO_BALANCE", "purchase refused: WRONG_MAX_PRICE", "purchase refused: BAD_KEY",
}

// eventsOutOfReach are those that no change raises.
var eventsOutOfReach = []any{"webhook.test"}

func (w *world) reach(state string, reached bool) {
	if reached {
		w.states[state]++
	}
}

// countInto adds the faults that the world met, the events that it had and the rare states that it came to.
func (w *world) countInto(seen map[string]int) {
	for name, count := range w.faults.counts() {
		seen["fault: "+name] += count
	}
	for _, event := range w.events() {
		seen["event: "+event.Type]++
	}
	for _, t := range stored[transaction.Transaction](w.table.memory, "transaction#") {
		w.reach("transaction "+string(t.Outcome), t.SameAs == "")
		w.reach("transaction paired", t.SameAs != "")
		w.reach("transaction applied by hand", t.Outcome == transaction.Settled && t.Resolution != nil)
	}
	for _, story := range w.purchases {
		w.reach("sale refused by a blind store", story.created.withCode("FEED_DOWN"))
	}
	for name, count := range w.states {
		seen["state: "+name] += count
	}
}

// unreached lists the faults, events and rare states that have not been seen.
func unreached(seen map[string]int) (missing []string) {
	for _, target := range targets {
		for _, fault := range spells[target] {
			missing = append(missing, fmt.Sprintf("fault: %s is %s", target, fault))
		}
	}
	for _, fault := range []fault{failBefore, failAfter, landsLate, crashBefore, crashAfter, stallBefore, stallAfter} {
		missing = append(missing, "fault: call "+string(fault))
	}
	for _, eventType := range webhooks.EventType("").Schema(nil).Enum {
		if !slices.Contains(eventsOutOfReach, eventType) {
			missing = append(missing, fmt.Sprint("event: ", eventType))
		}
	}
	for _, state := range rareStates {
		missing = append(missing, "state: "+state)
	}
	return slices.DeleteFunc(missing, func(name string) bool { return seen[name] > 0 })
}
