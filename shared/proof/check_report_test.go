package proof

import (
	"fmt"
	"net/http"
	"strings"
	"time"

	"lunas/shared/platform/clock"
	"lunas/shared/platform/httpapi"
	"lunas/shared/report"
	"lunas/shared/wallet"
)

// books are the sums of a whole world.
type books struct{ received, refunded, pointsSpent, walletBalances int64 }

// checkReport sees that the merchant's daily report and balances account for every rupiah and point that really moved.
func (w *world) checkReport() {
	var truth, reported books
	for _, s := range w.stores {
		for _, paid := range s.sales {
			switch paid.status {
			case "refunded":
				truth.refunded += paid.amount
			case "success":
				truth.received += paid.amount
			}
		}
	}
	for _, entry := range stored[journalEntry](w.outside.books.memory, "hostsim#journal") {
		if entry.Ref != "" {
			truth.pointsSpent -= entry.Hundredths
		}
	}
	for _, account := range stored[wallet.Account](w.table.memory, "account#") {
		truth.walletBalances += account.Balance
	}

	auditor := w.actor()
	auditor.wait(longestIndexLag)
	path := fmt.Sprintf("/api/reports/daily?from=%s&to=%s", clock.Date(w.began), clock.Date(now().Add(time.Minute)))
	for _, day := range expect[httpapi.Page[report.Day]](auditor, http.MethodGet, path, nil).Items {
		reported.refunded += day.QRIS.Refunds.Amount
		reported.walletBalances += day.Wallet.TopUps + day.Wallet.Adjustments - day.Wallet.Captured
		for _, outlet := range day.Points {
			reported.pointsSpent += int64(outlet.CP)
		}
	}
	for _, row := range expect[httpapi.Page[struct {
		Account string
		Balance float64
	}]](auditor, http.MethodGet, "/api/books/balances?date="+clock.Date(now().Add(time.Minute)), nil).Items {
		if strings.HasPrefix(row.Account, "clearing:") {
			reported.received += int64(row.Balance)
		}
	}
	w.about("/api/reports/daily")(reported == truth, "the report adds up to %+v, and the truth is %+v", reported, truth)
}
