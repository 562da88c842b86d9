package proof

import (
	"slices"
	"strconv"
	"strings"
	"time"

	"lunas/shared/matching/transaction"
	"lunas/shared/payments"
	"lunas/shared/refunds/refund"
	"lunas/shared/wallet"
)

// deduction is as much of a stored deduction as the checks need.
type deduction struct {
	Ref, MemberID   string
	Deduct, Reverse attempt
	Returns         []struct{ Attempt attempt }
}

// attempts returns the latest attempt of each movement, by the kind of the movement and its number.
func (d deduction) attempts() map[[2]string]attempt {
	all := map[[2]string]attempt{{"deduction"}: d.Deduct, {"void"}: d.Reverse}
	for i, part := range d.Returns {
		all[[2]string{"return", strconv.Itoa(i)}] = part.Attempt
	}
	return all
}

type attempt struct {
	ID, State string
	StartedAt time.Time
}

// replay goes through the commits in order, for the guarantees that must hold at every moment.
type replay struct {
	*world
	at      time.Time
	holders map[string]payments.Payment   // the latest of each scope's totals
	watches map[string]watch              // by scope
	running map[string]map[string]attempt // by member, and then by attempt
	rows    map[string]bool               // the sales that are stored
	orders  map[string]order
	market  *market
	failed  []payments.Payment // in the commit in hand
}

// checkCommits also sees that each commit holds exactly the events of its changes (X2).
func (w *world) checkCommits() {
	r := &replay{
		world: w, holders: map[string]payments.Payment{}, watches: map[string]watch{}, running: map[string]map[string]attempt{},
		rows: map[string]bool{}, orders: map[string]order{}, market: w.market(),
	}
	for _, m := range w.history.all() {
		var owed, written, names []string
		r.at = m.at
		for _, e := range m.edits {
			if event, is := eventIn(e); is {
				subject := read[struct{ ID, Ref string }](reply{body: string(event.Data)})
				written, names = append(written, event.Type+" "+subject.ID+subject.Ref), append(names, event.ID, subject.ID+subject.Ref)
			} else if events := r.owedBy(e); len(events) > 0 {
				owed, names = append(owed, events...), append(names, e.key.PK)
			}
		}
		r.checkFailed()
		r.checkSplits(m.edits)
		slices.Sort(owed)
		slices.Sort(written)
		if !slices.Equal(owed, written) {
			w.about(names...)(false, "X2: a commit at %s owes the events %q, and has %q", m.at.Format(time.TimeOnly), owed, written)
		}
	}
}

// owedBy checks an edit, and returns the events that it owes, each as its type and its subject.
func (r *replay) owedBy(e edit) (events []string) {
	for _, t := range r.trades {
		if t.owes != nil {
			events = append(events, t.owes(e)...)
		}
	}
	if strings.HasPrefix(e.key.PK, "transaction#") {
		return append(events, r.takeTransaction(decoded[transaction.Transaction](e.before), decoded[transaction.Transaction](e.after))...)
	}
	if eventType, subject := r.take(e); eventType != "" {
		events = append(events, eventType+" "+subject)
	}
	return events
}

// take is owedBy for the records that owe one event at most.
func (r *replay) take(e edit) (eventType, subject string) {
	is := func(prefix string) bool { return strings.HasPrefix(e.key.PK, prefix) }
	switch {
	case is("payment#"):
		return r.takePayment(decoded[payments.Payment](e.before), decoded[payments.Payment](e.after))
	case is("points#deduction#"):
		return r.takeDeduction(decoded[deduction](e.before), decoded[deduction](e.after))
	case is("order#"):
		return r.takeOrder(decoded[order](e.before), decoded[order](e.after))
	case is("account-ledger#"):
		r.about(e.key.SK)(e.before == nil, "W1: an entry was changed")
		if entry := decoded[wallet.Entry](e.after); entry.Type == wallet.DebitEntry {
			return "wallet.debited", entry.SourceID
		}
	case is("refund#"):
		return r.takeRefund(decoded[refund.Refund](e.before), decoded[refund.Refund](e.after))
	case is("points#discrepancies#") && e.after != nil:
		return "points.discrepancy", decoded[struct{ Ref string }](e.after).Ref
	case is("scope#") && e.key.SK == "watch":
		return r.takeWatch(decoded[watch](e.before), decoded[watch](e.after))
	case e.key.PK == "provider":
		type health struct{ AnnouncedAt time.Time }
		if !decoded[health](e.before).AnnouncedAt.Equal(decoded[health](e.after).AnnouncedAt) {
			return "provider.failing", ""
		}
	}
	return "", ""
}

func (r *replay) takeRefund(was, made refund.Refund) (eventType, subject string) {
	// A person's record of what the provider has reported divides or joins refunds that have been announced.
	regrouped := was.ID == "" && made.Reported
	if !regrouped && made.Status != was.Status && made.Status != refund.Pending && made.Method != refund.Split {
		return "refund." + string(made.Status), made.ID
	}
	return "", ""
}

// checkSplits sees that a refund's amount changes only by what the same commit splits off it.
func (r *replay) checkSplits(edits []edit) {
	var (
		lost, splitOff int64
		names          []string
	)
	for _, e := range edits {
		if !strings.HasPrefix(e.key.PK, "refund#") {
			continue
		}
		was, made := decoded[refund.Refund](e.before), decoded[refund.Refund](e.after)
		switch {
		case was.ID != "" && was.Amount != made.Amount:
			r.about(was.ID)(made.Method == refund.Provider && 0 < made.Amount && made.Amount < was.Amount, "R1: its amount changed")
			lost, names = lost+was.Amount-made.Amount, append(names, was.ID)
		case was.ID == "" && made.Reported && len(made.PartIDs) == 0:
			splitOff, names = splitOff+made.Amount, append(names, made.ID)
		}
	}
	r.about(names...)(lost == splitOff, "R1: refunds lost Rp%d, and Rp%d was split off them", lost, splitOff)
}

func (r *replay) takeDeduction(was, d deduction) (eventType, subject string) {
	const lockLife = 8 * time.Second
	if r.running[d.MemberID] == nil {
		r.running[d.MemberID] = map[string]attempt{}
	}
	running := r.running[d.MemberID]
	before := was.attempts()
	for _, a := range before {
		delete(running, a.ID)
	}
	events := map[string]string{"deduction": "points.deducted", "void": "points.voided", "return": "points.returned"}
	for movement, a := range d.attempts() {
		earlier, kind := before[movement], movement[0]
		if a.State == "running" && a.ID != earlier.ID {
			for _, other := range running {
				r.about(d.Ref, other.ID)(!r.at.Add(maxSkew).Before(other.StartedAt.Add(lockLife)), "P2: it began while attempt %s held the member's lock", other.ID)
			}
		}
		if a.State == "running" {
			running[a.ID] = a
		}
		r.reach(kind+" in doubt, then "+a.State, earlier.State == "unknown" && a.State != "unknown")
		if a.State == "done" && earlier.State != "done" {
			eventType, subject = events[kind], d.Ref
		}
	}
	return eventType, subject
}
