package proof

import (
	"slices"

	"lunas/shared/refunds/refund"
)

// checkRefunds sees that each refund is made once, whoever tells of it, and that those asked for never exceed their money.
// It notes which were made, for the checks that follow.
func (w *world) checkRefunds() {
	all := stored[refund.Refund](w.table.memory, "refund#")
	byRef := groupBy(all, func(r refund.Refund) string { return r.Reference })
	byRow := groupBy(all, func(r refund.Refund) string { return r.TransactionID })
	for _, story := range w.refunds {
		made, check := byRef[story.ref], w.about(story.ref)
		story.made = onceAtMost(check, "a refund", len(made), story.told)
		if story.made {
			check(made[0].Amount == story.amount && string(made[0].Method) == story.method, "it is not what was asked for: %+v", made[0])
		}
		w.reach("refund over the cap", story.told.withCode("OVER_REFUND"))
	}
	for stories := range slices.Chunk(w.refunds, 3) {
		made := len(slices.DeleteFunc(slices.Clone(stories), func(r *handRefund) bool { return !r.made }))
		refused := slices.ContainsFunc(stories, func(r *handRefund) bool { return r.told.withCode("OVER_REFUND") })
		// A sale's cap also holds its invoice's refunds and the provider's.
		asked := stories[0].amount
		for _, r := range byRow[stories[0].parentID] {
			asked += r.Amount
		}
		full := made == 2 || (stories[0].of != nil && asked > stories[0].of.amount)
		w.about(stories[0].parentID)(made <= 2 && (full || !refused), "R1: %d refunds of two fifths were made, and one was refused: %t", made, refused)
	}

	rows := w.transactionsBySale()
	for _, s := range w.stores {
		for _, paid := range s.sales {
			if len(rows[paid.id]) == 0 {
				continue
			}
			var recorded int64
			for _, r := range byRow[rows[paid.id][0].ID] {
				if r.Method == refund.Provider && r.Status == refund.Done {
					recorded += r.Amount
				}
			}
			w.about(paid.id)(recorded == paid.refunded, "R2: the provider refunded Rp%d, and its refunds add up to Rp%d", paid.refunded, recorded)
			w.reach("part refunded at the provider", paid.refunded > 0 && paid.refunded < paid.amount)
		}
	}
}

// wentBack is how much of a sale's money the buyer has back, in whatever way.
func (w *world) wentBack(paid *sale) int64 {
	if paid.status == "failed" {
		return paid.amount
	}
	back := paid.refunded + paid.backByInvoice
	for _, r := range w.refunds {
		if r.of == paid && r.made {
			back += r.amount
		}
	}
	return back
}
