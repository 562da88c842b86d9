package proof

import (
	"fmt"
	"slices"
	"testing"
	"time"

	"lunas/shared/payments"
	"lunas/shared/scopes"
)

// usualHabits are a guess at a real town's.
var usualHabits = habits{abandoned: 0.1, late: 0.01, twice: 0.005, mistyped: 0.005, savedQR: 0.02, walkIns: 0.02, trouble: 0.03}

// BenchmarkAMessyTown judges a shop that sells for twelve hours a day, four orders in five at one price. LUNAS_ORDERS is
// how many orders each case takes. The "plain" rules give out the smallest free total, with no rest, round or not.
func BenchmarkAMessyTown(b *testing.B) {
	orders := int(setting(b, "LUNAS_ORDERS", 30_000))
	for _, provider := range []string{"gopay", scopes.Push} {
		for _, perDay := range []int{300, 3000} {
			for _, rules := range []string{"lunas", "plain"} {
				if rules == "plain" && provider == scopes.Push {
					continue // they know of a feed only
				}
				b.Run(fmt.Sprintf("%s/%d/%s", provider, perDay, rules), func(b *testing.B) {
					var sum tally
					days := max(5, 6000/perDay) // a town is kept in memory, so there are many short ones
					for seed := setting(b, "LUNAS_SOAK_SEED", 1); sum.orders < orders && !b.Failed(); seed++ {
						sum.add(runShop(b, seed, provider, perDay, days, rules == "plain"))
					}
					b.ReportMetric(float64(sum.sales), "sales")
					b.ReportMetric(float64(sum.strangers*perDay)/float64(sum.orders), "strangers/day")
					b.ReportMetric(100*float64(sum.needPerson)/float64(sum.sales), "%person")
					b.ReportMetric(float64(sum.suffixes)/float64(sum.orders), "Rp-suffix")
					b.Log(sum)
				})
			}
		}
	}
}

func runShop(b testing.TB, seed uint64, provider string, perDay, days int, plain bool) tally {
	d, lunas := newDice(seed), newDirect(b)
	var settings scopes.SettingsChange
	if plain {
		settings = scopes.SettingsChange{ReuseAfterSeconds: new(0), AvoidRoundTotals: new(false)}
	}
	town, s := newTown(lunas, usualHabits), lunas.open(provider, settings)
	town.shops, s.prices = []*shop{s}, append(slices.Repeat([]int64{25_000}, 8), 15_000, 40_000)
	for nth := range days {
		opens := time.Duration(nth) * day
		town.trade(d, s, perDay, opens, 12*time.Hour)
		town.after(d, opens+d.between(0, 12*time.Hour), func(d dice) { town.tidy(d, s) })
		if !plain && d.chance(0.3) {
			town.after(d, opens+13*time.Hour, func(d dice) { town.checkBooksOf(d, s, day) })
		}
	}
	lunas.run()

	judged := town.audit()
	judged.tell(b, seed)
	if plain { // which leave money that is seen after its payment's expiry to a person
		for id := range lunas.expired {
			if p := judged.payments[id]; p.Status == payments.Paid && !slices.Contains(town.byPayment[id].applied, p.TransactionID) {
				judged.needPerson++
				if town.moneyOf(judged.rows[p.TransactionID]).meantFor != town.byPayment[id] {
					judged.strangers--
				}
			}
		}
	}
	return judged.tally
}
