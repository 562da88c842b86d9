package uniqueamount

import (
	"strconv"
	"time"

	"lunas/shared/platform/clock"
	"lunas/shared/platform/problems"
	"lunas/shared/scopes"
)

// TotalsShort is the problem of a store that had no free total for a price (Q3).
var TotalsShort = problems.Kind{
	Name: "totals_short", Severity: problems.Fault, Page: "stores/{subject}",
	English: "{store} has run out of free totals for the price Rp{price}, so a buyer who pays a saved QR again may pay someone else's order. " +
		"Vary the price by Rp1,000 or more, or spread its orders over more stores.",
	Indonesian: "{store} kehabisan nominal unik untuk harga Rp{price}, sehingga pembeli yang membayar ulang QR lama bisa melunasi pesanan orang lain. " +
		"Bedakan harganya Rp1.000 atau lebih, atau bagi pesanannya ke beberapa toko.",
}

// shortageLasts is longer than a night, so a store that runs short of totals every day has one lasting problem.
const shortageLasts = 24 * time.Hour

// Shortage returns the store's TotalsShort problem, if it has it.
func Shortage(st *scopes.Store, now time.Time) []problems.Problem {
	at, price := st.Counters.ShortAt, st.Counters.ShortPrice
	if !clock.IsRecent(at, now, shortageLasts) {
		return nil
	}
	return []problems.Problem{TotalsShort.About(st.Scope.ID, at, problems.Values{"store": st.Scope.Name, "price": strconv.FormatInt(price, 10)})}
}
