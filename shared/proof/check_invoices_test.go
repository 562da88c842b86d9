package proof

import (
	"fmt"
	"slices"
	"strings"

	"lunas/shared/invoices"
	"lunas/shared/matching/transaction"
	"lunas/shared/payments"
	"lunas/shared/points/deductions"
	"lunas/shared/refunds/refund"
	"lunas/shared/wallet"
)

// invoiceEvents is the trade's owes.
func (w *world) invoiceEvents(e edit) []string {
	if !strings.HasPrefix(e.key.PK, "invoice#") {
		return nil
	}
	was, inv := decoded[invoices.Invoice](e.before), decoded[invoices.Invoice](e.after)
	check := w.about(inv.ID)
	check(inv.Due() >= 0, "I1: its tenders are Rp%d more than its amount", -inv.Due())
	if inv.Status == was.Status || was.Status == "" {
		return nil
	}
	check(was.Status == invoices.Open || (was.Status != invoices.Paid && inv.Status == invoices.Paid), "I1: it went from %s to %s", was.Status, inv.Status)
	return []string{"invoice." + strings.ToLower(string(inv.Status)) + " " + inv.ID}
}

// ledgers are the other domains' records, by what ties them to an invoice.
type ledgers struct {
	attempts map[string][]payments.Payment // by invoice
	entries  map[string][]wallet.Entry     // by reference
	refunds  map[string][]refund.Refund    // likewise
	journal  map[string][]journalEntry     // the host's, by its own reference
	rows     map[string][]transaction.Transaction
	sales    map[string][]*sale // by the payment that they were meant for
}

// checkInvoices sees that a buyer is charged a paid invoice's amount and no more, and loses nothing for one that ended unpaid.
// It notes what each account and member has spent, for the checks that follow.
func (w *world) checkInvoices() {
	var sales []*sale
	for _, s := range w.stores {
		sales = append(sales, s.sales...)
	}
	l := ledgers{
		attempts: groupBy(stored[payments.Payment](w.table.memory, "payment#"), func(p payments.Payment) string { return p.For.ID }),
		entries:  groupBy(stored[wallet.Entry](w.table.memory, "account-ledger#"), func(e wallet.Entry) string { return e.Reference }),
		refunds:  groupBy(stored[refund.Refund](w.table.memory, "refund#"), func(r refund.Refund) string { return r.Reference }),
		journal:  groupBy(stored[journalEntry](w.outside.books.memory, "hostsim#journal"), func(e journalEntry) string { return e.Ref }),
		rows:     w.transactionsBySale(), sales: groupBy(sales, func(s *sale) string { return s.meantFor }),
	}
	byRef := groupBy(stored[invoices.Invoice](w.table.memory, "invoice#"), func(inv invoices.Invoice) string { return inv.Reference })
	w.spentOnInvoices = map[string]int64{}
	for _, b := range w.bills {
		if onceAtMost(w.about(b.ref), "an invoice", len(byRef[b.ref]), b.created) {
			w.checkInvoice(b, byRef[b.ref][0], l)
		}
	}
	w.checkInvoiceCommits()
}

func (w *world) checkInvoice(b *bill, inv invoices.Invoice, l ledgers) {
	check := w.about(inv.ID, b.ref)
	check(inv.Status != invoices.Open, "stuck: it is still open")
	check(inv.Status != invoices.Cancelled || b.cancelled.mayHaveActed(), "it was cancelled unasked")
	for _, r := range slices.Concat(b.byPoints, b.byBalance, b.asked, b.cancelled) {
		told := read[struct{ Status invoices.Status }](r).Status
		check(inv.Status == invoices.Paid || (told != invoices.Paid && r.code() != "ALREADY_PAID"), "I1: a client was told that it is paid, and it is %s", inv.Status)
		check(told != invoices.Cancelled || inv.Status == told, "a client was told that it is cancelled, and it is %s", inv.Status)
		check(r.status != 422 && r.status != 500, "a faithful request was told %d %s", r.status, r.body)
	}

	paid := map[invoices.TenderType]int64{}
	for _, t := range inv.Tenders {
		check(t.Status == "returned" || (t.Status == "captured" && inv.Status == invoices.Paid), "I1: it is %s, with a tender that is %s", inv.Status, t.Status)
		w.reach("invoice gave points back", t.Type == invoices.Points && t.Status == "returned")
		if t.Status == "captured" {
			paid[t.Type] += t.Amount
		}
	}
	points, balance := paid[invoices.Points], paid[invoices.Wallet]
	check(points == 0 || (points == b.points && b.byPoints.mayHaveActed()), "it took Rp%d of points, which nobody tendered", points)
	check(balance == 0 || (balance == b.balance && b.byBalance.mayHaveActed()), "it took Rp%d of balance, which nobody tendered", balance)
	money, byQRIS := w.checkAttempts(check, b, inv, l)
	check(byQRIS == paid[invoices.QRIS], "I4: its attempts paid Rp%d, and it counts Rp%d", byQRIS, paid[invoices.QRIS])
	check(inv.Status != invoices.Paid || points+balance+byQRIS == b.amount, "I1: it is PAID by %v", paid)
	w.reach("invoice paid by three tenders", len(paid) == 3)

	// Refunds go back to points, then to the balance, and then in cash.
	back := w.checkInvoiceRefunds(b, l)
	pointsBack := min(back, points)
	balanceBack := min(back-pointsBack, balance)
	if cash := back - pointsBack - balanceBack; cash > 0 && check(money != nil && cash <= money.amount, "R1: Rp%d went back of %v", back, paid) {
		money.backByInvoice = cash
		w.trueBalances["cash"] -= 100 * cash
	}
	_, held := entries(l.entries[b.ref]).sum(wallet.HoldEntry)
	checkSettled(check, l.entries[b.ref], held, balance)
	taken := l.pointsTaken(inv, b)
	check(taken == points-pointsBack, "I1: it is %s, and the member has lost %d hundredths instead of %d", inv.Status, taken, points-pointsBack)
	w.spentOnInvoices[b.account] += balance - balanceBack
	w.spentOnInvoices[b.member.id] += points - pointsBack
	w.trueBalances["points"] += 100 * (points - pointsBack)
}

// checkAttempts returns the sale that paid the invoice, if any, and the price of all its paid attempts.
func (w *world) checkAttempts(check finding, b *bill, inv invoices.Invoice, l ledgers) (money *sale, price int64) {
	for _, p := range l.attempts[inv.ID] {
		check(!p.ExpiresAt.After(inv.ExpiresAt), "I2: attempt %s outlives it", p.ID)
		if p.Status == payments.Paid {
			price, money = price+p.Amount, w.saleOf(p.TransactionID, l)
			w.reach("invoice paid by a later attempt", !strings.HasSuffix(p.Reference, "/1"))
		}
		for _, paid := range l.sales[p.ID] {
			row := l.rows[paid.id][0]
			seenInTime := paid.knownAt.Add(maxSkew).Before(p.ExpiresAt.Add(storeSkew))
			check(!seenInTime || inv.Status == invoices.Paid || p.Status == payments.Cancelled, "I3: it is %s, though sale %s paid it in time", inv.Status, paid.id)
			w.reach("invoice could not use money", row.Outcome.InInbox() && !paid.at.After(windowClosed(p)) && p.Status != payments.Paid)
		}
	}
	check(len(l.attempts[inv.ID]) == 0 || b.asked.mayHaveActed() || b.asked.withCode("NO_FREE_AMOUNT"), "I2: it took a total that nobody asked for")
	return money, price
}

func (w *world) saleOf(transactionID string, l ledgers) *sale {
	for _, s := range w.stores {
		for _, paid := range s.sales {
			if rows := l.rows[paid.id]; len(rows) > 0 && rows[0].ID == transactionID {
				return paid
			}
		}
	}
	return nil
}

// checkInvoiceRefunds returns the sum of those that were made.
func (w *world) checkInvoiceRefunds(b *bill, l ledgers) (back int64) {
	for nth, amount := range b.refunds {
		var (
			check        = w.about(b.refundRef(nth), b.id)
			times, moved = 0, int64(0)
		)
		for _, r := range l.refunds[b.refundRef(nth)] {
			check(r.Status == refund.Done, "stuck: refund %s is %s", r.ID, r.Status)
			w.reach("invoice refunded in parts", r.Method == refund.Split)
			if r.PartOf == "" {
				times++
			}
			if r.Method != refund.Split {
				moved += r.Amount
			}
		}
		if onceAtMost(check, "a refund", times, b.refunded[nth]) {
			check(moved == amount, "R1: Rp%d was asked for, and Rp%d went back", amount, moved)
			back += amount
		}
	}
	return back
}

// pointsTaken is what the host's own journal has taken for the invoice, less what it has given back.
func (l ledgers) pointsTaken(inv invoices.Invoice, b *bill) (taken int64) {
	var hostRefs []string
	for number := range inv.LastTender {
		ref := deductions.HostRef(fmt.Sprint(inv.ID, "_", number+1))
		hostRefs = append(hostRefs, ref, "R"+ref[1:])
	}
	for nth := range b.refunds {
		for _, r := range l.refunds[b.refundRef(nth)] {
			hostRefs = append(hostRefs, deductions.ReturnHostRef(r.ID))
		}
	}
	for _, ref := range hostRefs {
		for _, entry := range l.journal[ref] {
			taken -= entry.Hundredths
		}
	}
	return taken
}

// checkInvoiceCommits goes through the commits, for what must hold of an invoice's attempts and deductions at every moment.
func (w *world) checkInvoiceCommits() {
	attempts, deducting := map[string]map[string]payments.Payment{}, map[string]bool{}
	for _, m := range w.history.all() {
		var ended []invoices.Invoice
		for _, e := range m.edits {
			switch family, _, _ := strings.Cut(e.key.PK, "#"); {
			case family == "payment":
				p := decoded[payments.Payment](e.after)
				if p.For.Purpose != refund.InvoicePurpose {
					continue
				}
				if attempts[p.For.ID] == nil {
					attempts[p.For.ID] = map[string]payments.Payment{}
				}
				for _, other := range attempts[p.For.ID] {
					payable := other.Status == payments.Creating || other.Payable(m.at.Add(maxSkew))
					w.about(p.For.ID)(e.before != nil || !payable, "I2: %s was made while %s could be paid", p.ID, other.ID)
				}
				attempts[p.For.ID][p.ID] = p
			case strings.HasPrefix(e.key.PK, "points#deduction#"):
				d := decoded[deduction](e.after)
				deducting[d.Ref] = d.Deduct.State == "running" || d.Deduct.State == "unknown"
			case family == "invoice" && decoded[invoices.Invoice](e.before).Status == invoices.Open:
				if inv := decoded[invoices.Invoice](e.after); inv.Status == invoices.Expired || inv.Status == invoices.Cancelled {
					ended = append(ended, inv)
				}
			}
		}
		for _, inv := range ended {
			for _, p := range attempts[inv.ID] {
				w.about(inv.ID)(!p.Status.Live(), "I3: it ended unpaid while attempt %s was %s", p.ID, p.Status)
			}
			for _, t := range inv.Tenders {
				w.about(inv.ID)(t.Status == "failed" || !deducting[fmt.Sprint(inv.ID, "_", t.Number)], "I3: it ended unpaid while the outcome of its points was unknown")
			}
		}
	}
}
