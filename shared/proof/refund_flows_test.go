package proof

import "time"

func init() {
	refunded := func(s *store, account string, how refunding, statuses ...string) story {
		return &purchase{store: s, account: account, price: 10_000, paysAfter: []time.Duration{time.Second}, statuses: statuses, clerk: ignores, refunding: how}
	}
	flows = append(flows,
		flow{"top-up refunded by hand, by racing requests", func(w *world) story {
			return refunded(w.openStore("push", true, 10), w.openAccount(1), byHand, "success")
		}, "wallet.credited refund.done wallet.debited refund.done wallet.debited"},
		flow{"top-up refunded by its provider", func(w *world) story {
			return refunded(w.openStore("push", true, 10), w.openAccount(1), isKept, "success", "refunded")
		}, "wallet.credited refund.done transaction.refunded wallet.debited"},
		flow{"capture refunded to its wallet, by racing requests", func(w *world) story {
			return &hold{account: w.openAccount(5000), amount: 5000, captures: 3000, life: time.Hour, capturesAfter: time.Second, refundedBy: "wallet"}
		}, "refund.done refund.done"},
	)
}
