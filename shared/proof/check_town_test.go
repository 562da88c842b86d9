package proof

import (
	"fmt"
	"maps"
	"slices"
	"strings"
	"testing"
	"time"

	"lunas/shared/matching/transaction"
	"lunas/shared/payments"
)

// audit judges what Lunas has stored by what really happened in a town.
//
// Some truths cannot be had from what the sources said. A notification has no id, so it may be of any sale of its amount in
// the day before. Two sources may contradict each other. And money for the exact total, inside a payment's window, looks like that
// payment's whoever sent it. The audit works these cases out from the reports alone, excuses no others, and counts them.
type audit struct {
	*town
	findings
	payments map[string]payments.Payment
	rows     map[string]transaction.Transaction // by id, without second names
	names    []transaction.Transaction          // with them
	// byName has those too, and secondNames only those, by their providers' ids.
	byName, secondNames map[string]transaction.Transaction
	tally
}

// tally is what an audit has counted.
type tally struct {
	orders, sales, suffixes int
	// needPerson counts the sales that reached the inbox.
	needPerson int
	// No source could tell these apart.
	strangers, hidden, phantoms int
}

func (t *tally) add(other tally) {
	t.orders, t.sales, t.suffixes, t.needPerson = t.orders+other.orders, t.sales+other.sales, t.suffixes+other.suffixes, t.needPerson+other.needPerson
	t.strangers, t.hidden, t.phantoms = t.strangers+other.strangers, t.hidden+other.hidden, t.phantoms+other.phantoms
}

func (t tally) String() string {
	return fmt.Sprintf("%d sales; no source could tell apart %d orders paid by a stranger's money, %d sales that are not counted, and %d that are counted but are none",
		t.sales, t.strangers, t.hidden, t.phantoms)
}

func (t *town) audit() *audit {
	a := &audit{town: t, payments: map[string]payments.Payment{}, rows: map[string]transaction.Transaction{}}
	a.byName, a.secondNames = map[string]transaction.Transaction{}, map[string]transaction.Transaction{}
	for _, p := range stored[payments.Payment](t.stored(), "payment#") {
		a.payments[p.ID] = p
	}
	a.names = stored[transaction.Transaction](t.stored(), "transaction#")
	all := slices.DeleteFunc(slices.Clone(a.names), func(row transaction.Transaction) bool { return row.SameAs != "" })
	for _, name := range a.names {
		a.byName[name.ID] = name
		if name.SameAs != "" && name.ProviderID != "" {
			a.secondNames[name.ProviderID] = name
		}
	}
	for _, row := range all {
		a.rows[row.ID] = row
		if row.Outcome.InInbox() || row.Resolution != nil {
			a.needPerson++
		}
	}
	rows := groupBy(all, func(row transaction.Transaction) string { return fmt.Sprint(row.ScopeID, " ", row.Amount) })
	monies := map[string][]*money{}
	for _, s := range t.shops {
		maps.Copy(monies, groupBy(s.monies, func(m *money) string { return fmt.Sprint(s.id, " ", m.amount) }))
	}
	for _, name := range slices.Sorted(maps.Keys(monies)) {
		a.checkAmount(monies[name], rows[name])
		delete(rows, name)
	}
	for _, name := range slices.Sorted(maps.Keys(rows)) {
		for _, row := range rows[name] {
			a.about(row.ID, row.ProviderID)(!counted(row), "Q5: it is %s, at a shop that had no such money", row.Outcome)
		}
	}
	for _, s := range t.shops {
		for _, o := range s.orders {
			a.checkOrder(s, o, monies[fmt.Sprint(s.id, " ", o.total)])
		}
	}
	return a
}

// counted reports whether Lunas holds the row for money that came, wherever it has put it.
func counted(row transaction.Transaction) bool {
	return row.Outcome.InTakings() || (!row.Doubtful && (row.Outcome.InInbox() || row.Outcome == transaction.Dismissed))
}

// shownInDoubt reports whether a person has the row before them, or has seen it, though it is not counted.
func shownInDoubt(row transaction.Transaction) bool {
	return !counted(row) && (row.Outcome.InInbox() || row.Outcome == transaction.Dismissed)
}

// verdict is what the reports that bear a sale's id come to.
type verdict int

const (
	unreported verdict = iota
	isMoney
	isNoMoney
	isInDoubt // no source was sure, or none called it failed
	disputed  // they contradict each other, and their order does not decide
)

// orderMargin is more than faults can delay a report on its way to the writer.
const orderMargin = 3 * lull

func (m *money) reported(test func(*telling) bool) []*telling {
	return slices.DeleteFunc(slices.Clone(m.reports), func(r *telling) bool { return !test(r) })
}

// strayed reports whether it was ever imported at another shop.
func (m *money) strayed() bool {
	return slices.ContainsFunc(m.reports, func(r *telling) bool { return r.astray })
}

func (m *money) verdict() verdict {
	all := m.reported((*telling).byID)
	sure := m.reported(func(r *telling) bool { return r.byID() && r.sure() })
	failures := m.reported(func(r *telling) bool { return r.byID() && r.status == failed })
	unclear := slices.ContainsFunc(all, func(r *telling) bool { return r.status == mislabeled })
	listed := m.reported(func(r *telling) bool { return r.source == transaction.FeedSource })
	lastListed := func(test func(*telling) bool) bool { return len(listed) > 0 && test(listed[len(listed)-1]) }
	switch {
	case len(all) == 0:
		return unreported
	case len(failures) == 0 && len(sure) > 0:
		return isMoney
	case len(failures) == 0 && unclear:
		return isInDoubt
	case len(sure) == 0 && !unclear:
		return isNoMoney
	case len(failures) == len(m.reported(func(r *telling) bool { return r.source == transaction.FeedSource && r.status == failed })) && lastListed((*telling).sure):
		return isMoney // the feed took its own word back
	case len(sure) > 0 && len(listed) > 0 && lastListed(func(r *telling) bool { return r.status == failed }) && sure[len(sure)-1].from.Before(listed[len(listed)-1].from.Add(-orderMargin)):
		return isNoMoney
	case len(sure) > 0 && len(listed) == 0 && failures[0].from.After(sure[0].until.Add(orderMargin)):
		return isNoMoney // it was reversed, and any later word of success is an old one
	default:
		return disputed
	}
}

// notice is a notification, however often it was forwarded.
type notice struct {
	*telling
	of *money
}

// overtakenByUnknownSale reports whether a later sale's notification was forwarded first, and no other source
// had told of that sale when this one came. So that one was taken for this one's sale, and this one for new money.
func (n notice) overtakenByUnknownSale(notices []notice) bool {
	return slices.ContainsFunc(notices, func(later notice) bool {
		known := slices.ContainsFunc(later.of.reports, func(r *telling) bool {
			return r.byID() && r.sure() && !r.astray && r.until.Add(orderMargin).Before(n.from)
		})
		return later.of.at.After(n.shownAt) && later.from.Before(n.until.Add(orderMargin)) && !known
	})
}

func noticesOf(monies []*money) (notices []notice) {
	for _, m := range monies {
		if told := m.reported(func(r *telling) bool { return !r.byID() && r.sure() }); len(told) > 0 {
			notices = append(notices, notice{told[0], m})
		}
	}
	slices.SortStableFunc(notices, func(a, b notice) int { return a.shownAt.Compare(b.shownAt) })
	return notices
}

// unexplained is how many notices are left if as many as possible are of the sales, which are in the order of their times.
func unexplained(notices []notice, sales []*money, near time.Duration) int {
	left := len(notices)
	for _, n := range notices {
		for len(sales) > 0 && sales[0].at.Before(n.shownAt.Add(-day)) {
			sales = sales[1:]
		}
		if len(sales) > 0 && !sales[0].at.After(n.shownAt.Add(near)) {
			left, sales = left-1, sales[1:]
		}
	}
	return left
}

// checkAmount sees that a shop's money of one amount is counted once each, or is before a person.
func (a *audit) checkAmount(monies []*money, rows []transaction.Transaction) {
	s, byID := monies[0].shop, groupBy(rows, func(row transaction.Transaction) string { return row.ProviderID })
	var (
		real    int      // money that came, and that some source was sure of
		known   []*money // what Lunas knows by id, and may have paired a notification with
		certain int      // of those, the counted
		names   []string
	)
	for _, m := range monies {
		own := byID[m.id]
		names = append(names, m.id, m.payer)
		a.checkMoney(m, own)
		if m.real() {
			a.sales++
		}
		if m.real() && slices.ContainsFunc(m.reports, (*telling).sure) {
			real++
		}
		isCounted := slices.ContainsFunc(own, counted)
		// A person may have counted it before a source called it failed, which looks the same whether or not that word is the last.
		wasCounted := slices.ContainsFunc(own, func(row transaction.Transaction) bool { return row.Outcome == transaction.Reversed })
		if isCounted || wasCounted || slices.ContainsFunc(m.reports, func(r *telling) bool { return r.byID() && r.sure() }) {
			known = append(known, m)
		}
		if isCounted {
			certain++
		}
	}

	// What only the phone told of is judged by number, since its notifications of one amount cannot be told from each other.
	var phoneOnly, inDoubt int
	for _, row := range byID[""] {
		names = append(names, row.ID)
		if counted(row) {
			phoneOnly++
		} else if shownInDoubt(row) {
			inDoubt++
		}
	}
	notices, check := noticesOf(monies), a.about(append([]string{fmt.Sprint("Rp", monies[0].amount, " at ", s.id)}, names...)...)
	fewest := unexplained(notices, known, 2*s.skew)
	check(phoneOnly+inDoubt >= fewest, "Q5, Q9: money is lost from view: at least %d sales were told of by the phone alone, and %d are counted and %d in doubt", fewest, phoneOnly, inDoubt)
	most := a.mostPhoneOnly(notices, byID)
	check(phoneOnly <= most, "Q5: money is counted twice: at most %d sales can be known from the phone alone, and %d are counted", most, phoneOnly)

	waiting := len(slices.DeleteFunc(slices.Clone(rows), func(row transaction.Transaction) bool { return !shownInDoubt(row) }))
	a.hidden += max(0, real-certain-phoneOnly-waiting)
	a.phantoms += max(0, certain+phoneOnly-real)
}

// checkMoney judges the transaction that has a sale's id.
func (a *audit) checkMoney(m *money, rows []transaction.Transaction) {
	check := a.about(m.id, m.payer)
	v := m.verdict()
	if v == unreported || len(rows) == 0 {
		check(len(rows) == 0, "Q5: no source gave its id, and a transaction has it")
		check(v != isMoney && v != isInDoubt || a.passesForAnother(m), "Q9: money is lost from view: its shop has no transaction for it")
		return
	}
	row := rows[0]
	check(len(rows) == 1, "Q5: the sale is %d transactions", len(rows))
	switch v {
	case isMoney:
		check(counted(row) || a.reversedForAnother(m, row), "Q9: money is lost from view: a source was sure of it, and it is %s", row.Outcome)
	case isInDoubt:
		check(counted(row) || shownInDoubt(row), "Q6: it may be money, and it is %s", row.Outcome)
	case isNoMoney:
		check(!counted(row), "Q6: its sources say that it is no money, and it is %s", row.Outcome)
	}
}

// passesForAnother reports whether the money was paired with another sale that nothing told from it: they have
// one amount and nearly one time, and no source showed both. Two sources need not have the same id for a sale.
func (a *audit) passesForAnother(m *money) bool {
	row := a.secondNames[m.id]
	for row.SameAs != "" {
		row = a.byName[row.SameAs]
	}
	other := a.monies[row.ProviderID]
	if other == nil || other.shop != m.shop || other.at.Sub(m.at).Abs() > 2*m.shop.skew {
		return false
	}
	return !slices.ContainsFunc(m.reports, func(r *telling) bool {
		return r.byID() && r.sure() && !r.astray && slices.ContainsFunc(other.reports, func(o *telling) bool { return o.source == r.source && o.sure() && !o.astray })
	})
}

// tookEarlierNotice reports whether the money was paired with the notification of an equal sale just before it, and waits with that in the inbox.
func (a *audit) tookEarlierNotice(m *money) bool {
	row := a.byName[a.secondNames[m.id].SameAs]
	other := a.monies[payerName.FindString(row.Text)]
	return row.FirstFromPhone() && row.Outcome.InInbox() && other != nil && other != m && row.FirstSeenAt.Sub(m.at).Abs() <= 2*m.shop.skew
}

// reversedForAnother reports whether another sale that passes for the money has failed, so that all sources seem to tell of one reversal.
func (a *audit) reversedForAnother(m *money, row transaction.Transaction) bool {
	return row.State == transaction.RowFailed && slices.ContainsFunc(row.SecondNames(), func(name string) bool {
		other := a.monies[a.byName[name].ProviderID]
		return other != nil && other != m && a.passesForAnother(other) && len(other.reported(func(r *telling) bool { return r.status == failed })) > 0
	})
}

// mostPhoneOnly is how many counted rows may lack an id: one for each notification that Lunas had no way to pair.
func (a *audit) mostPhoneOnly(notices []notice, byID map[string][]transaction.Transaction) (most int) {
	for _, n := range notices {
		own := byID[n.of.id]
		switch {
		case len(own) == 0 || !counted(own[0]) || n.of.verdict() != isMoney: // no other source is sure of the sale
			most++
		case own[0].Doubtful: // a person has counted its sale on their own word
			most++
		case n.overtakenByUnknownSale(notices):
			most++
		}
	}
	for _, row := range byID[""] {
		// A late notification may have paid a later order on its total, before any other source told of its sale.
		takenForNew := row.Outcome == transaction.Settled && row.Resolution == nil && a.moneyOf(row).at.Before(row.SettledFrom)
		if counted(row) && takenForNew {
			most++
		}
	}
	return most
}

// checkOrder sees that an order was paid by its own money if that came in time, and by another's only if nothing could show it.
func (a *audit) checkOrder(s *shop, o *shopOrder, monies []*money) {
	p := a.payments[o.id]
	a.orders, a.suffixes = a.orders+1, a.suffixes+int(o.total-o.price)
	inWindow := func(at time.Time) bool { return !at.Before(p.OpensAt) && !at.After(p.ClosesAt) }
	if p.Status != payments.Paid {
		for _, m := range monies {
			sureAtHome := slices.ContainsFunc(m.reports, func(r *telling) bool { return r.byID() && r.sure() && !r.astray })
			if m.meantFor == o && inWindow(m.at) && m.verdict() == isMoney && sureAtHome {
				a.about(p.ID, m.id, m.payer)(a.handled(m) || a.passesForAnother(m) || a.tookEarlierNotice(m), "Q4: it is %s, though sale %s paid it in time", p.Status, m.id)
			}
		}
		return
	}
	row := a.byName[p.TransactionID]
	found := row.ID != "" && (row.SameAs == "" || p.TakenBack == p.Amount) // it may have moved away, and the store was then told of a reversal
	check := a.about(p.ID, p.TransactionID, row.ProviderID)
	if !check(found, "Q4: it is PAID by %s, which is no transaction of its own", p.TransactionID) || slices.Contains(o.applied, row.ID) {
		return
	}
	m := a.moneyOf(row)
	if m.meantFor == o {
		return
	}
	// A transaction keeps the id of whichever sale its notification was paired with, so the order's own money may still be what paid it.
	ownNotice := func(n notice) bool { return n.of.meantFor == o && inWindow(n.shownAt) }
	if slices.ContainsFunc(noticesOf(monies), ownNotice) && row.View().Sources[0] == transaction.PhoneSource && a.monies[payerName.FindString(row.Text)].meantFor == o {
		return
	}
	// Or its own money was paired with another shop's row, which has taken their transaction with it.
	ownMoney := func(own *money) bool {
		return own.meantFor == o && inWindow(own.at) && slices.ContainsFunc(own.reports, (*telling).sure)
	}
	if m.shop != s && slices.ContainsFunc(monies, ownMoney) && !inWindow(m.at) {
		return
	}
	a.strangers++
	// A row stays where it was first imported until a file names its shop, wherever the file that is sure of it is imported.
	shownInWindow := func(r *telling) bool {
		return r.sure() && inWindow(r.shownAt) && (m.shop == s || (m.strayed() && r.source == transaction.StatementSource))
	}
	check(m.amount == p.Total && (slices.ContainsFunc(m.reports, shownInWindow) || row.View().Sources[0] == transaction.PhoneSource),
		"Q4: it was paid by sale %s, which no source showed in its window", m.id)
	if earlier := m.meantFor; earlier != nil && m.shop == s && m.amount == earlier.total && s.rests && o.at.Sub(earlier.at) < day {
		check(s.wasShortAt(o), "Q3: it was given the total of %s, which was resting, while others were free", earlier.id)
	}
	if m.meantFor == nil && s.rests {
		check(s.wasShortAt(o), "Q3: it was given a round total while others were free")
	}
	for _, r := range m.reports {
		earlier := r.byID() && r.sure() && !r.astray && r.until.Add(orderMargin).Before(row.FirstSeenAt) && m.verdict() == isMoney
		// With several notifications of the amount, another may have been taken for this sale's.
		check(!earlier || len(noticesOf(monies)) > 1, "Q5: it was paid by sale %s, which the %s had already told of", m.id, r.source)
	}
}

// handled reports whether a person has ruled on the money, or has been asked to move it.
func (a *audit) handled(m *money) bool {
	for _, row := range a.rows {
		if row.ProviderID == m.id && (row.Resolution != nil || row.Reopened > 0) {
			return true
		}
	}
	return false
}

// wasShortAt reports whether most of the totals for an order's price had been issued in the day before it.
func (s *shop) wasShortAt(o *shopOrder) bool {
	used := map[int64]bool{}
	for _, other := range s.orders {
		if age := o.at.Sub(other.at); age >= 0 && age < day+time.Hour && other.total > o.price && other.total < o.price+1000 {
			used[other.total] = true
		}
	}
	return o.price == scarcePrice || len(used) >= 990
}

// tell fails the test for the first findings, each with what the sources said of its money and what is stored of it.
func (a *audit) tell(t testing.TB, seed uint64) {
	for _, f := range a.failures[:min(len(a.failures), 3)] {
		var text strings.Builder
		for _, name := range slices.Sorted(maps.Keys(a.monies)) {
			if m := a.monies[name]; name == m.id && a.bearsOn(f, m) {
				fmt.Fprintf(&text, "sale %s by %s, Rp%d at %s, %s; it was %v\n", m.id, m.payer, m.amount, m.shop.id, m.at.Format(time.Stamp), m.course)
				for _, r := range m.reports {
					fmt.Fprintf(&text, "  at %s the %s says %s at %s, astray %t\n", r.from.Format(time.Stamp), r.source, r.status, r.shownAt.Format(time.Stamp), r.astray)
				}
			}
		}
		for _, row := range a.names {
			if m := a.moneyOf(row); slices.Contains(f.names, row.ID) || (m != nil && a.bearsOn(f, m)) {
				fmt.Fprintf(&text, "%s %s at %s, %s, by %v, is %s%s for %q; doubtful %t, resolved %t, reopened %d: %s\n", row.ID, row.ProviderID, row.ScopeID,
					row.Time.Format(time.Stamp), row.View().Sources, row.Outcome, row.SameAs, row.PaymentID, row.Doubtful, row.Resolution != nil, row.Reopened, row.Text)
			}
		}
		t.Errorf("seed %d: %s\n%s", seed, f.text, text.String())
	}
}

// bearsOn reports whether a failure names the money, or one of its amount in the same rush.
func (a *audit) bearsOn(f failure, m *money) bool {
	first := a.monies[f.names[0]]
	return slices.Contains(f.names, m.id) || (first != nil && first.amount == m.amount && first.at.Sub(m.at).Abs() < 2*rush)
}
