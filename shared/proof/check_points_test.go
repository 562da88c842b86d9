package proof

import (
	"net/http"
	"slices"
	"time"

	"lunas/shared/platform/clock"
	"lunas/shared/points"
	"lunas/shared/points/deductions"
	"lunas/shared/points/link"
	"lunas/shared/points/members"
	"lunas/shared/points/reconciliation"
	"lunas/shared/sandbox/hostsim"
)

// journalEntry is a line of the AS/400's own books.
type journalEntry struct {
	hostsim.Movement
	At    time.Time
	After hostsim.Member
}

// checkPoints compares what the tills were told, and Lunas's ledger, with the AS/400's journal.
func (w *world) checkPoints() {
	journal := groupBy(stored[journalEntry](w.outside.books.memory, "hostsim#journal"), func(e journalEntry) string { return e.Ref })
	ledger := groupBy(stored[deduction](w.table.memory, "points#deduction#"), func(d deduction) string { return d.Ref })
	balances := map[string]int64{} // as they should be
	for _, own := range journal[""] {
		balances[own.MemberID] += own.Hundredths
	}
	auditor := w.actor()
	calls := groupBy(stored[link.HostCall](w.table.memory, "points#calls"), func(c link.HostCall) string {
		if c.Outcome == "repeat" || c.Outcome == "rejected" {
			return "" // it was not sent on
		}
		return string(c.Operation) + c.Ref + c.ReturnRef
	})
	sent := groupBy(slices.Concat(w.outside.served("deduct"), w.outside.served("reverse")), func(r upstreamRequest) string {
		return read[struct{ Ref string }](reply{body: r.body}).Ref
	})
	for _, r := range w.receipts {
		ref := deductions.HostRef(r.ref)
		taken, givenBack := journal[ref], journal["R"+ref[1:]]
		check := w.about(r.ref, ref[1:])
		hostRefs := map[string]string{"deduct" + r.ref: ref, "reverse" + r.ref: "R" + ref[1:]}
		var returned int64
		for _, part := range r.returns {
			hostRef := deductions.ReturnHostRef(part.ref)
			hostRefs["reverse"+r.ref+part.ref] = hostRef
			checkReturn(check, r, part, journal[hostRef])
			returned += int64(len(journal[hostRef])) * part.points
		}
		checkReceipt(check, r, taken, givenBack, returned)
		for operation, hostRef := range hostRefs {
			arrived, logged := len(sent[hostRef]), len(calls[operation])
			check(len(journal[hostRef]) <= arrived && arrived <= logged, "P6: the host got %d calls to %s, and the call log has %d", arrived, operation, logged)
		}

		var row deductions.LedgerRow
		if len(ledger[r.ref]) > 0 {
			row = read[deductions.LedgerRow](auditor.send(http.MethodGet, "/api/as400/deduction?ref="+r.ref, nil))
			check(slices.Contains([]deductions.LedgerStatus{"deducted", "refused", "not_sent", "voided"}, row.Status), "P4: stuck: its ledger row is %q", row.Status)
		}
		net := int64(len(taken))*r.points - returned - int64(len(givenBack))*(r.points-returned)
		check(int64(row.NetCP) == net, "P6: the ledger counts %d hundredths as %q, and the host took %d", row.NetCP, row.Status, net)
		balances[r.member.id] -= int64(row.NetCP)
	}
	for _, m := range w.members {
		held, err := w.outside.host.Member(w.ctx, m.id)
		w.must(err)
		balances[m.id] -= w.spentOnInvoices[m.id]
		w.about(m.id)(held.Hundredths == balances[m.id], "points do not add up: the host has %d hundredths, and should have %d", held.Hundredths, balances[m.id])
	}
	for _, request := range w.outside.served("deduct") {
		asked := request.from.function == "deduct-cp" || request.from.function == "create-tender"
		w.about(request.from.subject)(asked, "P4: %s sent a deduction of its own accord", request.from.function)
	}
	if len(w.receipts) > 0 {
		w.checkReconciliation(auditor)
	}
}

func checkReturn(check finding, r *receipt, part *partReturn, made []journalEntry) {
	check(len(made) <= 1, "P8: %s was made %d times", part.ref, len(made))
	check(len(made) == 0 || part.told.mayHaveActed(), "P8: %s was made, and every request was told that it was not", part.ref)
	check(len(made) > 0 || !part.told.any(reply.ok), "P8: %s was accepted, and the points are still taken", part.ref)
	for _, entry := range made {
		check(entry.MemberID == r.member.id && entry.Hundredths == part.points, "the host has %+v", entry.Movement)
	}
	for _, told := range part.told {
		if balance := read[points.Voided](told).Balance; told.status == http.StatusOK {
			check(balance != nil && len(made) > 0 && made[0].After.Hundredths == int64(*balance), "P8: a return was told %s, which the journal does not bear out", told.body)
		} else {
			check(told.ok() || told.unknown() || slices.Contains([]string{"LOCKED", "OVER_REFUND", "NOT_FOUND"}, told.code()), "a return was told %d %s", told.status, told.body)
		}
	}
}

// checkReceipt is given the journal's entries for the deduction and for its void, and the sum of its returns.
func checkReceipt(check finding, r *receipt, taken, givenBack []journalEntry, returned int64) {
	left := int64(len(taken))*r.points - returned
	check(left >= 0, "P8: %d hundredths more were returned than were taken", -left)
	check(len(givenBack) <= len(taken), "P5: the points were given back %d times, and taken %d", len(givenBack), len(taken))
	check(len(givenBack) == 0 || r.voided.mayHaveActed(), "P5: the points were given back with no void")
	check(len(givenBack) > 0 || left == 0 || !r.voided.any(reply.ok), "P5: the void was accepted, and the points are still taken")
	check(len(taken) <= 1, "P3: the points were taken %d times", len(taken))
	for _, entry := range taken {
		check(entry.MemberID == r.member.id && entry.Hundredths == -r.points, "the host has %+v", entry.Movement)
	}
	for _, entry := range givenBack {
		check(entry.MemberID == r.member.id && entry.Hundredths == left, "P5: %d hundredths were left, and the host has %+v", left, entry.Movement)
	}

	for _, told := range r.deducted {
		voidedBefore := r.voided.any(func(void reply) bool { return void.ok() && void.gotAt.Before(told.sentAt) })
		switch code := told.code(); {
		case told.ok():
			check(len(taken) > 0 && taken[0].After.Hundredths == int64(read[points.Deducted](told).Balance), "P3: a till was told %s, which the journal does not bear out", told.body)
			check(!voidedBefore, "P5: a till was told of a deduction after its void")
		case code == "INSUFFICIENT":
			check(len(taken) == 0, "P3: a till was told INSUFFICIENT, and the points were taken")
		case code == "UNAVAILABLE":
			check(len(taken) == 0 || !taken[0].At.Before(told.sentAt), "P3: a till was told UNAVAILABLE, that nothing was deducted, after the points had been taken")
		case code == "VOIDED":
			check(r.voided.mayHaveActed(), "P5: a till was told VOIDED with no void")
		default:
			check(told.unknown() || code == "LOCKED", "a till was told %d %s", told.status, told.body)
		}
	}
	mayHaveTaken := r.deducted.any(func(told reply) bool {
		return told.ok() || told.code() == "VOIDED" || (told.unknown() && told.code() != "UNAVAILABLE")
	})
	check(len(taken) == 0 || mayHaveTaken, "P3: the points were taken, and every request was told that they were not")

	for _, told := range r.voided {
		if balance := read[points.Voided](told).Balance; told.status == http.StatusOK && balance == nil {
			check(left == 0, "P5: a void was told that there was nothing to give back")
		} else if told.status == http.StatusOK {
			check(len(givenBack) > 0 && givenBack[0].After.Hundredths == int64(*balance), "P5: a void was told %s, which the journal does not bear out", told.body)
		}
	}
}

// checkReconciliation sees that Lunas's own comparison agrees, and that it never raised a false alarm.
func (w *world) checkReconciliation(auditor *actor) {
	for _, date := range slices.Compact([]string{clock.Date(w.began), clock.Date(now().Add(-maxSkew))}) {
		day := auditor.compare(date)
		w.about(`"compare-day","subject":"`+date)(day.CheckedAt != nil && day.Total == 0, "P7: the day's comparison is %+v", day)
	}
	for _, event := range w.events() {
		if event.Type == "points.discrepancy" {
			alarm := read[reconciliation.Discrepancy](reply{body: string(event.Data)})
			w.about(alarm.Ref, alarm.HostRef[1:], `"compare-day"`)(alarm.Kind == "unknown", "P7: a false alarm was raised: %s", event.Data)
		}
	}
}

// compare has a day's ledger compared with the journal, and waits for the result.
func (a *actor) compare(date string) points.Reconciliation {
	asked, path := now(), "/api/as400/reconciliation?date="+date
	day := expect[points.Reconciliation](a, http.MethodPost, path, nil)
	for tries := 0; tries < 20 && (day.CheckedAt == nil || day.CheckedAt.Before(asked.Add(-maxSkew))); tries++ {
		a.wait(20 * time.Second)
		day = expect[points.Reconciliation](a, http.MethodGet, path, nil)
	}
	return day
}

// checkLossIsNoticed has the host forget a deduction, since a comparison that never found anything would
// pass every other check. It spoils the host's books, so it comes last.
func (w *world) checkLossIsNoticed() {
	for _, d := range stored[deduction](w.table.memory, "points#deduction#") {
		if d.Deduct.State == "done" && d.Reverse.State == "" {
			w.must(w.outside.host.Lose(w.ctx, deductions.HostRef(d.Ref)))
			auditor := w.actor()
			auditor.wait(2*maxSkew + time.Second) // so that no earlier comparison passes for this one
			day := auditor.compare(clock.Date(d.Deduct.StartedAt))
			w.about(d.Ref)(day.Total == 1, "P7: the host lost it, and the day's comparison is %+v", day)
			return
		}
	}
}

// unsyncedMember names a member whose local copy is not yet as the host has them.
func (w *world) unsyncedMember() (name, what string) {
	for _, m := range w.members {
		held, err := w.outside.host.Member(w.ctx, m.id)
		w.must(err)
		if copies := stored[members.SyncedMember](w.table.memory, "points#member#"+m.id); len(copies) == 0 || int64(copies[0].CPBalance) != held.Hundredths {
			return "points#member#" + m.id, "P7: the member's copy is out of date"
		}
	}
	return "", ""
}
