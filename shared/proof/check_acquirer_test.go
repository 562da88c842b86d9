package proof

import (
	"lunas/shared/acquirers/snap"
	"lunas/shared/matching/transaction"
	"lunas/shared/payments"
	"lunas/shared/refunds/refund"
	"lunas/shared/sandbox/acquirersim"
)

// unfinished names a refund that Lunas does not show. Only a notification tells of one made in the dashboard, so it is sent again.
func (s *acquiredStore) unfinished() (name, what string) {
	codes, rows := s.codes(), s.w.transactionsBySale()
	for _, p := range s.payments() {
		for _, code := range codes[snap.Reference(p.ID)] {
			row := rows[code.Reference]
			if len(row) == 1 && row[0].Refunded() < code.Refunded() && code.Refunded() == acquiredPrice {
				s.w.must(s.acquirer.NotifyAgain(s.w.ctx, code))
				name, what = p.ID, "R2: its transaction does not show a refund made in the dashboard"
			}
		}
	}
	if what != "" {
		s.notify(s.w.actor(), 1)
	}
	return name, what
}

func (s *acquiredStore) payments() (own []payments.Payment) {
	for _, p := range stored[payments.Payment](s.w.table.memory, "payment#") {
		if p.ScopeID == s.id {
			own = append(own, p)
		}
	}
	return own
}

// check compares the store's payments, transactions and refunds with the acquirer's own records.
func (s *acquiredStore) check() {
	w, codes, rows := s.w, s.codes(), s.w.transactionsBySale()
	byRef := groupBy(s.payments(), func(p payments.Payment) string { return p.Reference })
	refunds := groupBy(stored[refund.Refund](w.table.memory, "refund#"), func(r refund.Refund) string { return r.Reference })
	for _, sale := range s.sales {
		made := byRef[sale.ref]
		if sale.created.withCode("NO_FREE_AMOUNT") {
			w.about(sale.ref)(len(made) == 1 && made[0].Status == payments.Failed, "the merchant was told that it got no code, and it is %+v", made)
		} else if !onceAtMost(w.about(sale.ref), "a payment", len(made), sale.created) {
			continue
		}
		for _, p := range made {
			own, check := codes[snap.Reference(p.ID)], w.about(p.ID, sale.ref)
			delete(codes, snap.Reference(p.ID))
			check(len(own) <= 1, "A1: it has %d codes", len(own))
			check(len(own) == 1 || p.Total == 0, "A1: it was issued a code that the acquirer never made")
			for _, code := range own {
				sale.checkCode(check, p, code, rows[code.Reference])
				sale.checkRefund(check, code, refunds[sale.ref])
				delete(rows, code.Reference)
			}
		}
	}
	for reference := range codes {
		w.about(reference)(false, "A1: the acquirer has a code that is no payment's")
	}
	for _, row := range rows {
		w.about(row[0].ID)(row[0].ScopeID != s.id, "A2: the transaction stands for no code")
	}
}

func (sale *acquiredSale) checkCode(check finding, p payments.Payment, code acquirersim.Transaction, rows []transaction.Transaction) {
	w, status := sale.store.w, code.Status(now())
	w.reach("code made, and never shown", p.Total == 0)
	check(status != acquirersim.Pending, "A1: it is %s, and its code can still be paid", p.Status)
	if code.PaidAt.IsZero() {
		check(p.Status != payments.Paid && len(rows) == 0, "A2: nobody paid, and it is %s with %d transactions", p.Status, len(rows))
		check(p.Status != payments.Cancelled || sale.cancelled.mayHaveActed(), "it was cancelled unasked")
		check(p.Status != payments.Expired || !p.EndedAt.Add(maxSkew).Before(code.ValidUntil), "A2: it expired while its code could be paid")
		return
	}
	w.reach("code paid with no notification", sale.notifies == 0)
	w.reach("cancel crossed a payment", sale.cancelled.withCode("ALREADY_PAID"))
	w.trueBalances["clearing:"+sale.store.id] += 100 * (code.Amount - code.Refunded())
	w.trueRefunds += code.Refunded()
	if check(len(rows) == 1, "Q5: the sale is %d transactions", len(rows)) {
		check(p.Status == payments.Paid && p.TransactionID == rows[0].ID && p.PaidAmount == code.Amount, "A2: its code was paid, and it is %s by %q", p.Status, p.TransactionID)
		check(rows[0].Refunded() == code.Refunded(), "R2: the acquirer refunded Rp%d, and Lunas shows Rp%d", code.Refunded(), rows[0].Refunded())
	}
}

func (sale *acquiredSale) checkRefund(check finding, code acquirersim.Transaction, asked []refund.Refund) {
	if !onceAtMost(check, "a refund", len(asked), sale.refunded) {
		check(sale.emptied || len(code.Refunds) == 0, "R1: the acquirer made a refund that nobody asked for")
		return
	}
	want := refund.Done
	if sale.emptied {
		want = refund.Failed
	}
	sale.store.w.reach("refund refused by the acquirer", sale.emptied)
	check(asked[0].Status == want && len(code.Refunds) == 1, "R1: its refund is %s, and the acquirer made %d", asked[0].Status, len(code.Refunds))
}
