package proof

import (
	"encoding/json"
	"fmt"
	"strings"
	"time"

	"lunas/shared/matching/transaction"
	"lunas/shared/payments"
	"lunas/shared/platform/table"
)

// longestRecovery covers the hourly read of an idle store, and the pauses between a webhook's first retries.
const longestRecovery = 4 * time.Hour

// check is for a world that has settled.
func (w *world) check() {
	w.checkWebhooks() // first, since the others take time, in which a feed may recover and say so
	w.checkPayments()
	w.checkInvoices() // before the points and the wallet, which need what it has spent
	w.checkPoints()
	w.checkOrders()
	w.checkRefunds()
	w.checkWallet()
	w.checkCommits()
	for _, t := range w.trades {
		if t.check != nil {
			t.check()
		}
	}
}

// settle lets time pass until Lunas owes nothing, and reports whether that came about.
func (w *world) settle() bool {
	a, limit := w.actor(), now().Add(longestRecovery)
	for pause := 10 * time.Second; ; pause = min(2*pause, 3*time.Minute) {
		a.wait(pause)
		a.ruleOnOrders()
		a.signInIfAsked()
		name, what := w.unfinished()
		if what == "" {
			return true
		}
		if now().After(limit) {
			return w.about(name)(false, "stuck: %s, %s after the last fault", what, longestRecovery)
		}
	}
}

// leftovers are the partitions that hold only work in hand.
var leftovers = []string{"job#", "in-transit#", "windows#", "purchases#", "lane#"}

// unfinished names something that Lunas has yet to do, if there is anything.
func (w *world) unfinished() (name, what string) {
	for _, prefix := range leftovers {
		for _, item := range w.table.under(prefix) {
			if !strings.HasPrefix(item.PK, "job#compare-day#") { // a day always has its next comparison
				return item.PK[strings.LastIndex(item.PK, "#")+1:], fmt.Sprintf("the table still holds %s %s", item.PK, item.Data)
			}
		}
	}
	for _, lock := range w.table.under("points#lock#") {
		if lock.LapsesAt.Add(maxSkew).After(now()) {
			return lock.PK, "a member is locked"
		}
	}
	for _, event := range w.table.under("event#") {
		if id := strings.TrimPrefix(event.PK, "event#"); w.outside.received(id) == nil {
			return id, "X2: the event has not been delivered"
		}
	}
	for _, p := range stored[payments.Payment](w.table.memory, "payment#") {
		if p.Status.Live() {
			return p.ID, "the payment is " + string(p.Status)
		}
	}
	for _, t := range w.trades {
		if t.unfinished == nil {
			continue
		}
		if name, what := t.unfinished(); what != "" {
			return name, what
		}
	}
	rows := w.transactionsBySale()
	for _, s := range w.stores {
		for _, paid := range s.sales {
			row := rows[paid.id]
			if (len(row) == 0 && paid.status != "failed") || (len(row) > 0 && row[0].State != stateOf[paid.status]) {
				return paid.id, "Q9: no transaction shows that the sale ended as " + paid.status
			}
			if paid.status == "success" && (row[0].Refunded() < paid.refunded || (row[0].Fee == nil) != (paid.fee == nil)) {
				return paid.id, "R2, B3: its transaction does not show its refunds or its fee"
			}
		}
	}
	return w.unsyncedMember()
}

var stateOf = map[string]transaction.RowState{"success": transaction.RowReceived, "pending": transaction.RowPending, "failed": transaction.RowFailed, "refunded": transaction.RowRefunded}

// decoded returns an item's record, or the zero one if there is no item.
func decoded[T any](item *table.Item) (record T) {
	if item != nil {
		if err := json.Unmarshal(item.Data, &record); err != nil {
			panic(fmt.Errorf("%v is not a %T: %w", item.Key, record, err))
		}
	}
	return record
}

// stored returns the records whose partition keys start with a prefix.
func stored[T any](m *memory, prefix string) (records []T) {
	for _, item := range m.under(prefix) {
		records = append(records, decoded[T](item))
	}
	return records
}

func groupBy[T any](all []T, key func(T) string) map[string][]T {
	groups := map[string][]T{}
	for _, one := range all {
		groups[key(one)] = append(groups[key(one)], one)
	}
	return groups
}

// onceAtMost checks what a reference promises: a request that was told yes was carried out
// once, one that was only refused never was, and one that got no answer at most once.
func onceAtMost(check finding, what string, times int, told replies) bool {
	return check(times <= 1, "%s was made %d times", what, times) &&
		check(times == 1 || !told.any(reply.ok), "the client was told of %s that does not exist", what) &&
		check(times == 0 || told.mayHaveActed(), "%s was made, though every request was refused", what) &&
		check(!told.any(func(r reply) bool { return r.status == 400 || r.status == 422 }), "a faithful request for %s was called invalid", what) &&
		times == 1
}
